"""Telling markup from a name, glob or command that was typed without backticks.

Markdown sees emphasis in `src/**/tests/**` and `__init__.py`, a link in `handlers[name](event)`
and struck-out words in `*~ or a~`. Agents read the file as typed, and so must akinator.
"""

import re
from typing import NamedTuple

_MARK_LENGTHS = {"Emphasis": 1, "Strong": 2}
# How far the patterns below look around a mark.
_NEARBY_BYTES = 4
_LONGEST_DUNDER_BYTES = 64

# The mark continues a word or a path: `a*b`, `src/*`, `test_*`, `file.*`, `--*`.
_JOINED_BEFORE = re.compile(rb"(?:[A-Za-z0-9/\\=$]|[A-Za-z0-9][_.]|--)\**\Z")
# The text inside opens as a path goes on: `**/x`, `*.py`, `*_test`.
_PATH_FOLLOWS = re.compile(rb"\**(?:/|\.[A-Za-z{*]|_[a-z]+[._])")
# The text inside ends as a path does before a wildcard: `src/*`, `test_*`.
_PATH_PRECEDES = re.compile(rb"(?:/|[a-z]_|[a-z]-)\**\Z")
# The mark is continued: `*.py`, `**/*`, `*_test`.
_JOINED_AFTER = re.compile(rb"/\*++(?![A-Za-z])|\.[a-z]|_[a-z]")
# The mark stands alone in brackets or quotes: `count(*)`, `"*"`.
_ENCLOSED = re.compile(rb"""\(\*+\)|\[\*+\]|"\*+"|'\*+'""")
_DUNDER = re.compile(rb"__[a-z][a-z0-9_]*__")

_LONGEST_WORD_BYTES = 200
# A backslash that Markdown has no use for, so that its word is a pattern or a Windows path: one
# before a letter, a digit or a sign that is never markup, or after a drive's letter.
_TYPED_BACKSLASH = re.compile(
    rb"""(?<!\\)(?:\\\\)*\\[A-Za-z0-9"'/?^%,;]|[^\d\\]\\\.|^\\\..*\$|\b[A-Z]:\\(?!\\)"""
)
# A tag that stands in a sentence as a word does: "Never use <br> for spacing".
_BEFORE_NAMED_TAG = re.compile(rb"""(?:[\w,] |["'(])\Z""")


class TypedMarks(NamedTuple):
    """The characters around a span that belong to its text."""

    opening: str
    closing: str


def typed_marks(tag: str, source: bytes, start: int, end: int) -> TypedMarks | None:
    """Return the marks around an inline span if they were meant as text, or None for markup.

    :param tag: The parser's name for the span, which runs from `start` to `end` in the source.
    """
    if tag in _MARK_LENGTHS:
        length = _MARK_LENGTHS[tag]
        if _is_part_of_name(source, start, end, length):
            mark = source[start : start + length].decode()
            return TypedMarks(mark, mark)
    elif tag == "Strikethrough":
        # People strike words out with two tildes. One is a home folder, a backup or "about".
        if not source.startswith(b"~~", start):
            return TypedMarks("~", "~")
    elif tag == "Link":
        return _call_of_item(source, start, end)
    return None


def is_typed_backslash(source: bytes, offset: int) -> bool:
    r"""Return whether a backslash that Markdown takes for an escape was meant as text.

    It is in `^\d+\.\d+$` and `C:\Users\*`, and is not in `snake\_case`.
    """
    before = re.split(rb"\s", source[max(0, offset - _LONGEST_WORD_BYTES) : offset])[-1]
    after = re.split(rb"\s", source[offset : offset + _LONGEST_WORD_BYTES])[0]
    word = before + after
    return len(word) < _LONGEST_WORD_BYTES and _TYPED_BACKSLASH.search(word) is not None


def is_named_tag(source: bytes, start: int) -> bool:
    """Return whether a text speaks of the HTML tag at an offset, and does not use it."""
    return _BEFORE_NAMED_TAG.search(source, max(0, start - _NEARBY_BYTES), start) is not None


def _is_part_of_name(source: bytes, start: int, end: int, length: int) -> bool:
    """Return whether a pair of `*` or `_` marks belongs to names or globs."""
    if end - start <= _LONGEST_DUNDER_BYTES and _DUNDER.fullmatch(source, start, end):
        return True
    if _JOINED_AFTER.match(source, end) or _ENCLOSED.match(source, max(0, start - 1)):
        return True
    inside_start = start + length
    inside_end = end - length
    closes_path = _PATH_PRECEDES.search(source, max(start, inside_end - _NEARBY_BYTES), inside_end)
    opens_path = _PATH_FOLLOWS.match(source, inside_start)
    continues_name = _JOINED_BEFORE.search(source, max(0, start - _NEARBY_BYTES), start)
    if length == 1:
        return bool(opens_path or (continues_name and source.startswith(b"*", start)))
    # One sign is not enough for bold: `**docs/**` is a folder, and `**/review**` a command.
    holds_star = source.find(b"*", inside_start, inside_end) != -1
    if opens_path:
        return bool(continues_name or closes_path or holds_star)
    is_continued = source[end : end + 1].isalnum()
    return bool(continues_name and (closes_path or is_continued))


def _call_of_item(source: bytes, start: int, end: int) -> TypedMarks | None:
    """Return the brackets of `handlers[name](event)`, which follow a name as no link does."""
    if not source[start - 1 : start].isalnum() or not source.startswith(b"[", start):
        return None
    _, found, arguments = source[start:end].rpartition(b"](")
    if not found or re.search(rb"[/#\n]|\.md", arguments):
        return None
    return TypedMarks("[", f"]({arguments.decode()}")
