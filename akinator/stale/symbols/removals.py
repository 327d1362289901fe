"""The change that took a definition away, and the name that it put in its place."""

import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from akinator.model.findings import Commit
from akinator.stale.history import UNCOMMITTED, GitHistory
from akinator.stale.symbols import code

# A definition is followed through this many moves from one file to another.
_MOST_MOVES = 5
# Unrelated functions can have one signature. So a rename keeps the body, or much of the name.
_LEAST_LIKENESS = 0.6
_PATCH = ("-p", "-U0", "--relative", "--no-prefix")
_NEW_PATH = re.compile(r"^\+\+\+ (.*?)\t?$", re.MULTILINE)


class Departure(NamedTuple):
    """How a definition left the file at `path`. The commit is None if git cannot tell."""

    path: str
    commit: Commit | None
    successor: str = ""


class _Hunk(NamedTuple):
    path: str
    removed: list[str]
    added: list[str]


def departure(history: GitHistory, name: str, path: str) -> Departure:
    """Return how a name that this file once defined left the code."""
    for _ in range(_MOST_MOVES):
        commit = history.last_change_of(name, path)
        if commit is None:
            break
        hunks = _hunks(_patch(history, commit, "--no-renames", f"-S{name}"))
        moved_to = [hunk.path for hunk in hunks if _definitions(hunk.added, name)]
        if not moved_to:
            return Departure(path, commit, _successor(history, commit, name))
        path = moved_to[0]
    return Departure(path, None)


def _patch(history: GitHistory, commit: Commit, *options: str) -> str:
    compare = ("diff-tree", "-r", commit.id)
    if commit == UNCOMMITTED:
        compare = ("diff-index", "-r", "HEAD")
    return history.ask("-c", "core.quotePath=false", *compare, *_PATCH, *options, "--")


def _hunks(patch: str) -> Iterator[_Hunk]:
    """Yield the hunks of the code files that still exist after a patch."""
    for file in patch.split("\ndiff --git "):
        header, *hunks = file.split("\n@@ ")
        path = _NEW_PATH.search(header)
        if path is None or not code.is_code(path[1]):
            continue
        for hunk in hunks:
            lines = hunk.split("\n")[1:]
            removed = [line[1:].rstrip() for line in lines if line.startswith("-")]
            added = [line[1:].rstrip() for line in lines if line.startswith("+")]
            yield _Hunk(path[1], removed, added)


def _definitions(lines: list[str], name: str) -> list[str]:
    return [
        line for line in lines if name in line and code.defines(os.fsencode(line), name.encode())
    ]


def _successor(history: GitHistory, commit: Commit, name: str) -> str:
    """Return the one name that a commit wrote in the place of a definition's, if there is one."""
    successors: set[str] = set()
    for hunk in _hunks(_patch(history, commit, "-M", f"-S{name}")):
        for line in _definitions(hunk.removed, name):
            successors.update(_swapped_for(name, line, hunk))
    if len(successors) != 1:
        return ""
    return successors.pop()


def _swapped_for(name: str, line: str, hunk: _Hunk) -> Iterator[str]:
    """Yield the names that an added line has in the place of this one, with all else the same."""
    same_but_for_name = re.compile(r"(\w+)".join(map(re.escape, line.split(name, 1))), re.ASCII)
    keeps_body = len(hunk.removed) == len(hunk.added) == 1
    for added in hunk.added:
        match = same_but_for_name.fullmatch(added)
        if match is None or added in hunk.removed:
            continue
        if keeps_body or SequenceMatcher(None, name, match[1]).ratio() >= _LEAST_LIKENESS:
            yield match[1]
