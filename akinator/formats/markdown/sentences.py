"""Cutting a paragraph into sentences, whether it is wrapped or has one statement a line."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from akinator.formats.markdown import directives
from akinator.formats.markdown.blocks import TextLine
from akinator.formats.markdown.steps import FULL_LINE

_LONGEST_LABEL_WORDS = 5

# What opens a line of a rule file that was not written as Markdown: a comment mark, a bullet that
# Markdown does not know, or the quote of a JSON string.
_MARKER = r'(?://+|[•·▪◦]|[a-z]\))\s+|"(?=.*",?$)'
_UNFINISHED = (
    r"(?i)(?:[,(-]|\b(?:an?|the|of|to|in|on|for|with|and|or|by|as|from|use|is|are|be|not"
    r"|never|always))$"
)
# Only this many characters at the end of a line can match it.
_UNFINISHED_LENGTH = 12
# Code, brackets and abbreviations match first, so that the full stops in them end nothing.
_BOUNDARY = (
    r"`[^`]*`|\([^()]*\)|(?i:\b(?:e\.g|i\.e|vs|etc|cf|approx|incl)\.)"
    r"|(?<!\.)(?P<stop>[.!?][\"'\u201d]?) (?=[^a-z(])"
)


class Sentence(NamedTuple):
    """A sentence, unwrapped, and the line on which it starts."""

    text: str
    line: int


def word_count(text: str) -> int:
    """Return the number of words in a text that has single spaces."""
    return text.count(" ") + 1


def statements(lines: list[TextLine]) -> list[list[TextLine]]:
    """Return the lines in groups: a wrapped sentence whole, and unpunctuated one-liners apart."""
    groups: list[list[TextLine]] = []
    for line in lines:
        text = line.text
        is_bullet = False
        marker = re.match(_MARKER, text)
        if marker:
            text = text[marker.end() :]
            is_bullet = not marker[0].startswith("/")
            if marker[0] == '"':
                text = text.removesuffix(",").removesuffix('"')
        if not text:
            continue
        if not groups or is_bullet or _starts_anew(groups[-1][-1].text, text):
            groups.append([])
        groups[-1].append(TextLine(line.number, text, line.flush))
    return groups


def _starts_anew(previous: str, text: str) -> bool:
    """Return whether a line begins a statement, and does not continue the previous line."""
    if text[0].islower() or text[0] in "`(":
        return False
    if re.search(_UNFINISHED, previous[-_UNFINISHED_LENGTH:]):
        return False
    if previous.endswith((".", "!", "?", ":")) or len(previous) < FULL_LINE:
        return True
    return directives.is_imperative(text) or is_label(text)


def is_label(text: str) -> bool:
    """Return whether a line introduces what follows it, as "Do not:" or "Key principles" does."""
    if text.endswith(":"):
        return True
    return word_count(text) <= _LONGEST_LABEL_WORDS and text[-1:] not in ".!?;,"


def sentences(lines: list[TextLine]) -> Iterator[Sentence]:
    """Yield the sentences of a statement."""
    text = " ".join([line.text for line in lines])
    line_ends = list(accumulate(len(line.text) + 1 for line in lines))

    def line_at(offset: int) -> int:
        return lines[bisect_right(line_ends, offset)].number

    start = 0
    for boundary in re.finditer(_BOUNDARY, text):
        if boundary["stop"]:
            yield Sentence(text[start : boundary.end("stop")], line_at(start))
            start = boundary.end()
    yield Sentence(text[start:], line_at(start))
