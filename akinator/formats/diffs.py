"""The lines that a patch in git's format adds to each file, and those that it removes."""

import codecs
import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

# Every line of content starts with a sign or a space, so none can pass for one of these.
_NEXT_FILE = b"\ndiff --git "
_NEXT_HUNK = "\n@@ "

_HUNK_START = re.compile(r"-(?P<old>\d+)(?:,\d+)? \+(?P<new>\d+)")
_LINK_OR_SUBMODULE = re.compile(rb"^(?:index \S+|new file mode|deleted file mode) 1[26]0000$", re.M)
_RENAME = re.compile(rb"^rename from (?P<old>.+)\nrename to (?P<new>.+)$", re.M)
_BYTE_ORDER_MARK = "\ufeff"


class DiffLine(NamedTuple):
    """A line without its line end. An added one has its new number, and a removed one its old."""

    number: int
    text: str


class Hunk(NamedTuple):
    """The lines that were removed in one place, and those that took their place."""

    removed: list[DiffLine]
    added: list[DiffLine]


class FileDiff:
    """What a change does to one file. Its lines are parsed when they are first asked for.

    `old_path` differs from `path` only if the file was renamed. `raw` is the file's part of the
    patch, in which a caller can look for a literal before it pays for the lines. A binary file, a
    link and a submodule have no lines.
    """

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self._header = raw.partition(_NEXT_HUNK.encode())[0]
        if renamed := _RENAME.search(self._header):
            self.old_path = _unquoted(renamed["old"])
            self.path = _unquoted(renamed["new"])
        else:
            self.path = self.old_path = _only_path(self._header)

    @property
    def is_new(self) -> bool:
        return b"\nnew file mode " in self._header

    @property
    def is_deleted(self) -> bool:
        return b"\ndeleted file mode " in self._header

    @property
    def is_binary(self) -> bool:
        return b"\nBinary files " in self._header

    @cached_property
    def hunks(self) -> list[Hunk]:
        """The places where the file changed, from top to bottom."""
        if _LINK_OR_SUBMODULE.search(self._header):
            return []
        _, *hunks = self.raw.decode(errors="replace").split(_NEXT_HUNK)
        return [_parse_hunk(hunk) for hunk in hunks]

    @cached_property
    def added(self) -> list[DiffLine]:
        return [line for hunk in self.hunks for line in hunk.added]

    @cached_property
    def removed(self) -> list[DiffLine]:
        return [line for hunk in self.hunks for line in hunk.removed]


def file_diffs(patch: bytes) -> Iterator[FileDiff]:
    """Yield each file of a patch that git made with the prefixes `a/` and `b/`."""
    _, *parts = (b"\n" + patch).split(_NEXT_FILE)
    return map(FileDiff, parts)


def _only_path(header: bytes) -> str:
    """Return the path in `a/PATH b/PATH`. It may hold spaces, so the line is cut in the middle."""
    both = header.partition(b"\n")[0]
    return _unquoted(both[: len(both) // 2]).removeprefix("a/")


def _unquoted(name: bytes) -> str:
    """Return a path, which git writes as a C string if it holds an unusual character."""
    if name.startswith(b'"'):
        # Latin-1 maps each byte to one character and back.
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(name)


def _parse_hunk(text: str) -> Hunk:
    hunk = Hunk([], [])
    heading, *lines = text.split("\n")
    start = _HUNK_START.match(heading)
    if start is None:
        return hunk
    old_number = int(start["old"])
    new_number = int(start["new"])
    for line in lines:
        if line.startswith("+"):
            hunk.added.append(DiffLine(new_number, _content(line)))
            new_number += 1
        elif line.startswith("-"):
            hunk.removed.append(DiffLine(old_number, _content(line)))
            old_number += 1
        elif not line.startswith("\\"):
            # It is context. A backslash starts git's remark on a missing final newline.
            old_number += 1
            new_number += 1
    return hunk


def _content(line: str) -> str:
    return line[1:].removeprefix(_BYTE_ORDER_MARK).removesuffix("\r")
