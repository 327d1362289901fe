"""The marks on what `export` writes, so that its output is never read back as rules."""

import re
from typing import NamedTuple

from akinator.formats.markdown import code, frontmatter

BLOCK_BEGIN = "<!-- akinator:begin -->"
BLOCK_END = "<!-- akinator:end -->"
GENERATED = "<!-- akinator:generated"

_MARK_ALONE_ON_LINE = rf"(?<![^\r\n])\ufeff?[ \t]*({BLOCK_BEGIN}|{BLOCK_END})[ \t]*(?![^\r\n])"


class BlockMark(NamedTuple):
    """`BLOCK_BEGIN` or `BLOCK_END`, with its line and its offsets in the file."""

    text: str
    line: int
    start: int
    end: int


class Authored(NamedTuple):
    """A file's text without the generated block, and the line of a block that never ends, or 0."""

    text: str
    had_block: bool = False
    unclosed_line: int = 0


def is_generated(body: str) -> bool:
    """Return whether the text after a file's frontmatter opens as a generated file does."""
    return body.lstrip().startswith(GENERATED)


def find(text: str) -> list[BlockMark]:
    """Return the marks of the generated block. One inside code is an example, not a mark."""
    if BLOCK_BEGIN not in text and BLOCK_END not in text:
        return []
    matches = re.finditer(_MARK_ALONE_ON_LINE, text)
    return [
        BlockMark(match[1], line, match.start(1), match.end(1))
        for match, line in code.outside_code(text, matches)
    ]


def without_blocks(text: str) -> Authored:
    """Return the text with each generated block turned to empty lines, so that no line moves."""
    found = find(text)
    if not any(mark.text == BLOCK_BEGIN for mark in found):
        return Authored(text)
    lines = frontmatter.unix(text).split("\n")
    opened = 0
    for mark in found:
        if mark.text == BLOCK_BEGIN:
            opened = opened or mark.line
        elif opened:
            _blank(lines, opened, mark.line)
            opened = 0
    if opened:
        _blank(lines, opened, len(lines))
    return Authored("\n".join(lines), had_block=True, unclosed_line=opened)


def _blank(lines: list[str], first: int, last: int) -> None:
    lines[first - 1 : last] = [""] * (last - first + 1)
