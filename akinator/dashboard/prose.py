"""A file's text, cut into the blocks that the page sets in different type.

The text is not rendered as Markdown. Records hold commands, globs and lines of steps, and a
renderer reads `/*/*.tmp` and `__init__.py` as emphasis, drops backslashes and joins lines. So every
line stays as it was typed, and only a heading or a table loses its marks.
"""

import re
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import Any, Literal, NamedTuple

import pyromark
from msgspec import Struct

PassageKind = Literal["heading", "code", "text"]

_HEADING_MARKS = re.compile(r"#{1,6}[ \t]+(?=\S)")
_NUMBERING = re.compile(r"(?i)((rule|adr)?[ -]?\d+\W+)?")  # "Rule 03 - " before a title


class ShownPassage(Struct, frozen=True):
    """A heading, a fenced block with its fences, or the lines between two empty ones."""

    kind: PassageKind
    text: str


class _Span(NamedTuple):
    """A block's place in the text. Lines count from 0."""

    kind: PassageKind
    lines: range


def passages(markdown: str, title: str, literal_lines: Collection[int] = ()) -> list[ShownPassage]:
    """Cut a text into passages, leaving out an opening one that only repeats the title.

    :param literal_lines: Lines that open no heading or fence, whatever they start with.
    """
    found = list(_passages(markdown.split("\n"), set(literal_lines)))
    if found and _repeats(found[0], title):
        return found[1:]
    return found


def _repeats(opening: ShownPassage, title: str) -> bool:
    if opening.kind == "heading" and opening.text.endswith(title):
        return bool(_NUMBERING.fullmatch(opening.text.removesuffix(title)))
    return opening.text == title


def _passages(lines: list[str], literal: set[int]) -> Iterator[ShownPassage]:
    for_parser = ["text" if number in literal else line for number, line in enumerate(lines)]
    done = 0
    for span in _headings_and_fences("\n".join(for_parser)):
        own = lines[span.lines.start : span.lines.stop]
        if span.kind == "heading":
            marks = _HEADING_MARKS.match(own[0])
            # A heading that is underlined, indented or quoted is left among the plain lines.
            if not marks or len(own) > 1:
                continue
            own = [own[0][marks.end() :]]
        yield from _paragraphs(lines[done : span.lines.start])
        yield ShownPassage(span.kind, "\n".join(own))
        done = span.lines.stop
    yield from _paragraphs(lines[done:])


def _paragraphs(lines: list[str]) -> Iterator[ShownPassage]:
    for has_text, run in groupby(lines, key=lambda line: bool(line.strip())):
        if has_text:
            yield ShownPassage("text", "\n".join(run))


def _headings_and_fences(markdown: str) -> Iterator[_Span]:
    """Ask the parser, since only it knows whether a `#` line is inside a fence."""
    source = markdown.encode()  # the parser counts in bytes
    line = 0
    counted_until = 0
    for event, place in pyromark.events_with_range(markdown):
        kind = _kind_opened_by(event)
        if kind is None:
            continue
        line += source.count(b"\n", counted_until, place["start"])
        counted_until = place["start"]
        length = source[place["start"] : place["end"]].rstrip().count(b"\n") + 1
        yield _Span(kind, range(line, line + length))


def _kind_opened_by(event: Any) -> PassageKind | None:
    match event:
        case {"Start": {"Heading": _}}:
            return "heading"
        case {"Start": {"CodeBlock": {"Fenced": _}}}:
            return "code"
    return None
