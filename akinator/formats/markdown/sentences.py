"""Cutting a paragraph into sentences, whether it is wrapped or has one statement a line."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from akinator.formats.markdown import directives
from akinator.formats.markdown.blocks import Line

_FULL_LINE = 60  # a shorter line was not ended by wrapping
_MARKER = r'(?://+|[•·▪◦]|[a-z]\))\s+|"(?=.*",?$)'
_UNFINISHED = r"(?i)(?:[,(-]|\b(?:an?|the|of|to|in|on|for|with|and|or|by|as|from|use|is|are|be|not|never|always))$"
_BOUNDARY = r"`[^`]*`|\([^()]*\)|(?i:\b(?:e\.g|i\.e|vs|etc|cf|approx|incl)\.)|(?<!\.)([.!?][\"'\u201d]?) (?=[^a-z(])"


def statements(lines: list[Line]) -> list[list[Line]]:
    """The lines grouped so that a wrapped sentence stays whole and unpunctuated one-liners stay apart."""
    groups: list[list[Line]] = []
    for line in lines:
        marker = re.match(_MARKER, line.text)
        text = line.text[marker.end() :] if marker else line.text
        if marker and marker[0] == '"':
            text = text.removesuffix(",").removesuffix('"')
        is_bullet = marker and not marker[0].startswith("/")
        if text and (not groups or is_bullet or _starts_anew(groups[-1][-1].text, text)):
            groups.append([])
        if text:
            groups[-1].append(Line(line.number, text, line.flush))
    return groups


def _starts_anew(previous: str, text: str) -> bool:
    if text[0].islower() or text[0] in "`(" or re.search(_UNFINISHED, previous[-12:]):
        return False
    return (
        previous.endswith((".", "!", "?", ":"))
        or len(previous) < _FULL_LINE
        or directives.is_imperative(text)
        or is_label(text)
    )


def is_label(text: str) -> bool:
    """Whether a line introduces what follows it, as "Do not:" or "Key principles" does."""
    return text.endswith(":") or (text.count(" ") < 5 and text[-1:] not in ".!?;,")


def sentences(lines: list[Line]) -> Iterator[tuple[str, int]]:
    """Each sentence of a statement, with the line on which it starts."""
    text = " ".join([line.text for line in lines])
    ends = list(accumulate(len(line.text) + 1 for line in lines))
    start = 0
    for boundary in re.finditer(_BOUNDARY, text):
        if boundary[1]:
            yield text[start : boundary.end(1)], lines[bisect_right(ends, start)].number
            start = boundary.end()
    yield text[start:], lines[bisect_right(ends, start)].number
