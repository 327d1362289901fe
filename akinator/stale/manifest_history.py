"""Which change to a manifest made a statement untrue."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from akinator.model.findings import Commit
from akinator.stale.history import COMMIT_FORMAT, UNCOMMITTED, read_commit
from akinator.stale.manifests import Manifests
from akinator.stale.repository import Repository

# Bots change some manifests daily, and every version that is listed has to be read.
_MOST_COMMITS = 1000
_RAW_LOG = ("log", "--no-show-signature", "--no-follow", "--no-renames", "--relative", "--raw")


class _Revision(NamedTuple):
    """What one commit did to one file. A text is empty where the file was not there."""

    commit: Commit
    path: str
    before: str
    after: str


class Breakage(NamedTuple):
    """The change that made a statement untrue, with the manifests on either side of it."""

    commit: Commit
    path: str
    before: Manifests
    after: Manifests


class ManifestHistory:
    """The earlier versions of manifests, each fetched once."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._history = repository.history
        self._revisions: dict[tuple[str, ...], list[_Revision]] = {}

    def removed(self, names: Collection[str]) -> list[str]:
        """Return the files of these names that the repository once had."""
        return [
            path
            for path in self._history.removed
            if posixpath.basename(path) in names and not self._repository.has(path)
        ]

    def breakage(
        self, paths: Sequence[str], holds: Callable[[Manifests, str], bool], word: str = ""
    ) -> Breakage | None:
        """Return the latest change to one of these files before which a statement held.

        :param holds: Says whether the statement is true of the file at a path.
        :param word: A text without which it cannot be true, which spares parsing most versions.
        """
        key = tuple(sorted(set(paths)))
        if key not in self._revisions:
            self._revisions[key] = [*self._pending(key), *self._committed(key)] if key else []
        for revision in self._revisions[key]:
            if not revision.before or word.lower() not in revision.before.lower():
                continue
            before = Manifests(self._repository, {revision.path: revision.before})
            after = Manifests(self._repository, {revision.path: revision.after})
            if holds(before, revision.path) and not holds(after, revision.path):
                return Breakage(revision.commit, revision.path, before, after)
        return None

    def was_written_by(self, commit: Commit, file: str, text: str) -> bool:
        """Return whether a file already held a text before a commit was made."""
        parent = "HEAD" if commit == UNCOMMITTED else f"{commit.id}^"
        return any(text in content for content in self._history.contents([f"{parent}:./{file}"]))

    def _pending(self, paths: Sequence[str]) -> Iterator[_Revision]:
        today = Manifests(self._repository)
        at_head = self._history.contents([f"HEAD:./{path}" for path in paths])
        for path, before in zip(paths, at_head, strict=False):
            yield _Revision(UNCOMMITTED, path, before, today.text(path))

    def _committed(self, paths: Sequence[str]) -> Iterator[_Revision]:
        literal = [f":(literal){path}" for path in paths]
        options = ("-z", "--no-abbrev", f"-{_MOST_COMMITS}", COMMIT_FORMAT)
        by_id = []
        for record in self._history.ask(*_RAW_LOG, *options, "--", *literal).split("\x1e")[1:]:
            header, _, changes = record.partition("\0")
            # ":MODE MODE OLD NEW STATUS" and a path take turns.
            fields = changes.split("\0")
            for about, path in zip(fields[::2], fields[1::2], strict=False):
                _, _, old, new, _ = about.split()
                by_id.append(_Revision(read_commit(header), path, old, new))
        ids = list({blob for revision in by_id for blob in (revision.before, revision.after)})
        texts = dict(zip(ids, self._history.contents(ids), strict=False))
        for revision in by_id:
            yield revision._replace(
                before=texts.get(revision.before, ""), after=texts.get(revision.after, "")
            )
