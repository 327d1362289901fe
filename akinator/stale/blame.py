"""Which commits wrote the lines of a page.

`git blame` reads every commit back to a line's own, which takes 1 to 2 s for 50,000. So the lines
are first looked for in the page's own patches. Git is left only with what those cannot tell: where
a renamed page came from, and what a merge wrote.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from akinator.stale.history import PATCH_LOG, GitHistory

# The last two options set aside a file or a program that the user's settings name, and may lack.
_BLAME = (
    *("-c", "core.quotePath=false", "blame", "--incremental"),
    *("--no-ignore-revs-file", "--no-textconv"),
)
# Each entry of `blame --incremental` opens with its commit and ends with its file.
_BLAMED = re.compile(r"(?ms)^([0-9a-f]{40,}) \d+ \d+ \d+$.*?^filename ([^\n]*)")
_COMMIT = re.compile(r"(?m)^\x1e([0-9a-f]{40,})$")
_ADDED_LINE = re.compile(r"\n\+(.*)")


class Writing(NamedTuple):
    """A commit that wrote some lines.

    `former_path` is where their file then was, from git's top. It may be empty if it has not moved.
    """

    commit_id: str
    former_path: str = ""


class _Patch(NamedTuple):
    """The lines that one commit added to a page."""

    commit_id: str
    added: list[str]
    is_new_file: bool


def blame(history: GitHistory, file: str, numbers: Collection[int] = ()) -> set[Writing]:
    """Return the commits that last wrote a page's lines, or only these. A new line has none."""
    lines = enumerate(_lines(history.text_now(file)), start=1)
    wanted = {line for number, line in lines if number in numbers or not numbers}
    writings = set()
    for patch in _patches(history, file):
        written = wanted.intersection(patch.added)
        if not written:
            continue
        wanted -= written
        if patch.is_new_file:
            writings |= _ask_git(history, file, _numbers(patch.added, written), patch.commit_id)
        else:
            writings.add(Writing(patch.commit_id))
    if wanted and _is_committed(history, file):
        committed = _lines(history.ask_once("cat-file", "blob", f"HEAD:./{file}", files=[file]))
        writings |= _ask_git(history, file, _numbers(committed, wanted), "HEAD")
    return writings


def _is_committed(history: GitHistory, file: str) -> bool:
    """Return whether `HEAD` has a page.

    Asked for one that it lacks, git would fail, and then no finding could be kept.
    """
    return bool(history.ask_once("ls-tree", "HEAD", "--", f":(literal){file}", files=[file]))


def _patches(history: GitHistory, file: str) -> Iterator[_Patch]:
    """Yield what each commit added to a page, latest first."""
    _, *fields = _COMMIT.split(history.log_of((*PATCH_LOG, "--format=%x1e%H"), [file]))
    for commit_id, patch in zip(fields[::2], fields[1::2], strict=True):
        header, _, hunks = patch.partition("\n@@ ")
        added = [line.rstrip() for line in _ADDED_LINE.findall(hunks)]
        yield _Patch(commit_id, added, is_new_file="\nnew file mode " in header)


def _lines(text: str) -> list[str]:
    """Return lines as git counts them, less what a checkout may add to their ends."""
    return [line.rstrip() for line in text.removesuffix("\n").split("\n")]


def _numbers(lines: list[str], wanted: set[str]) -> list[int]:
    return [number for number, line in enumerate(lines, start=1) if line in wanted]


def _ask_git(history: GitHistory, file: str, numbers: list[int], start: str) -> set[Writing]:
    """Return the commits that wrote some lines of a page as it was at `start`."""
    if not numbers:
        return set()
    ranges = [f"-L{first},{last}" for first, last in _runs(numbers)]
    blamed = history.ask_once(*_BLAME, *ranges, start, "--", file, files=[file])
    return {Writing(*found) for found in _BLAMED.findall(blamed)}


def _runs(numbers: list[int]) -> Iterator[tuple[int, int]]:
    """Yield the first and last of each run of numbers, which keeps a command line short."""
    present = set(numbers)
    firsts = [number for number in numbers if number - 1 not in present]
    lasts = [number for number in numbers if number + 1 not in present]
    yield from zip(firsts, lasts, strict=True)
