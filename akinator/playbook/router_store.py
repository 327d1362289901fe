"""The store as a long-running router needs it: quick appends, and a cheap look for changes."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from akinator.formats import loglines
from akinator.model.config import CONFIG_FILE
from akinator.model.entries import Entry
from akinator.store.appender import LogFile, refuse_ignored
from akinator.store.context import Context
from akinator.store.disk import FileStamp, stamp
from akinator.store.location import LAST_LOG
from akinator.store.scanning import ESCAPES, Listing

_LOOK_EVERYWHERE_SECONDS = 1.0
_IN_PLACE = os.O_WRONLY | os.O_CREAT  # truncating a file makes some file systems wait for the disk
_FULL_BYTES = 2 * 1024 * 1024  # larger than a command's, since opening the next file waits for git


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.read()
    except OSError:
        return b""


class OwnLog:
    """A log file that one router alone appends to, so that an answer waits for no lock, no git process and no disk.

    It is left for a new one when any writer's would be, but git is asked only when its own files show a change.
    """

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        state = ctx.place.state
        git_dir = state.parent if state.name == "akinator" else state.parent.parent
        self._git_files = [
            *(str(git_dir / it) for it in ("index", "HEAD", "logs/HEAD")),
            str(ctx.root / ".gitignore"),
        ]
        self._git_stamps: list[FileStamp | None] = []
        self.last = LogFile()

    def append(self, entries: Iterable[Entry]) -> None:
        if lines := list(map(loglines.encode, entries)):
            self.last = self._target().with_lines(self._ctx.root, lines, durable=False)

    def flush(self) -> None:
        if self.last.stamp:
            with (
                suppress(FileNotFoundError),
                (self._ctx.root / self.last.file).open("r+b") as stream,
            ):
                os.fsync(stream.fileno())

    def _target(self) -> LogFile:
        ctx, target, stamps = self._ctx, self.last, list(map(stamp, self._git_files))
        has_room = target.has_room(ctx.root, ctx.config.folders.log, _FULL_BYTES)
        if has_room and stamps == self._git_stamps:
            return target
        head = ctx.git.head()
        if not (has_room and target.is_unshared(ctx.git, head)):
            self.flush()
            target, self.last = LogFile.new(ctx.config.folders.log, head, ctx.now()), LogFile()
        refuse_ignored(ctx.place, ctx.git, target.file)
        ctx.write.make_folder(ctx.config.folders.log)
        self._git_stamps = stamps
        return target


class Watch:
    """Tells a router what others have changed.

    Before each answer it looks at a few files: the settings, the playbook's own, and the mark that every append in
    this work tree leaves. Once a second it lists the rules and the log, for what git or an editor brought in.
    """

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.log = OwnLog(ctx)
        self._mark_files = [str(ctx.place.state / name) for name in (LAST_LOG, "last-routed")]
        self._marks = [b"", b""]
        self._paths: list[str] = []
        self._stamps: list[FileStamp | None] = []
        self._rules: Listing | None = None
        self._read_to: dict[
            str, tuple[int, int]
        ] = {}  # a log file's inode, and how much of it was read
        self._due = 0.0

    def follow(self, files: list[str]) -> None:
        """Name the playbook's files. If they are new to the watch, the next look reports a change."""
        paths = [
            str(self._ctx.root / file)
            for file in (CONFIG_FILE, self._ctx.config.folders.rules, *files)
        ]
        if paths != self._paths:
            self._paths, self._stamps = paths, []

    def is_stirred(self) -> bool:
        return (
            time.monotonic() >= self._due
            or list(map(_read, self._mark_files)) != self._marks
            or list(map(stamp, self._paths)) != self._stamps
        )

    def rules_changed(self) -> bool:
        before = self._stamps, self._rules
        self._stamps, self._rules = (
            list(map(stamp, self._paths)),
            self._ctx.index.lister.area("rules"),
        )
        return before != (self._stamps, self._rules)

    def new_lines(self) -> Iterator[bytes]:
        """The whole lines that the log has gained. A line may come twice."""
        self._marks, self._due = (
            list(map(_read, self._mark_files)),
            time.monotonic() + _LOOK_EVERYWHERE_SECONDS,
        )
        for file, listed in self._ctx.index.lister.area("log").items():
            known, offset = self._read_to.get(file, (listed.inode, 0))
            offset = offset if known == listed.inode and offset <= listed.size else 0
            if offset < listed.size and listed.kind != ESCAPES:
                with suppress(FileNotFoundError), (self._ctx.root / file).open("rb") as stream:
                    stream.seek(offset)
                    for line in stream:
                        offset += len(line) if line.endswith(b"\n") else 0
                        yield line
            self._read_to[file] = listed.inode, offset

    def append(self, entries: Iterable[Entry]) -> None:
        """Log lines that this watch need not report, and leave a mark for the other routers."""
        self.log.append(entries)
        if (last := self.log.last).stamp:
            size, *_, inode = last.stamp
            self._read_to[last.file] = inode, size
        was_quiet, mark = _read(self._mark_files[1]) == self._marks[1], os.urandom(8).hex().encode()
        with (
            suppress(OSError),
            open(os.open(self._mark_files[1], _IN_PLACE, 0o666), "wb") as stream,
        ):
            stream.write(mark)
            self._marks[1] = mark if was_quiet else b""
