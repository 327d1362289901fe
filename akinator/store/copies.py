"""Telling an outbox line that someone took out of the log from one that a branch merely lacks.

The first may hold a secret, and must never be written back. The second must be. So the clone
remembers into which log file each line was copied. A branch has that file whole or not at all,
which leaves one way for the file to be here without the line: someone edited it.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from akinator.model.hashing import blake2b
from akinator.store import disk
from akinator.store.appender import as_content
from akinator.store.git import Git
from akinator.store.location import Location
from akinator.store.log import Log, decode_entry
from akinator.store.workspace import Workspace

_DIGEST_BYTES = 8

# A file with one of these findings may lack a line that nobody took out.
_READ_WHOLE = """SELECT path FROM files WHERE area = 'log' AND NOT EXISTS (
                     SELECT 1 FROM findings WHERE file = n AND severity = 'error')"""
_LINES_IN_TREE = """SELECT data FROM entries CROSS JOIN files ON files.n = file
                    WHERE id = ? AND area = 'log'"""


class _Copy(msgspec.Struct, frozen=True):
    """Lines that went from the outbox into one file of one work tree."""

    work_tree: str
    file: str
    digests: list[str]


def remember(location: Location, file: str, lines: Iterable[bytes]) -> None:
    """Note that these lines were copied into a log file. The caller holds the lock."""
    copy = _Copy(location.work_tree_key, file, [_digest(line) for line in lines])
    # The lines have landed by now. Without this note, only a correction marks one as taken out.
    with suppress(OSError):
        disk.append(_memory(location), msgspec.json.encode(copy) + b"\n")


def forget(workspace: Workspace, lines: Set[bytes]) -> None:
    """Drop the notes on lines that have left the outbox."""
    gone = {_digest(line) for line in lines}
    kept = []
    for copy in _remembered(workspace.location):
        digests = [digest for digest in copy.digests if digest not in gone]
        if digests:
            kept.append(_Copy(copy.work_tree, copy.file, digests))
    workspace.store(_memory(workspace.location), msgspec.json.Encoder().encode_lines(kept) or None)


def adopt(workspace: Workspace, former_folder: Path) -> None:
    """Add the notes from the state folder that the ledger had before it was moved."""
    memory = _memory(workspace.location)
    former = disk.read(former_folder / memory.name) or b""
    present = disk.read(memory) or b""
    notes = dict.fromkeys([*former.splitlines(), *present.splitlines()])
    if former:
        workspace.store(memory, as_content(list(notes)))


def _memory(location: Location) -> Path:
    return location.shared / "copies"


def _remembered(location: Location) -> Iterator[_Copy]:
    for line in (disk.read(_memory(location)) or b"").splitlines():
        with suppress(msgspec.DecodeError):
            yield msgspec.json.decode(line, type=_Copy)


def _digest(line: bytes) -> str:
    """Return a mark of a line that stays the same when its text is redacted."""
    return blake2b(_header(line).encode(), digest_size=_DIGEST_BYTES).hexdigest()


def _header(line: bytes) -> str:
    """Return the start of a line, up to its time. It identifies the line, and has no free text."""
    return line.partition(b',"by":')[0].decode()


class Removals:
    """Judges outbox lines that this tree lacks."""

    def __init__(self, location: Location, git: Git, log: Log, log_folder: str) -> None:
        self._location = location
        self._git = git
        self._log = log
        self._log_folder = log_folder

    def merely_lacking(self, lines: Sequence[bytes]) -> list[bytes]:
        """Return those that nobody took out of this tree."""
        return [line for line in lines if not self.was_taken_out(line)]

    def was_taken_out(self, line: bytes) -> bool:
        """Return whether someone edited the line in this tree, or removed it."""
        copies = self._copies.get(_digest(line), [])
        if any(copy.file in self._files_read_whole for copy in copies):
            return True
        # A whole file also goes by `git clean` or a revert, so that counts only with a correction.
        if not self.is_corrected(line):
            return False
        if any(self._was_deleted_here(copy) for copy in copies):
            return True
        return self._has_other_version(line) or self.was_committed(line)

    def is_corrected(self, line: bytes) -> bool:
        """Return whether a correction has withdrawn the line's record."""
        return bool(self._withdrawn) and decode_entry(line).id in self._withdrawn

    def was_committed(self, line: bytes) -> bool:
        """Return whether this branch's history holds the line, in any version."""
        return self._git.ever_held(_header(line), self._log_folder)

    def _was_deleted_here(self, copy: _Copy) -> bool:
        if copy.work_tree != self._location.work_tree_key:
            return False
        return posixpath.basename(copy.file) not in self._names_on_branches

    def _has_other_version(self, line: bytes) -> bool:
        rows = self._log.query(_LINES_IN_TREE, decode_entry(line).id)
        return any(data.startswith(_header(line)) for (data,) in rows)

    @cached_property
    def _copies(self) -> dict[str, list[_Copy]]:
        by_digest = defaultdict(list)
        for copy in _remembered(self._location):
            for digest in copy.digests:
                by_digest[digest].append(copy)
        return by_digest

    @cached_property
    def _files_read_whole(self) -> set[str]:
        return {path for (path,) in self._log.query(_READ_WHOLE)}

    @cached_property
    def _withdrawn(self) -> set[str]:
        return self._log.withdrawn()

    @cached_property
    def _names_on_branches(self) -> set[str]:
        return self._git.names_on_branches(self._log_folder)
