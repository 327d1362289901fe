"""Choosing the file that log lines go to, so that no merge, squash or revert ever conflicts.

Two branches conflict only when both change one file. So a file is appended to only while it is
provably still this work tree's alone: `HEAD` has not moved, the file is as we left it, and git
does not track it. All files lie in one folder, because git would take a folder a month for renamed
whenever their files look alike.
"""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from akinator.model.errors import Refusal
from akinator.store import disk
from akinator.store.git import Git
from akinator.store.location import LAST_LOG, Location
from akinator.store.workspace import Workspace

# The index hashes a file again whenever it grows, so files are kept small.
_FULL_BYTES = 512 * 1024
_LAST_OUTBOX = "last-outbox.json"


class IgnoredRecord(Refusal):
    """Git would ignore the file of a record."""


class LogFile(msgspec.Struct, frozen=True):
    """A log file as its one writer left it. It has no stamp until it is written."""

    file: str = ""
    head: str = ""
    stamp: disk.FileStamp | None = None

    @classmethod
    def new(cls, folder: str, head: str, now: datetime) -> "LogFile":
        """Return a file with a name that no other clone will choose."""
        return cls(f"{folder}/{now:%Y%m%d}-{os.urandom(6).hex()}.jsonl", head)

    def has_room(self, root: Path, folder: str, full: int = _FULL_BYTES) -> bool:
        """Return whether it is in the folder, as it was left, and not full."""
        if self.stamp is None or not self.file.startswith(f"{folder}/"):
            return False
        return self.stamp == disk.stamp(root / self.file) and self.stamp.size < full

    def is_unshared(self, git: Git, head: str) -> bool:
        """Return whether no other branch can have this file."""
        return self.head == head and git.is_untracked(self.file)

    def with_lines(self, root: Path, lines: list[bytes], *, durable: bool = True) -> "LogFile":
        """Append all of the lines, or none, and return the file as it then is."""
        disk.append(root / self.file, as_content(lines), durable=durable)
        return self.restamped(root)

    def restamped(self, root: Path) -> "LogFile":
        """Return the file with the stamp that it has now."""
        return LogFile(self.file, self.head, disk.stamp(root / self.file))


class Appender:
    """One append, to the tree's log or to the outbox. The caller holds the lock."""

    def __init__(self, workspace: Workspace, target: LogFile, memory: Path) -> None:
        self._workspace = workspace
        self._memory = memory
        self.target = target
        self.path = workspace.location.root / target.file

    @classmethod
    def for_tree(cls, workspace: Workspace, git: Git, folder: str, now: datetime) -> "Appender":
        """Choose a file in the log's folder, or raise Refusal if git would ignore it."""
        location = workspace.location
        memory = location.state / LAST_LOG
        head = git.head()
        target = _last_file(workspace, memory)
        if not (target.has_room(location.root, folder) and target.is_unshared(git, head)):
            target = LogFile.new(folder, head, now)
        refuse_ignored(location, git, target.file)
        return cls(workspace, target, memory)

    @classmethod
    def for_outbox(cls, workspace: Workspace, now: datetime) -> "Appender":
        """Choose a file in the outbox."""
        location = workspace.location
        memory = location.state / _LAST_OUTBOX
        target = _last_file(workspace, memory)
        if not target.has_room(location.root, str(location.outbox)):
            target = LogFile.new(str(location.outbox), "", now)
        return cls(workspace, target, memory)

    @property
    def offset(self) -> int:
        """Where in the file the lines will begin."""
        return self.target.stamp.size if self.target.stamp else 0

    def write(self, content: bytes) -> None:
        """Write all of the content, or none, and remember the file for the next append."""
        if self.target.stamp:
            disk.append(self.path, content)
        else:
            self._workspace.store(self.path, content)
        written = self.target.restamped(self._workspace.location.root)
        # Losing this only means that the next write opens a new file.
        with suppress(OSError):
            self._memory.parent.mkdir(parents=True, exist_ok=True)
            self._memory.write_bytes(msgspec.json.encode(written))


def _last_file(workspace: Workspace, memory: Path) -> LogFile:
    # Impatient readers notice an append by this memory's time. If it cannot be rewritten, only a
    # new file shows.
    if not workspace.is_state_writable:
        return LogFile()
    try:
        return msgspec.json.decode(memory.read_bytes(), type=LogFile)
    except (OSError, ValueError, msgspec.DecodeError):
        return LogFile()


def as_content(lines: list[bytes]) -> bytes:
    """Return lines as they are stored, each with its line end."""
    return b"\n".join(lines) + b"\n"


def refuse_ignored(location: Location, git: Git, file: str) -> None:
    """Raise Refusal unless a record's file lies inside the root, where git will see it."""
    ignore_line = git.ignore_line(location.inside(file).relative_to(location.root).as_posix())
    if ignore_line is None:
        return
    raise IgnoredRecord(
        f"`{ignore_line.pattern}` makes git ignore {file}, so the record would never be committed",
        "Run `akinator init` to sort it out, or move the folder under [folders] in akinator.toml.",
        file=ignore_line.file,
        line=ignore_line.line,
    )
