"""How a long-running router learns what others have changed, without reading the index."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from akinator.model.config import CONFIG_FILE
from akinator.store.appender import LogFile
from akinator.store.context import Context
from akinator.store.disk import FileStamp, locked, stamp
from akinator.store.location import LAST_LOG
from akinator.store.scanning import ESCAPES, Listing

_SECONDS_BETWEEN_LISTINGS = 1.0
_LAST_ROUTED = "last-routed"
_TURN_LOCK = "routing.lock"
_MARK_BYTES = 8
# Truncating a file makes some file systems wait for the disk, so a mark is written in place.
_IN_PLACE = os.O_WRONLY | os.O_CREAT
_FILE_MODE = 0o666


class _ReadPosition(NamedTuple):
    """How much of a log file was read. Another inode means that git has replaced the file."""

    inode: int
    offset: int


class _AppendMark:
    """A small file whose content changes with every append of some writers in this work tree."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._seen = b""

    def has_changed(self) -> bool:
        return self._read() != self._seen

    def catch_up(self) -> None:
        self._seen = self._read()

    def change(self) -> None:
        """Tell the others of an append, without missing one of theirs that came before it."""
        has_missed_one = self.has_changed()
        content = os.urandom(_MARK_BYTES).hex().encode()
        # Without the mark, the others still see the append at their next listing.
        with suppress(OSError), open(os.open(self._path, _IN_PLACE, _FILE_MODE), "wb") as stream:
            stream.write(content)
            self._seen = b"" if has_missed_one else content

    def _read(self) -> bytes:
        try:
            with open(self._path, "rb", buffering=0) as stream:
                return stream.read()
        except OSError:
            return b""


class RouterWatch:
    """Tells a router what others have changed.

    Before each answer it looks at a few files: the settings, the playbook's own, and the marks
    that appends leave. Once a second it lists the rules and the log, for what git or an editor
    brought in.
    """

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._commands_mark = _AppendMark(str(ctx.location.state / LAST_LOG))
        self._routers_mark = _AppendMark(str(ctx.location.state / _LAST_ROUTED))
        self._turn_lock = ctx.location.state / _TURN_LOCK
        self._paths: list[str] = []
        self._stamps: list[FileStamp | None] = []
        self._rule_listing: Listing | None = None
        self._positions: dict[str, _ReadPosition] = {}
        self._next_listing = 0.0

    def turn(self) -> AbstractContextManager[None]:
        """Return the lock under which a router reads the others' fires, and logs its own.

        Without it, two routers could each take the last place under a rate cap.
        """
        return locked(self._turn_lock)

    def follow(self, files: list[str]) -> None:
        """Name the playbook's files. If they are new to the watch, it reports a change next."""
        followed = (CONFIG_FILE, self._ctx.config.folders.rules, *files)
        paths = [str(self._ctx.root / file) for file in followed]
        if paths != self._paths:
            self._paths = paths
            self._stamps = []

    def may_have_changed(self) -> bool:
        """Return whether it is time to ask `new_lines` and `rules_changed`."""
        return (
            time.monotonic() >= self._next_listing
            or self._commands_mark.has_changed()
            or self._routers_mark.has_changed()
            or list(map(stamp, self._paths)) != self._stamps
        )

    def rules_changed(self) -> bool:
        """Return whether the settings, the spec or any rule file changed since the last call."""
        stamps = list(map(stamp, self._paths))
        listing = self._ctx.index.lister.area("rules")
        has_changed = stamps != self._stamps or listing != self._rule_listing
        self._stamps = stamps
        self._rule_listing = listing
        return has_changed

    def new_lines(self) -> Iterator[bytes]:
        """Yield the lines that the log has gained. A line may come twice."""
        # The marks are read first, so that an append during the reading is noticed next time.
        self._commands_mark.catch_up()
        self._routers_mark.catch_up()
        self._next_listing = time.monotonic() + _SECONDS_BETWEEN_LISTINGS
        for file, listed in self._ctx.index.lister.area("log").items():
            offset = self._offset_in(file, listed.inode, listed.size)
            if offset < listed.size and listed.kind != ESCAPES:
                for line in self._lines_from(file, offset):
                    # A line that is still being written is read again, whole.
                    if line.endswith(b"\n"):
                        offset += len(line)
                    yield line
            self._positions[file] = _ReadPosition(listed.inode, offset)

    def announce_append(self) -> None:
        """Tell the other routers to read the log. Told afterwards, a kill could hide a fire."""
        self._routers_mark.change()

    def note_own_append(self, log_file: LogFile) -> None:
        """Skip the lines that this router has just logged."""
        written = log_file.stamp
        if written:
            self._positions[log_file.file] = _ReadPosition(written.inode, written.size)

    def _offset_in(self, file: str, inode: int, size: int) -> int:
        """Return where to go on reading a file: at its start, if it was replaced or cut short."""
        position = self._positions.get(file)
        if position is None or position.inode != inode or position.offset > size:
            return 0
        return position.offset

    def _lines_from(self, file: str, offset: int) -> Iterator[bytes]:
        with suppress(FileNotFoundError), (self._ctx.root / file).open("rb") as stream:
            stream.seek(offset)
            yield from stream
