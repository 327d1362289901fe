"""Look for many names in many files."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from akinator.stale.symbols import code

if TYPE_CHECKING:
    import re2  # type: ignore[import-untyped]

# Most names are found in the first files. After that nearly every file has none of the rest, which
# one regex, the sieve, shows in a third of the time that it takes to split the files into words.
_BYTES_WORTH_A_SIEVE = 4 * 1024 * 1024
_BYTES_SIEVED_AT_ONCE = 128 * 1024
# For more names than this, RE2 would need more memory to be quick.
_MOST_IN_A_SIEVE = 2000
_SIEVE_MEMORY_BYTES = 64 * 1024 * 1024


class _Batch(NamedTuple):
    paths: list[str]
    contents: list[bytes]


class NameSearch:
    """Crosses names off as they are found, and notes the first file that has each.

    :param counts: Says whether a file's content has a name in the way that is looked for.
    """

    def __init__(self, names: set[bytes], counts: Callable[[bytes, bytes], bool]) -> None:
        self.wanted = set(names)
        self.found_in: dict[bytes, str] = {}
        self._counts = counts
        self._sieve: re2._Regexp | None = None
        self._names_in_sieve = _MOST_IN_A_SIEVE
        self._bytes_let_through = 0

    def read(self, paths: Iterable[str], contents: Iterable[bytes]) -> None:
        """Read files until no name is wanted."""
        if not self.wanted:
            return
        for batch in _batches(paths, contents):
            self._read_batch(batch)
            if not self.wanted:
                return

    def _read_batch(self, batch: _Batch) -> None:
        if not self._may_have_a_name(b"\n".join(batch.contents)):
            return
        for path, content in zip(batch.paths, batch.contents, strict=True):
            self._bytes_let_through += len(content)
            if self._bytes_let_through > _BYTES_WORTH_A_SIEVE:
                self._narrow_sieve()
            if self._may_have_a_name(content):
                self._read_file(path, content)

    def _read_file(self, path: str, content: bytes) -> None:
        for name in code.names_in(content, self.wanted):
            if self._counts(content, name):
                self.found_in[name] = path
                self.wanted.remove(name)

    def _may_have_a_name(self, content: bytes) -> bool:
        return self._sieve is None or self._sieve.search(content) is not None

    def _narrow_sieve(self) -> None:
        """Make a sieve of the names that are still wanted, if they are fewer now."""
        if not 0 < len(self.wanted) < self._names_in_sieve:
            return
        import re2

        options = re2.Options()
        # Code need not be UTF-8.
        options.encoding = re2.Options.Encoding.LATIN1
        options.max_mem = _SIEVE_MEMORY_BYTES
        options.log_errors = False
        names = b"|".join(map(re2.escape, sorted(self.wanted)))
        self._sieve = re2.compile(rb"\b(?:%s)\b" % names, options)
        self._names_in_sieve = len(self.wanted)
        self._bytes_let_through = 0


def _batches(paths: Iterable[str], contents: Iterable[bytes]) -> Iterator[_Batch]:
    """Yield the files in groups, since a call to RE2 costs as much as its search of 1 KB."""
    batch = _Batch([], [])
    size = 0
    for path, content in zip(paths, contents, strict=True):
        batch.paths.append(path)
        batch.contents.append(content)
        size += len(content)
        if size >= _BYTES_SIEVED_AT_ONCE:
            yield batch
            batch = _Batch([], [])
            size = 0
    yield batch
