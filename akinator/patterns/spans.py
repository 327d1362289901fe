"""Where a match lies in a file."""

from typing import NamedTuple


class LineSpan(NamedTuple):
    """The first and the last line of a match, counted from 1."""

    first: int
    last: int
