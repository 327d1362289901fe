"""Which files have changed since a moment, whether by an editing tool or by a shell command.

A commit changes no file, so an agent may test, commit and stop.
"""

import os
from collections.abc import Iterable
from functools import cached_property

from akinator.agents.watch_state import TreeMark
from akinator.store import disk
from akinator.store.context import Context
from akinator.store.git import split_names

_STATUS = ("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-uall")
_COMMIT_HEADER = "# branch.oid "
_NO_COMMIT = "(initial)"
# How many fields come before the path in each kind of line: changed, unmerged and untracked.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class TreeNow:
    """The work tree as it is in this call of the hook. Git is asked at most once for it."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    def mark(self) -> TreeMark:
        """Return a mark of this moment. Without git, it will know only of reported edits."""
        return TreeMark(self._mark.commit, self._mark.stamps)

    def changed_since(self, then: TreeMark) -> list[str]:
        """Return the files that have changed since a mark, sorted."""
        changed = {path for path, stamp in then.stamps.items() if self._stamp(path) != stamp}
        differing = {*self._mark.stamps, *self._committed_since(then.commit)}
        changed.update(differing - then.stamps.keys())
        return sorted(changed.union(then.edited))

    def work_among(self, paths: Iterable[str]) -> list[str]:
        """Return the paths that are not the ledger's records, which no check is about."""
        records = tuple(f"{folder}/" for folder in self._ctx.config.folders.all())
        return [
            path
            for path in paths
            if not (path.startswith(records) and path.endswith((".md", ".jsonl")))
        ]

    @cached_property
    def _mark(self) -> TreeMark:
        commit = ""
        paths = []
        location = self._ctx.location
        for line in split_names(self._ctx.git.run(*_STATUS, "-z", "--", ".") or b""):
            if line.startswith(_COMMIT_HEADER):
                commit = line.removeprefix(_COMMIT_HEADER).replace(_NO_COMMIT, "")
            elif location.top and line[0] in _FIELDS_BEFORE_PATH:
                from_top = line.split(" ", _FIELDS_BEFORE_PATH[line[0]])[-1]
                paths.append(_storable(os.path.relpath(location.top / from_top, location.root)))
        return TreeMark(commit, {path: self._stamp(path) for path in self.work_among(paths)})

    def _committed_since(self, commit: str) -> list[str]:
        now = self._mark.commit
        if not now or now == commit:
            return []
        if not commit:
            listed = self._ctx.git.run("ls-files", "-z")
        else:
            listed = self._ctx.git.run(
                "diff-tree", "-r", "-z", "--name-only", "--relative", commit, now, "--"
            )
        return self.work_among(map(_storable, split_names(listed or b"")))

    def _stamp(self, path: str) -> str:
        stamp = disk.stamp(f"{self._ctx.root}/{path}")
        return f"{stamp.size} {stamp.modified}" if stamp else ""


def _storable(path: str) -> str:
    """Return a path with forward slashes, and with `?` for any byte that JSON cannot hold."""
    return path.replace(os.sep, "/").encode(errors="replace").decode()
