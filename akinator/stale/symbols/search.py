"""Look for many names in many files."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from akinator.stale.symbols import code

if TYPE_CHECKING:
    import re2  # type: ignore[import-untyped]

# Most names are found in the first files. After that nearly every file has none of the rest, which
# one regex shows in under half the time that it takes to split the file into words.
_FILES_BETWEEN_SIEVES = 1000
# For more names than this, RE2 would need more memory to be quick.
_MOST_IN_A_SIEVE = 2000
_SIEVE_BYTES = 64 * 1024 * 1024


class NameSearch:
    """Crosses names off as they are found.

    :param counts: Says whether a file's content has a name in the way that is looked for.
    """

    def __init__(self, names: set[bytes], counts: Callable[[bytes, bytes], bool]) -> None:
        self.wanted = set(names)
        self._counts = counts
        self._files_read = 0
        self._sieve: re2._Regexp | None = None
        self._names_in_sieve = _MOST_IN_A_SIEVE

    def take(self, content: bytes) -> list[bytes]:
        """Return the wanted names that a file has, which are then wanted no more."""
        self._files_read += 1
        if self._files_read % _FILES_BETWEEN_SIEVES == 0:
            self._narrow_sieve()
        if self._sieve and not self._sieve.search(content):
            return []
        present = code.names_in(content, self.wanted)
        found = [name for name in present if self._counts(content, name)]
        self.wanted.difference_update(found)
        return found

    def _narrow_sieve(self) -> None:
        if len(self.wanted) >= self._names_in_sieve:
            return
        import re2

        options = re2.Options()
        # Code need not be UTF-8.
        options.encoding = re2.Options.Encoding.LATIN1
        options.max_mem = _SIEVE_BYTES
        options.log_errors = False
        names = b"|".join(map(re2.escape, sorted(self.wanted)))
        self._sieve = re2.compile(rb"\b(?:%s)\b" % names, options)
        self._names_in_sieve = len(self.wanted)
