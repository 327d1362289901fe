"""Which change to a manifest made a statement untrue."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from akinator.model.findings import Commit
from akinator.stale.history import COMMIT_FORMAT, PATCH_LOG, UNCOMMITTED, read_commit
from akinator.stale.manifests import Manifests
from akinator.stale.repository import Repository

# Bots change some manifests daily, and each version that is tried has to be parsed twice.
_MOST_COMMITS = 1000
_MOST_TRIED = 200
_TRIED_AT_ONCE = 10

_FILE_HEADER = r'(?m)^index (\w+)\.\.(\w+).*\n--- "?(.*?)"?\t?$'


class _Revision(NamedTuple):
    """What one commit did to one file: the ids of both contents, and the lines that it removed."""

    commit: Commit
    path: str
    old_blob: str
    new_blob: str
    removed_in_lower_case: str


class Breakage(NamedTuple):
    """A change to a manifest, with the manifests on either side of it."""

    commit: Commit
    path: str
    before: Manifests
    after: Manifests


class ManifestHistory:
    """The changes to manifests, of which each list and each version is fetched once."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._history = repository.history
        self._revisions: dict[frozenset[str], list[_Revision]] = {}
        self._versions: dict[tuple[str, str], Manifests] = {}  # by path and blob

    def removed(self, names: Collection[str]) -> list[str]:
        """Return the files of these names that the repository once had."""
        return [
            path
            for path in self._history.removed
            if posixpath.basename(path) in names and not self._repository.has(path)
        ]

    def breakage(
        self, paths: Sequence[str], holds: Callable[[Manifests, str], bool], word: str
    ) -> Breakage | None:
        """Return the latest change to one of these files before which a statement held.

        :param holds: Says whether the statement is true of the file at a path.
        :param word: A word that the change must have removed. Parsing every version of a long
            Makefile instead took 20 seconds.
        """
        if not paths:
            return None
        for change in chain(self._pending(paths), self._committed(paths, word)):
            broke_it = holds(change.before, change.path) and not holds(change.after, change.path)
            if broke_it and not self._was_discarded(change.commit, paths):
                return change
        return None

    def _was_discarded(self, commit: Commit, paths: Sequence[str]) -> bool:
        return commit != UNCOMMITTED and self._history.was_discarded(commit, paths)

    def was_written_by(self, commit: Commit, file: str, text: str) -> bool:
        """Return whether a file already held a text before a commit was made."""
        parent = "HEAD" if commit == UNCOMMITTED else f"{commit.id}^"
        return any(text in content for content in self._history.contents([f"{parent}:./{file}"]))

    def _pending(self, paths: Sequence[str]) -> Iterator[Breakage]:
        """Yield the work tree's changes to these files."""
        changed = [path for path in paths if path in self._history.pending_paths]
        at_head = self._history.contents([f"HEAD:./{path}" for path in changed])
        for path, before in zip(changed, at_head, strict=False):
            earlier = Manifests(self._repository, {path: before})
            yield Breakage(UNCOMMITTED, path, earlier, Manifests(self._repository))

    def _committed(self, paths: Sequence[str], word: str) -> Iterator[Breakage]:
        """Yield the commits that removed a line with a word from these files, latest first."""
        key = frozenset(paths)
        if key not in self._revisions:
            self._revisions[key] = list(self._read_log(paths))
        # A number may be joined to a name, as in `net9.0`.
        edge = r"\d" if word[:1].isdigit() else r"[\w-]"
        whole_word = re.compile(rf"(?<!{edge}){re.escape(word.lower())}(?!{edge})")
        likely = [
            revision
            for revision in self._revisions[key]
            if word.lower() in revision.removed_in_lower_case
            and whole_word.search(revision.removed_in_lower_case)
        ]
        remaining = iter(likely[:_MOST_TRIED])
        while batch := list(islice(remaining, _TRIED_AT_ONCE)):
            self._fetch(batch)
            for commit, path, old_blob, new_blob, _ in batch:
                before = self._versions[path, old_blob]
                yield Breakage(commit, path, before, self._versions[path, new_blob])

    def _fetch(self, revisions: list[_Revision]) -> None:
        """Read both sides of each revision, unless another statement has needed them already."""
        sides = {(each.path, blob) for each in revisions for blob in (each.old_blob, each.new_blob)}
        unread = [side for side in sides if side not in self._versions]
        texts = self._history.contents([blob for _, blob in unread])
        for (path, blob), text in zip(unread, texts, strict=True):
            self._versions[path, blob] = Manifests(self._repository, {path: text})

    def _read_log(self, paths: Sequence[str]) -> Iterator[_Revision]:
        log = self._history.log_of((*PATCH_LOG, f"-{_MOST_COMMITS}", COMMIT_FORMAT), paths)
        for record in log.split("\x1e")[1:]:
            header, *patches = record.split("\ndiff --git ")
            for patch in patches:
                file = re.search(_FILE_HEADER, patch)
                if file is None or file[3] not in paths:
                    continue
                old_blob, new_blob, path = file.groups()
                removed = "\n".join(re.findall(r"\n-(.*)", patch[file.end() :]))
                yield _Revision(read_commit(header), path, old_blob, new_blob, removed.lower())
