"""Whether a pattern matches any of many files, without trying each pattern on each file."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from akinator.formats.scope.patterns import Pattern, plain_runs

_FEW_FILES = 64
_SCANS_PER_INDEX = 8  # building the indexes costs about as much as this many passes over the files


class FileList:
    """Sorted paths, with indexes that are built only once plain scanning has cost as much as they would."""

    def __init__(self, files: Sequence[str]) -> None:
        self._files = files
        self._scanned = 0

    def has_match(self, pattern: Pattern) -> bool:
        if pattern.bare:
            return bool(_starting(self._files, pattern.head + "/")) or self._holds(pattern.head)
        span = _starting(self._files, pattern.head)
        if span and pattern.matches(self._files[span[0]]):
            return True
        if len(span) > _FEW_FILES and self._scanned > _SCANS_PER_INDEX * len(self._files):
            return any(map(pattern.matches, self._candidates(pattern, span)))
        self._scanned += len(span)
        return any(pattern.matches(self._files[at]) for at in span)

    def matching(self, pattern: Pattern) -> Iterator[str]:
        return filter(
            pattern.matches, (self._files[at] for at in _starting(self._files, pattern.head))
        )

    def _holds(self, path: str) -> bool:
        at = bisect_left(self._files, path)
        return at < len(self._files) and self._files[at] == path

    def _candidates(self, pattern: Pattern, span: range) -> Iterable[str]:
        """The shortest list of files that an index offers: by start, by end, or by a name along the way."""
        ending = _starting(self._backwards, pattern.tail[::-1])
        names = [
            name for name in pattern.glob.split("/") if not any(mark in name for mark in "*?[")
        ]
        options: list[tuple[int, Iterable[str]]] = [
            (len(span), (self._files[at] for at in span)),
            (len(ending), (self._backwards[at][::-1] for at in ending)),
            *((len(held), held) for held in (self._by_name.get(name, []) for name in names)),
        ]
        count, files = min(options, key=lambda option: option[0])
        pieces = [
            piece
            for run in plain_runs(pattern.glob)
            for piece in run.split("/")
            if piece not in names
        ]
        piece = max(pieces, key=len, default="")
        return (
            self._containing(piece)
            if count > _FEW_FILES and len(piece) > len(pattern.tail)
            else files
        )

    def _containing(self, piece: str) -> Iterator[str]:
        text, end = self._names, 0
        while (at := text.find(piece, end)) >= 0:
            end = text.index("/", at)
            yield from self._by_name[text[text.rfind("/", 0, at) + 1 : end]]

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(path[::-1] for path in self._files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._files:
            for name in path.split("/"):
                index[name].append(path)
        return index

    @cached_property
    def _names(self) -> str:
        return "/".join(self._by_name) + "/"


def _starting(texts: Sequence[str], start: str) -> range:
    first = bisect_left(texts, start)
    return range(first, bisect_left(texts, start + "\U0010ffff", first))
