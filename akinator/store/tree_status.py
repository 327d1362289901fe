"""How the work tree differs from `HEAD`. Git is asked once an operation.

It looks at every file to answer, which takes 0.8 s for 200,000. Listing the files and finding the
removed ones would each take as long again, so they come from the same answer.
"""

from functools import cached_property
from threading import Thread
from typing import NamedTuple

from akinator.model.errors import Fault
from akinator.store.git import Git, split_names
from akinator.store.location import Location

_STATUS = (
    *("status", "--porcelain=v2", "-z", "--no-renames", "--no-ahead-behind"),
    *("--untracked-files=all", "--ignore-submodules=dirty", "--", "."),
)
_NO_FILE = "000000"


class PendingFile(NamedTuple):
    """A file that the work tree has added, edited or removed, with its path from the root.

    `old_blob` is the id of its content at `HEAD`, and is empty if it is new.
    """

    path: str
    old_blob: str
    is_removed: bool


class TreeStatus:
    """Starts to ask git in a thread, so that git works while the caller does."""

    def __init__(self, location: Location, git: Git) -> None:
        self._location = location
        self._git = git
        self._printed: bytes | None = None
        self._trouble: OSError | None = None
        self._asker = Thread(target=self._ask)
        self._asker.start()

    def _ask(self) -> None:
        try:
            self._printed = self._git.run(*_STATUS)
        except Fault:
            return
        except OSError as error:
            self._trouble = error

    @cached_property
    def pending(self) -> list[PendingFile] | None:
        """The files that differ from `HEAD`, or None if git cannot tell."""
        self._asker.join()
        if self._trouble:
            raise self._trouble
        if self._printed is None or self._location.top is None:
            return None
        prefix = f"{self._location.root.relative_to(self._location.top).as_posix()}/"
        # A setting can make git add a heading about the stash.
        entries = [entry for entry in split_names(self._printed) if not entry.startswith("#")]
        files = map(_read_entry, entries)
        return [file._replace(path=file.path.removeprefix(prefix)) for file in files]

    @cached_property
    def files(self) -> list[str] | None:
        """The tracked and unignored files that are there, sorted, or None if git cannot tell."""
        if self.pending is None:
            return None
        # A dictionary keeps git's order, which leaves next to nothing to sort.
        files = dict.fromkeys(split_names(self._git.run("ls-files", "-z") or b""))
        # A file that git was told to forget is listed as removed, and later as untracked.
        for file in self.pending:
            if file.is_removed:
                files.pop(file.path, None)
            else:
                files[file.path] = None
        return sorted(files)


def _read_entry(entry: str) -> PendingFile:
    """Read an entry for an untracked file, a changed one, or one with a conflict."""
    if entry.startswith("? "):
        return PendingFile(entry.removeprefix("? "), "", is_removed=False)
    if entry.startswith("1 "):
        *_, old_mode, _, mode, old_blob, _, path = entry.split(" ", 8)
    else:
        *_, old_mode, _, mode, _, old_blob, _, path = entry.split(" ", 10)
    if old_mode == _NO_FILE:
        old_blob = ""
    return PendingFile(path, old_blob, is_removed=mode == _NO_FILE)
