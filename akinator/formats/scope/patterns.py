"""One brace-free glob, taken apart so that most paths are settled without compiling a regex."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

CLASS = r"\[[!^]?+\]?+(?>(?:\[:[a-z]+:\]|[^\]/])*)\]"
STAR = "*"
ANY_FOLDERS = ("**",)

Segment = tuple[str, ...]
"""A file or folder name as tokens: `*`, `?`, a class such as `[a-c]`, or one plain character."""


class Pattern(NamedTuple):
    """Every path that matches starts with `head` and ends with `tail`. Without a wildcard, `head` is the whole name."""

    glob: str
    head: str
    tail: str
    bare: bool = False
    ends_suffice: bool = False

    def matches(self, path: str) -> bool:
        if not (path.startswith(self.head) and path.endswith(self.tail)):
            return False
        if self.bare:
            return path[len(self.head) : len(self.head) + 1] in ("", "/")
        return self.ends_suffice or (
            all(run in path for run in plain_runs(self.glob)) and matcher(self.glob)(path)
        )

    @property
    def prefix(self) -> str:
        """The path that every match equals or lies under."""
        return self.head if self.bare else self.head.rpartition("/")[0]


def parse(glob: str) -> Pattern:
    """Find the plain text at both ends of a glob."""
    if "[" in glob or "?" in glob:
        runs = plain_runs(glob)
        return (
            Pattern(glob, runs[0], "", bare=True)
            if len(runs) == 1
            else Pattern(glob, runs[0], runs[-1])
        )
    head, star, rest = glob.partition("*")
    if not star:
        return Pattern(glob, head, "", bare=True)
    tail = rest.rpartition("*")[2]
    if head[-1:] in ("", "/") and "/" not in tail and rest in ("*", f"*/*{tail}"):
        return Pattern(glob, head, tail, ends_suffice=True)
    return Pattern(glob, head, tail.removeprefix("/"))


@lru_cache(maxsize=16384)
def segments(glob: str) -> tuple[Segment, ...]:
    """The tokens of each name in a glob. A whole `**` is ANY_FOLDERS."""
    return tuple(ANY_FOLDERS if name == "**" else _tokens(name) for name in glob.split("/"))


def _tokens(name: str) -> Segment:
    return tuple(
        STAR if token[0] == STAR else token for token in re.findall(rf"(?s){CLASS}|\*+|.", name)
    )


def plain(token: str) -> str | None:
    """The one character that a token stands for, if it is only one. `[*]` is how a star is written plainly."""
    if len(token) == 1:
        return None if token in "*?" else token
    return token[1] if len(token) == 3 else None


@lru_cache(maxsize=16384)
def plain_runs(glob: str) -> tuple[str, ...]:
    """The stretches of plain text between wildcards. Every match holds each of them."""
    runs = [""]
    for segment in segments(glob):
        for token in segment:
            if (character := plain(token)) is None:
                runs.append("")
            else:
                runs[-1] += character
        if (
            segment != ANY_FOLDERS
        ):  # which may stand for no folder at all, and then takes its slash with it
            runs[-1] += "/"
    runs[-1] = runs[-1].removesuffix("/")
    return tuple(runs)


@lru_cache(maxsize=16384)
def matcher(glob: str) -> Callable[[str], bool]:
    """wcmatch's test for a glob, alike on every system."""
    from wcmatch import glob as wc

    return wc.compile(glob, flags=wc.GLOBSTAR | wc.DOTGLOB | wc.FORCEUNIX | wc.CASE).match
