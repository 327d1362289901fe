"""Scopes: lists of globs that say which files a record governs.

`*` stays within a folder and `**` crosses folders. Both match dot files, and braces expand. A name
without a wildcard means that file, or all that is under that folder. Paths are relative to the
root, with forward slashes.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from akinator.formats.scope.filelist import FileList
from akinator.formats.scope.patterns import CACHED_GLOBS, CLASS, Pattern, parse
from akinator.model.errors import Refusal
from akinator.model.limits import BRACE_EXPANSIONS

# The characters in a glob.
GLOB_CHARACTERS = 1024
# The stars in a glob, and also its pairs of braces.
GLOB_WILDCARDS = 32

_CHARACTERS_IN_REFUSAL = 60

# `[{]`, `[}]` and `[,]` are how a glob spells these characters plainly.
_PLAIN_BRACE_MARK = r"\[([{},])\]"
_BRACE_MARK = rf"{_PLAIN_BRACE_MARK}|[{{}},]"
_SPACE_IN_BRACES = r"(?<=[{,]) +| +(?=[,}])"
_BACKSLASH_ESCAPE = r"\\([\[\]{}(), ])"
_SPECIAL_IN_PATH = r"[\[*?{},]|^\s|\s\Z"
# What web frameworks call a dynamic route: `[id]`, `[...slug]` or `[[...slug]]`.
_ROUTE_NAME = r"(?<![^/])\[{1,2}(?:\.\.\.)?[A-Za-z_]\w+\]{1,2}(?=[/.]|\Z)"


def read_scope(value: str | Sequence[str]) -> tuple[str, ...]:
    """Return the globs in a scope as people type it, or raise Refusal for a bad one.

    Each glob comes once, in its usual spelling, and with its braces as written.
    """
    if isinstance(value, str):
        value = [value]
    scope = []
    for text in value:
        for typed in _typed_globs(text):
            glob = _usual_spelling(typed)
            _require_usable(glob, typed)
            scope.append(glob)
    return tuple(dict.fromkeys(scope))


def expand(glob: str) -> list[str]:
    """Return a glob with its braces multiplied out, or raise Refusal if that gives too many."""
    if "{" not in glob:
        return [glob]
    # Few globs have braces, and the others need not pay for this import.
    import bracex

    # bracex knows nothing of classes, so the mark in `[{]` needs a backslash.
    escaped = re.sub(_PLAIN_BRACE_MARK, r"[\\\1]", glob)
    try:
        expansions = bracex.expand(escaped, limit=BRACE_EXPANSIONS)
    except bracex.ExpansionLimitException:
        cause = f"has more than {BRACE_EXPANSIONS:,} brace expansions"
        raise _refusal(glob, cause, "Use `*` in place of some braces.") from None
    return list(dict.fromkeys(_normal_path(expansion) for expansion in expansions if expansion))


def escape(path: str) -> str:
    """Return a glob that stands for this path alone."""
    glob = re.sub(_SPECIAL_IN_PATH, r"[\g<0>]", path)
    # A backslash would be read as a slash, and no class can hold one.
    glob = glob.replace("\\", "?")
    if glob.startswith("!"):
        # A bare `!` would negate the glob, and `[!]` would open a negated class.
        return "{!,!}" + glob[1:]
    return glob


def matches(scope: Sequence[str], path: str) -> bool:
    """Return whether a scope governs a path, which need not exist. An empty scope governs all."""
    if not scope:
        return True
    for glob in scope:
        for pattern in patterns(glob):
            if pattern.matches(path):
                return True
    return False


def prefixes(scope: Sequence[str]) -> set[str]:
    """Return paths such that all that a scope governs equals or lies under one of them.

    The root is the empty text.
    """
    found = {pattern.prefix for glob in scope for pattern in patterns(glob)}
    return found or {""}


def unmatched(globs: Iterable[str], files: Sequence[str]) -> set[str]:
    """Return the globs that match none of the files, which must be sorted."""
    listing = FileList(files)
    return {glob for glob in set(globs) if not any(map(listing.has_match, patterns(glob)))}


@lru_cache(maxsize=CACHED_GLOBS)
def patterns(glob: str) -> tuple[Pattern, ...]:
    """Return every reading of a glob. A name like `[id]` is a class, and also means itself."""
    readings = expand(glob)
    if "[" in glob:
        readings += [_with_plain_routes(reading) for reading in readings]
    return tuple(map(parse, dict.fromkeys(readings)))


def _with_plain_routes(glob: str) -> str:
    return re.sub(_ROUTE_NAME, lambda route: escape(route[0]), glob)


def _typed_globs(text: str) -> Iterator[str]:
    """Yield the globs in a text, where line ends and commas separate them."""
    for line in text.splitlines():
        for part in _split_at_commas(line):
            if typed := part.strip():
                yield typed


def _split_at_commas(line: str) -> list[str]:
    """Return the parts between those commas that stand outside braces."""
    if "," not in line:
        return [line]
    parts = []
    start = 0
    depth = 0
    for mark in re.finditer(_BRACE_MARK, line):
        if mark[0] == "{":
            depth += 1
        elif mark[0] == "}":
            depth = max(0, depth - 1)
        elif mark[0] == "," and depth == 0:
            parts.append(line[start : mark.start()])
            start = mark.end()
    return [*parts, line[start:]]


def _usual_spelling(typed: str) -> str:
    """Return a glob from the root, with forward slashes and no spaces around its choices."""
    if len(typed) > GLOB_CHARACTERS:
        cause = f"is longer than {GLOB_CHARACTERS:,} characters"
        raise _refusal(typed, cause, "Split it into several globs.")
    glob = typed
    # Beside forward slashes, a backslash before a bracket is an escape and no Windows separator.
    if "\\" in glob and "/" in glob:
        glob = re.sub(_BACKSLASH_ESCAPE, _without_backslash, glob)
    glob = _normal_path(glob.replace("\\", "/"))
    if "{" in glob:
        glob = re.sub(_SPACE_IN_BRACES, "", glob)
    return glob


def _without_backslash(escaped: re.Match[str]) -> str:
    character = escaped[1]
    if character in "[{},":
        return f"[{character}]"
    return character


def _normal_path(glob: str) -> str:
    """Return a glob without empty names and `.`. The root, or a final slash, means all below."""
    names = [name for name in glob.split("/") if name not in ("", ".")]
    if not names:
        return "**"
    if glob.endswith("/") and names[-1] != "**":
        names.append("**")
    return "/".join(names)


def _require_usable(glob: str, typed: str) -> None:
    """Raise Refusal, naming the glob as typed, if it is negated, too complex or leaves the root."""
    if glob.startswith("!"):
        cause = "is negated, and a scope cannot leave files out"
        raise _refusal(typed, cause, "List the paths that it does cover.")
    outside_classes = glob
    if "[" in glob:
        outside_classes = re.sub(CLASS, "", glob)
    if max(outside_classes.count("*"), outside_classes.count("{")) > GLOB_WILDCARDS:
        cause = f"has more than {GLOB_WILDCARDS} stars or pairs of braces"
        raise _refusal(typed, cause, "Write a simpler glob.")
    for reading in expand(glob):
        if ".." in reading.split("/"):
            remedy = "Write it from the root of the repository, such as src/**."
            raise _refusal(typed, "holds `..`", remedy)


def _refusal(glob: str, cause: str, remedy: str) -> Refusal:
    if len(glob) > _CHARACTERS_IN_REFUSAL:
        glob = glob[:_CHARACTERS_IN_REFUSAL] + "…"
    return Refusal(f"the glob {glob!r} {cause}", remedy)
