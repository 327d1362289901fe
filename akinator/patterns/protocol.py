"""What the matcher of each kind of pattern offers."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol


class LineSpan(NamedTuple):
    """The first and the last line of a match, counted from 1."""

    first: int
    last: int


class PatternMatcher(Protocol):
    """A pattern that is ready to be searched for. Texts have `\\n` line ends."""

    def takes(self, path: str) -> bool:
        """Return False if a file of this name can have no match, so that it need not be read."""
        return True

    def may_match(self, path: str, content: bytes) -> bool:
        """Return False if a file surely has no match. This is much quicker than finding them."""

    def deciding_part(self, content: bytes) -> bytes:
        """Return as much of a file as decides its matches. All will do, if finding is quick."""
        return content

    def find(self, path: str, text: str) -> Iterator[LineSpan]:
        """Yield the matches in a file, from its top."""

    def unparsed_lines(self, path: str, text: str) -> list[int]:
        """Return the lines that may hold a match, in a part of a file that `find` cannot read."""
        return []
