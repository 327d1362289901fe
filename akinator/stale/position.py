"""Where a clone stands in git's history, which decides what the index may keep of it."""

import os
from typing import NamedTuple

from akinator.model import ids
from akinator.model.errors import Fault
from akinator.store import disk
from akinator.store.context import Context
from akinator.store.git import Git
from akinator.store.git_process import OFFLINE
from akinator.store.tree_status import PendingFile


class Position(NamedTuple):
    """The commit at `HEAD`, which is empty if there is none.

    `grafts` is a mark of all that can give a commit another past: the edge of a shallow clone,
    and replaced commits.
    """

    head: str
    grafts: str


def read_position(ctx: Context) -> Position:
    """Return where the clone stands now."""
    files = ("--git-path", "shallow", "--git-path", "info/grafts")
    output = answer_of(ctx.git, "rev-parse", *files, "--glob=refs/replace", "--revs-only", "HEAD")
    lines = os.fsdecode(output or b"").splitlines()
    if len(lines) <= files.count("--git-path"):
        return Position("", "")
    shallow, grafts, *replacements, head = lines
    contents = [ascii(disk.read(ctx.root / file)) for file in (shallow, grafts)]
    return Position(head, ids.digest(*contents, *replacements))


def answer_of(git: Git, *args: str, stdin: str = "") -> bytes | None:
    """Return git's output, or None if it failed. A failure may pass, so it is never kept."""
    try:
        return git.run(*args, stdin=os.fsencode(stdin), variables=OFFLINE) or b""
    except Fault:
        return None


def work_tree_key(ctx: Context, position: Position, pending: list[PendingFile]) -> str:
    """Return a text that changes when `HEAD` does, or one of these files that differ from it."""
    log = os.path.join(ctx.root, ctx.config.folders.log, "")
    paths = [os.path.join(ctx.root, file.path) for file in pending]
    # Nearly every command appends to the log, of which no statement speaks.
    stamps = [ascii((path, disk.stamp(path))) for path in paths if not path.startswith(log)]
    return ids.digest(*position, *stamps)
