"""What a rule's patterns match in past commits."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from akinator.model.patterns import Forbidden, Violation
from akinator.patterns.additions import FileHits, added
from akinator.patterns.coverage import PatternRules
from akinator.patterns.search import PatternHit, could_match_in, gist, hits, is_too_large
from akinator.store.blobs import ChangedFile, CommitFiles, read_blobs
from akinator.store.context import Context


class _FileVersion(NamedTuple):
    path: str
    blob: str


class HistorySearch:
    """The hits in the files that some commits changed.

    Every version of a file is read once, for its gist. That takes a third of the time that git
    needs for the commits' patches. Only where a change alters the gist are its two sides searched,
    which spares most of the parsing.

    :param whole: Commits whose files are searched in any case, for `before` and `after`.
    """

    def __init__(
        self,
        ctx: Context,
        rules: PatternRules,
        commits: Sequence[CommitFiles] = (),
        whole: Sequence[CommitFiles] = (),
    ) -> None:
        self._ctx = ctx
        self._unread: set[_FileVersion] = set()
        files = [file for commit in commits for file in commit.files]
        whole_files = [file for commit in whole for file in commit.files]
        paths = {file.path for file in (*files, *whole_files)}
        self._applying = {
            path: [rule for rule in rules.over(path) if could_match_in(rule, path)]
            for path in paths
        }

        self._gists = {
            version: gist(self._applying[version.path], version.path, content)
            for version, content in self._read(files)
        }
        self._hits = {
            version: hits(self._applying[version.path], version.path, content)
            for version, content in self._read([*filter(self._may_matter, files), *whole_files])
        }

    @property
    def matched(self) -> set[Forbidden]:
        """The patterns that matched anywhere."""
        return {hit.violation.pattern for found in self._hits.values() for hit in found}

    def added_by(self, commit: CommitFiles) -> list[Violation]:
        """Return the violations that a commit added, as far as its files could be read."""
        return added(
            FileHits(self._in(file.path, file.before), self._in(file.path, file.after), ())
            for file in commit.files
            if self._may_matter(file) and self._was_read(file)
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

    def unread_paths(self) -> list[str]:
        """Return the files of which some version could not be read, or was too large to parse."""
        return sorted({version.path for version in self._unread})

    def _read(self, files: Iterable[ChangedFile]) -> Iterator[tuple[_FileVersion, bytes]]:
        """Yield each version of these files to which a rule applies, once, with its content."""
        sides = (side for file in files if self._applying[file.path] for side in _sides(file))
        versions = [version for version in dict.fromkeys(sides) if version.blob]
        # Git stores a version as a change to a later one, which it then still has at hand.
        versions.sort(key=attrgetter("path"))
        contents = read_blobs(self._ctx, [version.blob for version in versions])
        for version, content in zip(versions, contents, strict=True):
            if content is None or is_too_large(self._applying[version.path], version.path, content):
                self._unread.add(version)
            else:
                yield version, content

    def _may_matter(self, file: ChangedFile) -> bool:
        before, after = _sides(file)
        return self._gists.get(before) != self._gists.get(after)

    def _in(self, path: str, blob: str) -> list[PatternHit]:
        return self._hits.get(_FileVersion(path, blob), [])

    def _was_read(self, file: ChangedFile) -> bool:
        return self._unread.isdisjoint(_sides(file))


def _sides(file: ChangedFile) -> tuple[_FileVersion, _FileVersion]:
    return _FileVersion(file.path, file.before), _FileVersion(file.path, file.after)
