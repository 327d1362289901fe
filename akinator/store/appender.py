"""Choosing the file that log lines go to, so that no merge, squash, cherry-pick or revert ever conflicts.

Two branches conflict only when both change one file. So a file is appended to only while it is provably still this
work tree's alone: `HEAD` has not moved, the file is as we left it, and git does not track it. All files lie
in one folder, because git would take a folder a month for renamed whenever their files look alike.
"""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from akinator.model.errors import Refusal
from akinator.store import disk
from akinator.store.git import Git
from akinator.store.location import LAST_LOG, Place

_FULL_BYTES = 512 * 1024  # the index hashes a file again whenever it grows


class LogFile(msgspec.Struct, frozen=True):
    """A log file as its one writer left it. It has no stamp until it is written."""

    file: str = ""
    head: str = ""
    stamp: tuple[int, ...] = ()

    @classmethod
    def new(cls, folder: str, head: str, now: datetime) -> "LogFile":
        return cls(f"{folder}/{now:%Y%m%d}-{os.urandom(6).hex()}.jsonl", head)

    def has_room(self, root: Path, folder: str, full: int = _FULL_BYTES) -> bool:
        """Whether it is in the folder, as it was left, and not full."""
        is_as_left = (
            self.file.startswith(f"{folder}/") and self.stamp == disk.stamp(root / self.file) != ()
        )
        return is_as_left and self.stamp[0] < full

    def is_unshared(self, git: Git, head: str) -> bool:
        return self.head == head and git.is_untracked(self.file)

    def with_lines(self, root: Path, lines: list[bytes], *, durable: bool = True) -> "LogFile":
        """Write all of the lines, or none."""
        path, content = root / self.file, b"\n".join(lines) + b"\n"
        if self.stamp or not durable:
            disk.append(path, content, durable=durable)
        else:
            disk.replace(path, content)
        return LogFile(self.file, self.head, disk.stamp(path))


class Appender:
    """One append, to a folder of the tree or to the outbox. The caller holds the lock."""

    def __init__(self, place: Place, git: Git, folder: str | None, now: datetime) -> None:
        self._root = place.root
        self._state = place.state / (LAST_LOG if folder else "last-outbox.json")
        last, home, head = self._last(), folder or str(place.outbox), git.head() if folder else ""
        is_ours = last.has_room(place.root, home) and (not folder or last.is_unshared(git, head))
        self._target = last if is_ours else LogFile.new(home, head, now)
        if folder:
            refuse_ignored(place, git, self._target.file)

    def _last(self) -> LogFile:
        try:
            return msgspec.json.decode(self._state.read_bytes(), type=LogFile)
        except (OSError, ValueError, msgspec.DecodeError):
            return LogFile()

    def write(self, lines: list[bytes]) -> None:
        written = self._target.with_lines(self._root, lines)
        with suppress(OSError):  # losing this only means that the next write opens a new file
            self._state.parent.mkdir(parents=True, exist_ok=True)
            self._state.write_bytes(msgspec.json.encode(written))


def refuse_ignored(place: Place, git: Git, file: str) -> None:
    """A record's file must lie inside the root, where git will see it."""
    if match := git.ignore_line(place.inside(file).relative_to(place.root).as_posix()):
        source, line, pattern = match
        raise Refusal(
            f"`{pattern}` makes git ignore {file}, so the record would never be committed",
            "Run `akinator init` to sort it out, or move the folder under [folders] in akinator.toml.",
            file=source,
            line=line,
        )
