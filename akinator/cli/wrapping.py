"""Cutting long lines at words, for a terminal. Code and suggested commands are never cut."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from akinator.cli.styles import Printable, Stretch, Styled, joined, stretches_of

_HANG = 2
# Prose lines up behind a label, such as a date, unless that would leave it too little room.
_LABEL = re.compile(r" *\S.*?  +")
_WIDEST_LABEL = 20
_FENCE = re.compile(r"\s*(?:```|~~~)")
# A line break would end a command that is pasted. The terminal's own wrapping adds none.
# So a command or a setting that opens a line, or follows a label, is one word to the line's end.
# Sentences such as "git ignores log/" only look like commands.
_WORD = re.compile(
    r"""(?x)
      (?:(?<=:\ )|(?<=\ \ )|(?<=^\ )|^)
      (?:akinator\ (?!reads|could|hook:)|git\ (?!ignores)|\w+\ =\ \[) .*
    | (?:`(?:akinator|git)\ [^`]*`|\S)+
    """
)


class _Word(NamedTuple):
    """Text that stays on one line, and the white space before it."""

    gap: str
    text: Styled


def wrapped(text: Printable, width: int) -> Styled:
    """Return text whose lines fit a width, as far as they can be cut. Tables and code stay."""
    lines: list[Printable] = []
    is_code = False
    for line in _lines_of(text):
        plain = str(line)
        if _FENCE.match(plain):
            is_code = not is_code
        if is_code or plain.startswith("|") or _cells(plain) <= width:
            lines.append(line)
        else:
            lines += _cut(line, width)
    return joined("\n", lines)


def _lines_of(text: Printable) -> Iterator[Styled]:
    """Yield each line with its styles."""
    line: list[Stretch] = []
    for stretch in stretches_of(text):
        *ended, rest = stretch.text.split("\n")
        for end in ended:
            yield Styled([*line, Stretch(end, stretch.style)])
            line = []
        line.append(Stretch(rest, stretch.style))
    yield Styled(line)


def _cut(line: Styled, width: int) -> Iterator[Styled]:
    """Yield the pieces of one line. Each but the first is indented."""
    indent = _indent_of(str(line))
    piece = Styled([])
    used = 0
    for word in _words_of(line):
        gap = word.gap
        length = _cells(str(word.text))
        # A word that no line can hold stays beside a short label, and the terminal wraps it.
        gains_by_a_break = used > indent or (used > 0 and length <= width)
        if gains_by_a_break and used + len(gap) + length > width:
            yield piece
            piece = Styled([])
            used = 0
            gap = " " * _indent_for(length, indent, width)
        piece = piece + gap + word.text
        used += len(gap) + length
    yield piece


def _indent_of(line: str) -> int:
    label = _LABEL.match(line, 0, _WIDEST_LABEL + 1)
    if label and label.end() <= _WIDEST_LABEL:
        return label.end()
    return len(line) - len(line.lstrip()) + _HANG


def _indent_for(length: int, indent: int, width: int) -> int:
    """Return the indent of a line's first word, which is less if that keeps a long id whole."""
    if length > width:
        return indent
    return min(indent, width - length)


def _words_of(line: Styled) -> list[_Word]:
    """Return the words of a line. One word may have several styles, but a command has one."""
    words: list[_Word] = []
    gap = ""
    for stretch in line.stretches:
        position = 0
        for match in _WORD.finditer(stretch.text):
            gap += stretch.text[position : match.start()]
            text = Styled([Stretch(match[0].rstrip(), stretch.style)])
            if words and not gap:
                words[-1] = words[-1]._replace(text=words[-1].text + text)
            else:
                words.append(_Word(gap, text))
            position = match.start() + len(str(text))
            gap = ""
        gap += stretch.text[position:]
    return words


def _cells(text: str) -> int:
    """Return how many columns a text takes. A Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
