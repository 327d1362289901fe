"""The places where a line gives a name with a version, such as "React 18" or "Go 1.24+"."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from akinator.stale.versions.names import NOT_A_PACKAGE, WELL_KNOWN, key_of
from akinator.stale.versions.ranges import Version, parse_version

_WORD = r"[.@]?[A-Za-z][\w@/.-]*(?<![./-])"
_MOST_WORDS = 3
# What may stand between a name and its version, as in "**Node** (version >= 20)".
_LINK = r"[*`]*(?:@|:?[*`]* +(?:\| +)?)[*`(]*(?:version:?[*`]* +[*`]*)?(?P<sign>>=|≥|[\^~])? ?v?"
_NUMBER = r"(?P<number>\d{1,4}(?:\.\d{1,4}){0,2})(?:\.x)*(?![\w%]|\.\d|-[A-Za-z])"
_MENTION = re.compile(
    rf"(?<![\w@/.-])(?P<words>{_WORD}(?: {_WORD}){{0,{_MOST_WORDS - 1}}}?)"
    rf"{_LINK}{_NUMBER}(?P<plus>\+)?"
)
_ANY_VERSION = re.compile(r"[ @`(*^~=≥v]\d")
_OR_LATER = re.compile(r"[*`)]* \(?(?:or|and) (?:later|newer|higher|above|greater|up)")
_UP_TO = re.compile(r" ?(?:[-–]|to|through) ?\d")  # noqa: RUF001
_AT_LEAST = re.compile(r"\b(?:minimum|at least|msrv)\b", re.IGNORECASE)
_AFTER_ANOTHER_NAME = re.compile(r"[\w*`] ?[+&/,] [*`]*$")
# These names are everyday words too, so their numbers must look like their versions.
_SHAPES = {
    "go": r"1\.\d.*",
    "rust": r"1\.\d.*",
    "edition": r"20\d\d",
    "node": r"\d\d.*",
    # Unlike a port, or the version of a driver.
    "postgresql": r"\d\d(?:\.\d+)?",
}


class VersionMention(NamedTuple):
    """A name and its version as written, which start at an offset of the line."""

    written: str
    start: int
    key: str
    number: str
    # True for "3.10+" and "3.10 to 3.13", where the version is the lowest that will do.
    is_minimum: bool
    is_span: bool

    @property
    def version(self) -> Version:
        return parse_version(self.number)


def may_have_mentions(line: str) -> bool:
    """Return whether a line is worth reading the manifests for."""
    return bool(_ANY_VERSION.search(line) and _MENTION.search(line))


def mentions(line: str, keys: Container[str]) -> Iterator[VersionMention]:
    """Yield the versions that a line gives for any of these keys."""
    for found in _MENTION.finditer(line):
        name = _known_ending(found["words"], keys)
        if not name or not _is_version(name, found):
            continue
        start = line.rindex(name, 0, found.end("words"))
        # In "| React + Zod | 18.3 |", nothing says whose version the next cell gives.
        if "|" in found[0] and _AFTER_ANOTHER_NAME.search(line, 0, start):
            continue
        is_span = bool(_UP_TO.match(line, found.end()))
        is_minimum = (
            is_span
            or found["sign"] in (">=", "≥")
            or bool(found["plus"] or _OR_LATER.match(line, found.end()) or _AT_LEAST.search(line))
        )
        written = line[start : found.end()]
        yield VersionMention(written, start, key_of(name), found["number"], is_minimum, is_span)


def _known_ending(phrase: str, keys: Container[str]) -> str:
    """Return the longest run of a phrase's last words that names something, or ""."""
    words = phrase.removesuffix(" version").split()
    endings = (" ".join(words[first:]) for first in range(len(words)))
    return next((ending for ending in endings if key_of(ending) in keys), "")


def _is_version(name: str, found: re.Match[str]) -> bool:
    """Return whether the number after a name is a version of it, unlike "the next 3 steps"."""
    key = key_of(name)
    if key in NOT_A_PACKAGE or not re.fullmatch(_SHAPES.get(key, ".*"), found["number"]):
        return False
    is_marked = "." in found["number"] or found.string[found.start("number") - 1] in "v@^~"
    if name.lower() == "next":
        return is_marked or (name == "Next" and len(found["number"]) > 1)
    return is_marked or key in WELL_KNOWN or name[0].isupper()
