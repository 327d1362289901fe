"""Version ranges, in the notations of all ecosystems."""

import re
from functools import lru_cache
from typing import NamedTuple

Version = tuple[int, ...]

_CLAUSE = re.compile(r"(\^|~>|~=|~|[<>=!]=?=?)?\s*v?(\d{1,9}(?:\.\d{1,9})*)([\w.*+-]*)")
_RANGES_KEPT = 4096


class VersionRange(NamedTuple):
    """The versions from `lowest` up to `highest`, where a highest of 3.1 takes in every 3.1.x."""

    lowest: Version
    highest: Version = ()

    def reaches(self, version: Version) -> bool:
        """Return whether the range has this version or a later one."""
        return compare(version, self.highest) <= 0

    def admits(self, version: Version) -> bool:
        """Return whether the range has a version that starts with these numbers."""
        return compare(version, self.lowest) >= 0 and self.reaches(version)


def parse_version(text: str) -> Version:
    """Return the numbers of a text such as "3.10"."""
    return tuple(map(int, text.split(".")))


def compare(first: Version, second: Version) -> int:
    """Return the difference at the first number in which two versions differ, or 0."""
    for one, other in zip(first, second, strict=False):
        if one != other:
            return one - other
    return 0


# Each old version of a manifest repeats nearly all the requirements of the next.
@lru_cache(maxsize=_RANGES_KEPT)
def parse_ranges(text: str, *, short_tilde: bool = False) -> list[VersionRange]:
    """Return the alternatives of a requirement, or none if it is a tag, a path or a variable.

    :param short_tilde: Whether `~1.2` means `~> 1.2`, as it does for Composer.
    """
    if short_tilde:
        text = re.sub(r"~(?![>=])", "~>", text)
    ranges = []
    for alternative in re.split(r"\|+| or ", text):
        clauses = re.sub(r"\s-\s", " <=", alternative).replace(" and ", " ")
        if not _CLAUSE.search(clauses) or _CLAUSE.sub("", clauses).strip(" ,"):
            return []
        ranges.append(_range(clauses))
    return ranges


def _range(clauses: str) -> VersionRange:
    lowest: Version = ()
    highest: Version = ()
    for operator, numbers, _ in _CLAUSE.findall(clauses):
        version = parse_version(numbers)
        if operator.startswith("!"):
            continue
        if not operator.startswith("<"):
            lowest = version
        if not operator.startswith(">"):
            highest = _highest(operator, version)
    return VersionRange(lowest, highest)


def _highest(operator: str, version: Version) -> Version:
    """Return the numbers with which the highest version that a clause allows starts."""
    significant = [place for place, number in enumerate(version) if number] or [0]
    if operator == "^":
        return version[: significant[0] + 1]
    if operator == "~":
        return version[:2]
    if operator in ("~>", "~="):
        return version[:-1] or version
    if operator == "<":
        last = significant[-1]
        return (*version[:last], version[last] - 1)
    return version
