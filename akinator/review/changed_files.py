"""The changed files that each scope takes in, in time that grows with files plus scopes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from akinator.formats.scope import globs
from akinator.formats.scope.filelist import FileList
from akinator.formats.scope.patterns import Pattern

FILES_NAMED = 3


class Reach(NamedTuple):
    """The first few of the `total` changed files in a scope."""

    files: list[str]
    total: int


class ChangedFiles:
    """Sorted paths, of which a set is held as a number with one bit for each path.

    Many scopes share a wide glob such as `src/**`. It is matched once, and joining its 20,000
    files to a scope's others then takes a microsecond, where a set takes a millisecond.
    """

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = sorted(paths)
        self._positions = {path: position for position, path in enumerate(self._paths)}
        self._listing = FileList(self._paths)
        self._matched: dict[Pattern, int] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._positions

    def in_scope(self, scope: Sequence[str]) -> Reach:
        """Return the files that a scope takes in. An empty scope takes in all."""
        bits = 0
        for glob in scope or ("**",):
            for pattern in globs.patterns(glob):
                bits |= self._matching(pattern)
        total = bits.bit_count()
        files = []
        for _ in range(min(total, FILES_NAMED)):
            lowest_bit = bits & -bits
            files.append(self._paths[lowest_bit.bit_length() - 1])
            bits ^= lowest_bit
        return Reach(files, total)

    def _matching(self, pattern: Pattern) -> int:
        if pattern not in self._matched:
            paths = set(self._listing.matching(pattern))
            self._matched[pattern] = sum(1 << self._positions[path] for path in paths)
        return self._matched[pattern]
