"""The folder where a change keeps its drafts and its journal, out of the sight of `git add`."""

import errno
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from akinator.model.ids import derived_name
from akinator.store import disk
from akinator.store.location import Location

_IGNORE = ".gitignore"


class Workspace:
    """Only the holder of the clone's lock uses it, so its names need not be unique.

    It lies in the state folder if it can. Otherwise it is a folder in the tree that makes git
    ignore itself, and that exists only while a change lands.
    """

    def __init__(self, location: Location, is_state_writable: bool) -> None:
        self.location = location
        self.is_state_writable = is_state_writable
        self._folder: Path | None = None

    def open(self) -> Path:
        """Return the folder, which is made on first use."""
        if self._folder is None:
            self._folder = self._make_folder()
        return self._folder

    def _make_folder(self) -> Path:
        location = self.location
        if self.is_state_writable:
            location.state_workspace.mkdir(parents=True, exist_ok=True)
            # A draft becomes its file by a rename, which cannot cross from one disk to another.
            if location.state_workspace.stat().st_dev == location.root.stat().st_dev:
                return location.state_workspace
        # A link of that name, which a repository could have planted, is an error.
        location.tree_workspace.mkdir(exist_ok=not location.tree_workspace.is_symlink())
        disk.create(location.tree_workspace / _IGNORE, b"*\n")
        return location.tree_workspace

    def draft_for(self, folder: Path, number: int = 0) -> Path:
        """Return where a file of this folder is written before it takes its place.

        :param number: How many of the folder's drafts are waiting already.
        """
        return self.open() / f"draft-{derived_name(str(folder))}-{number}"

    def store(self, path: Path, content: bytes | None) -> None:
        """Replace a file as one step, or with None remove it."""
        if content is None:
            path.unlink(missing_ok=True)
            return
        try:
            disk.replace(path, content, draft=self.draft_for(path.parent))
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            # The file's folder is a mount of its own, so only a draft beside it can be renamed.
            disk.replace(path, content)

    def store_each(self, files: dict[Path, bytes | None]) -> None:
        """Store files in their order. Only a power cut may keep a later one and lose an earlier.

        Writing all before flushing any, and each folder once, takes a third of the time.
        """
        drafts = {}
        waiting: Counter[Path] = Counter()
        for path, content in files.items():
            if content is not None:
                drafts[path] = self.draft_for(path.parent, waiting[path.parent])
                waiting[path.parent] += 1
                disk.create(drafts[path], content, durable=False)
        for draft in drafts.values():
            disk.flush_file(draft)
        for path, content in files.items():
            if content is None or not _was_renamed(drafts[path], path):
                self.store(path, content)
        for folder in waiting:
            disk.flush_folder(folder)

    def existing_folders(self) -> list[Path]:
        """Return the folders in which this or an earlier change may have left something."""
        folders = (self.location.state_workspace, self.location.tree_workspace)
        return [folder for folder in folders if folder.is_dir() and not folder.is_symlink()]

    def clear(self) -> None:
        """Remove the drafts, and the folder in the tree unless a journal still needs it."""
        for folder in self.existing_folders():
            # What cannot be removed now does no harm, and the next change tries again.
            with suppress(OSError):
                for draft in folder.glob("draft-*"):
                    draft.unlink()
                if folder == self.location.tree_workspace and set(os.listdir(folder)) <= {_IGNORE}:
                    (folder / _IGNORE).unlink(missing_ok=True)
                    folder.rmdir()
        self._folder = None


def _was_renamed(draft: Path, path: Path) -> bool:
    """Put a draft in its place, unless the folder has yet to be made or is a mount of its own."""
    try:
        disk.put_in_place(draft, path)
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.EXDEV):
            raise
        return False
    return True
