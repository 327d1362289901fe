"""One glob without braces, taken apart so that most paths are settled without a regex."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

# A character class, such as `[a-c]`, `[!]x]` or `[[:digit:]]`. It never spans a slash.
CLASS = r"\[[!^]?+\]?+(?>(?:\[:[a-z]+:\]|[^\]/])*)\]"
STAR = "*"
ANY_CHARACTER = "?"
ANY_FOLDERS = ("**",)
CACHED_GLOBS = 16384

_TOKEN = rf"(?s){CLASS}|\*+|."
_CLASS_OF_ONE_LENGTH = len("[*]")

Segment = tuple[str, ...]
"""A file or folder name as tokens: `*`, `?`, a class such as `[a-c]`, or one plain character."""


class Pattern(NamedTuple):
    """A glob, and the plain text at its ends.

    :param head: What every match starts with.
    :param tail: What every match ends with.
    :param bare: It has no wildcard, so `head` names one file, or a folder and all under it.
    :param ends_suffice: Every path with that head and tail matches, as for `src/**/*.py`.
    """

    glob: str
    head: str
    tail: str
    bare: bool = False
    ends_suffice: bool = False

    def matches(self, path: str) -> bool:
        """Return whether the glob matches a path. The cheap tests come first."""
        if not (path.startswith(self.head) and path.endswith(self.tail)):
            return False
        if self.bare:
            return path == self.head or path[len(self.head)] == "/"
        if self.ends_suffice:
            return True
        for run in plain_runs(self.glob):
            if run not in path:
                return False
        return matcher(self.glob)(path)

    @property
    def prefix(self) -> str:
        """The path that every match equals or lies under."""
        if self.bare:
            return self.head
        return self.head.rpartition("/")[0]


def parse(glob: str) -> Pattern:
    """Return a glob that has no braces as a Pattern."""
    if "[" not in glob and "?" not in glob:
        return _parse_stars(glob)
    runs = plain_runs(glob)
    if len(runs) == 1:
        return Pattern(glob, head=runs[0], tail="", bare=True)
    return Pattern(glob, head=runs[0], tail=runs[-1])


def _parse_stars(glob: str) -> Pattern:
    """Return the Pattern of a glob whose only wildcards are stars, which needs no tokens."""
    if STAR not in glob:
        return Pattern(glob, head=glob, tail="", bare=True)
    head = glob.partition(STAR)[0]
    tail = glob.rpartition(STAR)[2]
    starts_at_name = not head or head.endswith("/")
    takes_any_depth = glob in (f"{head}**", f"{head}**/*{tail}")
    if starts_at_name and takes_any_depth and "/" not in tail:
        return Pattern(glob, head, tail, ends_suffice=True)
    # `**/x` also matches `x`, which has no slash.
    return Pattern(glob, head, tail.removeprefix("/"))


@lru_cache(maxsize=CACHED_GLOBS)
def segments(glob: str) -> tuple[Segment, ...]:
    """Return the tokens of each name in a glob."""
    return tuple(map(_tokens, glob.split("/")))


def _tokens(name: str) -> Segment:
    """Return the tokens of a name. Only a whole `**` crosses folders: other stars count as one."""
    if name == "**":
        return ANY_FOLDERS
    return tuple(STAR if token[0] == STAR else token for token in re.findall(_TOKEN, name))


def plain(token: str) -> str | None:
    """Return the character that a token stands for, if only one. `[*]` is a plain star."""
    if token in (STAR, ANY_CHARACTER):
        return None
    if len(token) == 1:
        return token
    if len(token) == _CLASS_OF_ONE_LENGTH:
        return token[1]
    return None


@lru_cache(maxsize=CACHED_GLOBS)
def plain_runs(glob: str) -> tuple[str, ...]:
    """Return the stretches of plain text between wildcards. Every match holds each of them."""
    runs = [""]
    for segment in segments(glob):
        for token in segment:
            character = plain(token)
            if character is None:
                runs.append("")
            else:
                runs[-1] += character
        # `**` may stand for no folder at all, and then takes its slash with it.
        if segment != ANY_FOLDERS:
            runs[-1] += "/"
    runs[-1] = runs[-1].removesuffix("/")
    return tuple(runs)


@lru_cache(maxsize=CACHED_GLOBS)
def matcher(glob: str) -> Callable[[str], bool]:
    """Return wcmatch's test for a glob, which is alike on every system."""
    # The usual globs are settled by their ends, and need not pay for this import.
    from wcmatch.glob import CASE, DOTGLOB, FORCEUNIX, GLOBSTAR, compile

    return compile(glob, flags=GLOBSTAR | DOTGLOB | FORCEUNIX | CASE).match
