"""Telling from the times of its folders that a log of many files need not be listed again."""

import posixpath
from typing import Self

import msgspec

from akinator.store.listing import Lister

_MANY_FILES = 1000
# A folder that changed more recently than this could change again and keep its time.
_SETTLED_NS = 100_000_000


class LogGlance(msgspec.Struct, frozen=True):
    """The log's folders, and their times when its files were last listed."""

    folders: list[str]
    marks: list[int]

    @classmethod
    def take(cls, lister: Lister, files: list[str], listed_at: int) -> Self | None:
        """Return the times, or None if the files are few or a folder has only just changed."""
        if len(files) < _MANY_FILES:
            return None
        folders = list(set(map(posixpath.dirname, files)))
        marks = lister.log_marks(folders)
        if max(marks) >= listed_at - _SETTLED_NS:
            return None
        return cls(folders, marks)

    def still_holds(self, lister: Lister) -> bool:
        """Return whether neither git nor akinator has touched the folders since."""
        return self.marks == lister.log_marks(self.folders)
