"""The log file of a long-running router."""

import os
from collections.abc import Iterable
from contextlib import suppress

from akinator.formats import loglines
from akinator.model.entries import Entry
from akinator.store.appender import LogFile, refuse_ignored
from akinator.store.context import Context
from akinator.store.disk import FileStamp, stamp

# This is more than a command's log file holds, since opening the next one waits for git.
_FULL_BYTES = 2 * 1024 * 1024
# A commit, a checkout or a `git add` changes at least one of these.
_GIT_FILES = ("index", "HEAD", "logs/HEAD")


class RouterLog:
    """A file that one router alone appends to, so an answer waits for no lock, git or disk.

    It is left for a new one when any writer's would be.

    :ivar last: The file as the last append left it.
    """

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        # The state folder lies in git's own, one level deeper for a ledger in a subfolder.
        state = ctx.location.state
        git_folder = state.parent if state.name == "akinator" else state.parent.parent
        self._git_files = [str(git_folder / name) for name in _GIT_FILES]
        self._git_files.append(str(ctx.root / ".gitignore"))
        self._git_stamps: list[FileStamp | None] = []
        self.last = LogFile()

    def append(self, entries: Iterable[Entry]) -> None:
        """Write records. They outlive the process at once, and a power cut after `flush`."""
        lines = list(map(loglines.encode, entries))
        if lines:
            self.last = self._target().with_lines(self._ctx.root, lines, durable=False)

    def flush(self) -> None:
        """Wait until the appended records are on the disk."""
        if not self.last.stamp:
            return
        path = self._ctx.root / self.last.file
        with suppress(FileNotFoundError), path.open("r+b") as stream:
            os.fsync(stream.fileno())

    def _target(self) -> LogFile:
        """Return the file to append to. Git is asked only when its own files show a change."""
        ctx = self._ctx
        folder = ctx.config.folders.log
        git_stamps = list(map(stamp, self._git_files))
        has_room = self.last.has_room(ctx.root, folder, _FULL_BYTES)
        if has_room and git_stamps == self._git_stamps:
            return self.last

        head = ctx.git.head()
        if has_room and self.last.is_unshared(ctx.git, head):
            target = self.last
        else:
            self.flush()
            self.last = LogFile()
            target = LogFile.new(folder, head, ctx.now())
        refuse_ignored(ctx.location, ctx.git, target.file)
        ctx.write.make_folder(folder)
        self._git_stamps = git_stamps
        return target
