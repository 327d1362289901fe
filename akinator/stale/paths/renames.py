"""What took the place of a removed file or folder."""

import posixpath
from collections import Counter

from akinator.stale.history import UNCOMMITTED
from akinator.stale.paths.lookup import PathLookup
from akinator.stale.repository import Repository

_MOST_MOVES = 5
_RENAMES = ("-M", "-r", "-z", "--relative", "--name-status", "--diff-filter=R")
# Git prints a status, the old path and the new one.
_FIELDS = 3


class Renames:
    """Follows a path through the renames that git detects."""

    def __init__(self, repository: Repository, lookup: PathLookup) -> None:
        self._history = repository.history
        self._lookup = lookup
        self._by_commit: dict[str, dict[str, str]] = {}

    def successor(self, path: str) -> str:
        """Return where a removed path is today, or "" if it was not moved."""
        for _ in range(_MOST_MOVES):
            if path in self._lookup.removals:
                path = self._moved_to(path)
        if path in self._lookup.present:
            return path
        return ""

    def _moved_to(self, path: str) -> str:
        commit = self._lookup.removals[path].commit
        if commit.id not in self._by_commit:
            self._by_commit[commit.id] = self._renames(commit.id)
        renames = self._by_commit[commit.id]
        if path in self._history.removed:
            return renames.get(path, "")
        held = [
            file
            for file, removal in self._history.removed.items()
            if removal.commit == commit and file.startswith(f"{path}/")
        ]
        return _new_folder(path, held, renames)

    def _renames(self, commit_id: str) -> dict[str, str]:
        if commit_id == UNCOMMITTED.id:
            staged = self._history.ask("diff-index", "HEAD", *_RENAMES, "--")
            return self._unstaged_moves() | _new_names(staged)
        compare = ("diff-tree", "--no-commit-id", commit_id)
        return _new_names(self._history.ask_once(*compare, *_RENAMES, "--"))

    def _unstaged_moves(self) -> dict[str, str]:
        """Return the moves that git has not been told of, by the untracked file's content."""
        ask = self._history.ask_of_work_tree
        untracked = ask("ls-files", "-z", "--others", "--exclude-standard")
        old_by_blob = {
            removal.blob: file
            for file, removal in self._history.removed.items()
            if removal.commit == UNCOMMITTED
        }
        names = set(map(posixpath.basename, old_by_blob.values()))
        files = [file for file in untracked.split("\0") if posixpath.basename(file) in names]
        # Git would give up at a broken link.
        files = list(filter(self._history.is_there, files))
        blobs = ask("hash-object", "--", *files).split()
        return {
            old_by_blob[blob]: file
            for file, blob in zip(files, blobs, strict=False)
            if blob in old_by_blob
        }


def _new_names(listed: str) -> dict[str, str]:
    """Return the new path of each file that git lists as renamed."""
    fields = listed.split("\0")
    return dict(zip(fields[1::_FIELDS], fields[2::_FIELDS], strict=False))


def _new_folder(folder: str, held: list[str], renames: dict[str, str]) -> str:
    """Return the folder to which most of a folder's files went under their own names."""
    votes: Counter[str] = Counter()
    for file in held:
        inner = file.removeprefix(folder)
        if renames.get(file, "").endswith(inner):
            votes[renames[file].removesuffix(inner)] += 1
    for new_folder, count in votes.most_common(1):
        if count > len(held) / 2:
            return new_folder
    return ""


def as_written(name: str, old: str, new: str, page_folder: str) -> str:
    """Return the new path from the folder in which the name for the old one starts."""
    plain = name.removeprefix("./").strip("/")
    if plain.startswith("../") and posixpath.normpath(posixpath.join(page_folder, plain)) == old:
        return name.replace(plain, posixpath.relpath(new, page_folder or "."))
    if not f"/{old}".endswith(f"/{plain}"):
        return new
    start = old.removesuffix(plain)
    if new.startswith(start):
        return name.replace(plain, new.removeprefix(start))
    return new
