"""What a rule's patterns match in past commits."""

from collections.abc import Iterable
from typing import NamedTuple

from akinator.model.patterns import Forbidden, Violation
from akinator.patterns.additions import FileHits, added
from akinator.patterns.coverage import PatternRules
from akinator.patterns.search import PatternHit, hits, is_too_large
from akinator.store.blobs import ChangedFile, CommitFiles, read_blobs
from akinator.store.context import Context


class _FileVersion(NamedTuple):
    path: str
    blob: str


class HistorySearch:
    """The hits in every version of a file that some commits wrote or replaced.

    Each version is searched once. Reading them all is three times as quick as asking git for the
    commits' patches, and a `code` pattern needs whole files anyway.
    """

    def __init__(self, ctx: Context, rules: PatternRules, commits: Iterable[CommitFiles]) -> None:
        files = [file for commit in commits for file in commit.files]
        applying = {path: rules.over(path) for path in {file.path for file in files}}
        versions = list(
            dict.fromkeys(
                _FileVersion(file.path, blob)
                for file in files
                for blob in (file.after, file.before)
                if blob and applying[file.path]
            )
        )
        self._hits: dict[_FileVersion, list[PatternHit]] = {}
        self._unread: set[_FileVersion] = set()
        contents = read_blobs(ctx, [version.blob for version in versions])
        for version, content in zip(versions, contents, strict=True):
            over = applying[version.path]
            if content is None or is_too_large(over, version.path, content):
                self._unread.add(version)
            elif found := hits(over, version.path, content):
                self._hits[version] = found

    @property
    def matched(self) -> set[Forbidden]:
        """The patterns that matched anywhere."""
        return {hit.violation.pattern for found in self._hits.values() for hit in found}

    def added_by(self, commit: CommitFiles) -> list[Violation]:
        """Return the violations that a commit added, as far as its files could be read."""
        if not self.after(commit):
            return []
        return added(
            FileHits(self._in(file.path, file.before), self._in(file.path, file.after), ())
            for file in commit.files
            if self._was_read(file)
        )

    def before(self, commit: CommitFiles) -> list[Violation]:
        """Return the violations in the files that a commit changed, as it found them."""
        return [hit.violation for file in commit.files for hit in self._in(file.path, file.before)]

    def after(self, commit: CommitFiles) -> list[Violation]:
        """Return the violations in the files that a commit changed, as it left them."""
        return [hit.violation for file in commit.files for hit in self._in(file.path, file.after)]

    def is_partial(self, commit: CommitFiles) -> bool:
        """Return whether a file of a commit could not be read, or was too large to parse."""
        return bool(self._unread) and not all(map(self._was_read, commit.files))

    def _in(self, path: str, blob: str) -> list[PatternHit]:
        return self._hits.get(_FileVersion(path, blob), [])

    def _was_read(self, file: ChangedFile) -> bool:
        sides = (_FileVersion(file.path, file.before), _FileVersion(file.path, file.after))
        return self._unread.isdisjoint(sides)
