"""What a module for one ecosystem offers: the versions that its manifests ask for."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from akinator.stale.manifests import Manifests
from akinator.stale.versions.ranges import VersionRange, parse_ranges

# A library's range, the range of a language that the project supports, or the one version in use.
RequirementRole = Literal["library", "supported", "pinned"]


class Requirement(NamedTuple):
    """What a manifest asks of a language, tool or library. It has no ranges if it is not known."""

    name: str
    written: str
    role: RequirementRole
    ranges: list[VersionRange]


class ManifestReader(NamedTuple):
    """The names of some manifests, and the function that reads one of them.

    What a fallback asks for counts only if no other manifest asks for the same thing.
    """

    names: tuple[str, ...]
    read: Callable[[Manifests, str], Iterable[Requirement]]
    is_fallback: bool = False


def requirement(name: str, written: object, role: RequirementRole = "library") -> Requirement:
    """Return a requirement whose version is in the common notation."""
    text = written.strip() if isinstance(written, str) else ""
    return Requirement(name, text, role, parse_ranges(text))


def at_least(name: str, version: str) -> Requirement:
    """Return the requirement of a language whose later versions build the code too."""
    return Requirement(name, version, "supported", parse_ranges(f">={version}"))


def matches(pattern: str, text: str) -> list[re.Match[str]]:
    """Return the matches of a pattern in which `^` and `$` stand for the ends of a line."""
    return list(re.finditer(pattern, text, re.MULTILINE))
