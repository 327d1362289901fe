"""Whether a pattern matches any of many files, without trying each pattern on each file."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from akinator.formats.scope.patterns import Pattern, plain_runs

# So many files are tried one by one, without looking for a shorter list.
_FEW_FILES = 64
# Building the indexes costs about as much as this many passes over the files.
_SCANS_PER_INDEX = 8
_LAST_CHARACTER = "\U0010ffff"
_WILDCARD_MARKS = frozenset("*?[")


class _Shortlist(NamedTuple):
    """Files among which every match lies. They are counted beforehand, and listed on demand."""

    size: int
    files: Iterable[str]


class FileList:
    """Sorted paths, with indexes that are built once scanning has cost as much as they would."""

    def __init__(self, files: Sequence[str]) -> None:
        self._files = files
        self._scanned = 0

    def has_match(self, pattern: Pattern) -> bool:
        """Return whether any file matches."""
        if pattern.bare:
            return self._has_folder(pattern.head) or self._has_file(pattern.head)
        positions = _starting_with(self._files, pattern.head)
        if not positions:
            return False
        # For `src/**` the first file settles it, which must not count as a scan of them all.
        if pattern.matches(self._files[positions[0]]):
            return True
        return any(map(pattern.matches, self._to_try(pattern, positions)))

    def matching(self, pattern: Pattern) -> Iterator[str]:
        """Return the files that match, in any order. One may come twice."""
        positions = _starting_with(self._files, pattern.head)
        return filter(pattern.matches, self._to_try(pattern, positions))

    def _to_try(self, pattern: Pattern, with_head: range) -> Iterable[str]:
        """Return the files with a pattern's head, or fewer once the indexes are worth building."""
        indexes_pay = self._scanned > _SCANS_PER_INDEX * len(self._files)
        if indexes_pay and len(with_head) > _FEW_FILES:
            return self._candidates(pattern, with_head)
        self._scanned += len(with_head)
        return self._at(with_head)

    def _at(self, positions: range) -> Iterator[str]:
        return (self._files[position] for position in positions)

    def _has_folder(self, path: str) -> bool:
        return bool(_starting_with(self._files, path + "/"))

    def _has_file(self, path: str) -> bool:
        position = bisect_left(self._files, path)
        return position < len(self._files) and self._files[position] == path

    def _candidates(self, pattern: Pattern, with_head: range) -> Iterable[str]:
        """Return the fewest files that an index offers: by start, by end, or by a name between."""
        whole_names = _plain_names(pattern.glob)
        shortlists = [
            _Shortlist(len(with_head), self._at(with_head)),
            self._ending_with(pattern.tail),
            *map(self._with_name, whole_names),
        ]
        shortest = min(shortlists, key=lambda shortlist: shortlist.size)
        # A glob like `**/*cache*` has no useful end and no whole name, only a part of one.
        part = _longest_part_of_name(pattern.glob, whole_names)
        if shortest.size > _FEW_FILES and len(part) > len(pattern.tail):
            return self._with_part_of_name(part)
        return shortest.files

    def _ending_with(self, tail: str) -> _Shortlist:
        positions = _starting_with(self._backwards, tail[::-1])
        files = (self._backwards[position][::-1] for position in positions)
        return _Shortlist(len(positions), files)

    def _with_name(self, name: str) -> _Shortlist:
        files = self._by_name.get(name, [])
        return _Shortlist(len(files), files)

    def _with_part_of_name(self, part: str) -> Iterator[str]:
        """Yield the files that have this text in the name of a folder, or in their own."""
        names = self._joined_names
        found = names.find(part)
        while found >= 0:
            name_start = names.rfind("/", 0, found) + 1
            name_end = names.index("/", found)
            yield from self._by_name[names[name_start:name_end]]
            found = names.find(part, name_end)

    @cached_property
    def _backwards(self) -> list[str]:
        """Each path spelled backwards, sorted, so that paths which end alike lie together."""
        return sorted(path[::-1] for path in self._files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """The paths that hold each name of a folder or file."""
        index = defaultdict(list)
        for path in self._files:
            for name in path.split("/"):
                index[name].append(path)
        return index

    @cached_property
    def _joined_names(self) -> str:
        """Every name with a slash after it, so that one `find` searches them all."""
        return "/".join(self._by_name) + "/"


def _starting_with(sorted_texts: Sequence[str], start: str) -> range:
    """Return the positions of the texts that start so."""
    first = bisect_left(sorted_texts, start)
    return range(first, bisect_left(sorted_texts, start + _LAST_CHARACTER, first))


def _plain_names(glob: str) -> list[str]:
    return [name for name in glob.split("/") if _WILDCARD_MARKS.isdisjoint(name)]


def _longest_part_of_name(glob: str, whole_names: list[str]) -> str:
    """Return the longest plain text that shares a name with a wildcard."""
    pieces = "/".join(plain_runs(glob)).split("/")
    parts = [piece for piece in pieces if piece not in whole_names]
    return max(parts, key=len, default="")
