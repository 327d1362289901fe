"""The change that took a definition away, and the name that it put in its place."""

import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from akinator.model.findings import Commit
from akinator.stale.history import COMMIT_FORMAT, UNCOMMITTED, GitHistory, read_commit
from akinator.stale.symbols import code

# A definition is followed through this many moves from one file to another.
_MOST_MOVES = 5
# After its definition has gone, this many commits may still tidy the name out of the file.
_MOST_TIDYINGS = 3
# Unrelated functions can have one signature. So a rename keeps the body, or much of the name.
_LEAST_LIKENESS = 0.6
# Without `--full-history`, git skips a merged branch that both added and removed the file.
_LOG = ("log", "--full-history", "--no-show-signature", "--no-follow", COMMIT_FORMAT)
_PLAIN_NAMES = ("-c", "core.quotePath=false")
_PATCH = ("-r", "-p", "-U0", "--relative", "--no-prefix")
_PATH = re.compile(r"^(?:---|\+\+\+) (?!/dev/null)(.*?)\t?$", re.MULTILINE)


class Departure(NamedTuple):
    """How a definition left the file at `path`. The commit is None if git cannot tell."""

    path: str
    commit: Commit | None
    successor: str = ""


class _Leaving(NamedTuple):
    commit: Commit
    moved_to: list[str]


class _Hunk(NamedTuple):
    path: str
    removed: list[str]
    added: list[str]


def departure(history: GitHistory, name: str, path: str) -> Departure:
    """Return how a name that this file once defined left the code."""
    for _ in range(_MOST_MOVES):
        leaving = _leaving(history, name, path)
        if leaving is None:
            break
        if not leaving.moved_to:
            return Departure(path, leaving.commit, _successor(history, leaving.commit, name))
        path = leaving.moved_to[0]
    return Departure(path, None)


def _leaving(history: GitHistory, name: str, path: str) -> _Leaving | None:
    """Return the latest change that took the definition from a file."""
    for commit in _changes_of(history, name, path):
        hunks = list(_hunks(history, commit, name, "--no-renames"))
        if any(hunk.path == path and _definitions(hunk.removed, name) for hunk in hunks):
            moved_to = [hunk.path for hunk in hunks if _definitions(hunk.added, name)]
            return _Leaving(commit, moved_to)
    return None


def _changes_of(history: GitHistory, name: str, path: str) -> Iterator[Commit]:
    """Yield the last few changes to a file's lines that have a name, latest first."""
    if path in history.pending_paths:
        selection = (_lines_with(name), "--", f":(literal){path}")
        if history.ask("diff-index", "--name-only", "HEAD", *selection):
            yield UNCOMMITTED
    start = _final_removal(history, path)
    # Asking for one more at a time spares git the rest of the history.
    for known in range(_MOST_TIDYINGS + 1):
        log = history.log_of((*_LOG, f"-{known + 1}", _lines_with(name)), [path], start)
        headers = log.split("\n")[known:-1]
        if not headers:
            return
        yield read_commit(headers[0])


def _final_removal(history: GitHistory, path: str) -> str:
    """Return the commit that removed a file for good, if one did. No later one matters."""
    removal = history.removed.get(path)
    if removal is None or removal.commit == UNCOMMITTED:
        return ""
    if history.is_there(path):
        return ""
    return removal.commit.id


def _lines_with(name: str) -> str:
    """Return git's option for changes to a line that has the name as a whole word."""
    return f"-G(^|[^A-Za-z0-9_]){name}($|[^A-Za-z0-9_])"


def _hunks(history: GitHistory, commit: Commit, name: str, renames: str) -> Iterator[_Hunk]:
    """Yield a change's hunks, in the code files where it touches a name."""
    options = (*_PATCH, renames, _lines_with(name), "--")
    if commit == UNCOMMITTED:
        patch = history.ask(*_PLAIN_NAMES, "diff-index", "HEAD", *options)
    else:
        patch = history.ask_once(*_PLAIN_NAMES, "diff-tree", commit.id, *options)
    for file in patch.split("\ndiff --git "):
        header, *hunks = file.split("\n@@ ")
        paths = _PATH.findall(header)
        if not paths or not code.is_code(paths[-1]):
            continue
        for hunk in hunks:
            lines = hunk.split("\n")[1:]
            removed = [line[1:].rstrip() for line in lines if line.startswith("-")]
            added = [line[1:].rstrip() for line in lines if line.startswith("+")]
            yield _Hunk(paths[-1], removed, added)


def _definitions(lines: list[str], name: str) -> list[str]:
    mentions = [line for line in lines if name in line]
    return [line for line in mentions if code.defines(os.fsencode(line), name.encode())]


def _successor(history: GitHistory, commit: Commit, name: str) -> str:
    """Return the one name that a commit wrote in the place of a definition's, if there is one."""
    successors: set[str] = set()
    for hunk in _hunks(history, commit, name, "--find-renames"):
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
