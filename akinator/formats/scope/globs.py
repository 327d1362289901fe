"""Scopes: lists of globs that say which files a record governs.

`*` stays within a folder and `**` crosses folders. Both match dot files, and braces expand. A name without a wildcard
means that file, or all that is under that folder. Paths are relative to the root, with forward slashes.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from akinator.formats.scope.filelist import FileList
from akinator.formats.scope.patterns import CLASS, Pattern, parse
from akinator.model.errors import Refusal
from akinator.model.limits import BRACE_EXPANSIONS

GLOB_CHARACTERS = 1024
GLOB_WILDCARDS = 32


def read_scope(value: str | Sequence[str]) -> tuple[str, ...]:
    """The globs in a scope as people type it, each in its usual spelling and with its braces as written."""
    items = [value] if isinstance(value, str) else value
    typed = (part.strip() for item in items for part in _split(item))
    return tuple(dict.fromkeys(_checked(glob) for glob in typed if glob))


def expand(glob: str) -> list[str]:
    """A glob with its braces multiplied out."""
    if "{" not in glob:
        return [glob]
    import bracex

    shielded = re.sub(r"\[([{},])\]", r"[\\\1]", glob)
    try:
        return list(
            dict.fromkeys(
                _tidy(it) for it in bracex.iexpand(shielded, limit=BRACE_EXPANSIONS) if it
            )
        )
    except bracex.ExpansionLimitException:
        raise _refusal(
            glob,
            f"has more than {BRACE_EXPANSIONS:,} brace expansions",
            "Use `*` in place of some braces.",
        ) from None


def escape(path: str) -> str:
    """A path as a glob that stands for that path alone."""
    glob = re.sub(r"[\[*?{},]|^\s|\s\Z", r"[\g<0>]", path).replace("\\", "?")
    return "{!,!}" + glob[1:] if glob.startswith("!") else glob  # `[!]` would open a negated class


def matches(scope: Sequence[str], path: str) -> bool:
    """Whether a scope governs a path, which need not exist. An empty scope governs every path."""
    return not scope or any(pattern.matches(path) for glob in scope for pattern in patterns(glob))


def prefixes(scope: Sequence[str]) -> set[str]:
    """Paths such that all that a scope governs equals or lies under one of them. The root is the empty text."""
    return {pattern.prefix for glob in scope for pattern in patterns(glob)} or {""}


def unmatched(globs: Iterable[str], files: Sequence[str]) -> set[str]:
    """The globs that match none of the files, which must be sorted."""
    listing = FileList(files)
    return {glob for glob in set(globs) if not any(map(listing.has_match, patterns(glob)))}


@lru_cache(maxsize=16384)
def patterns(glob: str) -> tuple[Pattern, ...]:
    """Every reading of a glob. Web frameworks name folders `[id]` or `[...slug]`, so these also mean themselves."""
    readings = expand(glob)
    if "[" in glob:
        route = r"(?<![^/])\[{1,2}(?:\.\.\.)?[A-Za-z_]\w+\]{1,2}(?=[/.]|\Z)"
        readings += [re.sub(route, lambda name: escape(name[0]), reading) for reading in readings]
    return tuple(map(parse, dict.fromkeys(readings)))


def _split(text: str) -> Iterator[str]:
    """Split at line ends, and at commas outside braces."""
    for line in text.splitlines():
        depth = start = 0
        for mark in re.finditer(r"\[[{},]\]|[{},]", line) if "," in line else ():
            depth = max(0, depth + (mark[0] == "{") - (mark[0] == "}"))
            if mark[0] == "," and not depth:
                yield line[start : mark.start()]
                start = mark.end()
        yield line[start:]


def _tidy(glob: str) -> str:
    names = [name for name in glob.split("/") if name not in ("", ".")]
    if not names or (glob.endswith("/") and names[-1] != "**"):
        names.append("**")
    return "/".join(names)


def _checked(typed: str) -> str:
    if len(typed) > GLOB_CHARACTERS:
        raise _refusal(
            typed, f"is longer than {GLOB_CHARACTERS:,} characters", "Split it into several globs."
        )
    glob = typed
    if (
        "\\" in glob and "/" in glob
    ):  # beside forward slashes, a backslash before a bracket is an escape
        glob = re.sub(
            r"\\([\[\]{}(), ])", lambda it: f"[{it[1]}]" if it[1] in "[{}," else it[1], glob
        )
    glob = _tidy(glob.replace("\\", "/"))
    if "{" in glob:
        glob = re.sub(r"(?<=[{,]) +| +(?=[,}])", "", glob)
    if glob.startswith("!"):
        raise _refusal(
            typed,
            "is negated, and a scope cannot leave files out",
            "List the paths that it does cover.",
        )
    counted = re.sub(CLASS, "", glob) if "[" in glob else glob
    if max(counted.count("*"), counted.count("{")) > GLOB_WILDCARDS:
        raise _refusal(
            typed,
            f"has more than {GLOB_WILDCARDS} stars or pairs of braces",
            "Write a simpler glob.",
        )
    if any(".." in reading.split("/") for reading in expand(glob)):
        raise _refusal(
            typed, "holds `..`", "Write it from the root of the repository, such as src/**."
        )
    return glob


def _refusal(glob: str, cause: str, remedy: str) -> Refusal:
    return Refusal(f"the glob {glob if len(glob) <= 60 else glob[:60] + '…'!r} {cause}", remedy)
