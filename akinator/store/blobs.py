"""The versions of files that past commits wrote, read from git with no checkout."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.model.errors import Fault
from akinator.store.commits import commit_named, is_shallow, log_output
from akinator.store.context import Context
from akinator.store.git import as_lines, split_names
from akinator.store.git_process import OFFLINE

_HEADING = "--format=%H%x09%P%x09%as%x09%s"
_WITH_BLOBS = ("-z", "--raw", "--no-abbrev", "--no-renames", "--relative")
_THESE_COMMITS = ("--no-walk", "--stdin")
# An object that the clone lacks is printed after a question mark.
_OBJECTS = ("rev-list", "--objects", "--no-object-names", "--missing=print", *_THESE_COMMITS)
# A link and a submodule have other modes, and so has the side on which a file is absent.
_FILE_MODE = "100"


class ChangedFile(NamedTuple):
    """A path, and its blob's id before and after a commit. An id is empty where it was no file."""

    path: str
    before: str
    after: str


class CommitFiles(NamedTuple):
    """A commit, with its full id and its author's date. A rename is two of its `files`."""

    id: str
    date: str
    subject: str
    files: list[ChangedFile]


def last_commits(ctx: Context, count: int) -> list[CommitFiles]:
    """Return the newest commits of `HEAD` that are no merges, newest first."""
    return _log(ctx, f"--max-count={count}", "--no-merges", "--ignore-missing", "HEAD")


def one_commit(ctx: Context, commit: str) -> CommitFiles | None:
    """Return a commit against its first parent, or None if the clone lacks either."""
    if ctx.location.top is None or not commit_named(ctx, commit):
        return None
    return next(iter(_log(ctx, "-1", "-m", "--first-parent", commit)), None)


def lacking_content(ctx: Context, commits: list[str]) -> set[str]:
    """Return the commits that changed a file whose old or new content a partial clone lacks."""
    if not commits:
        return set()
    with_parents = as_lines([*commits, *(f"{commit}^@" for commit in commits)])
    try:
        objects = ctx.git.run(*_OBJECTS, stdin=with_parents, variables=OFFLINE) or b""
        changes = _log(ctx, *_THESE_COMMITS, stdin=as_lines(commits))
    except Fault:
        return set()
    missing = {line[1:] for line in objects.decode().split() if line.startswith("?")}
    return {
        commit.id
        for commit in changes
        for file in commit.files
        if file.before in missing or file.after in missing
    }


def _log(ctx: Context, *selection: str, stdin: bytes = b"") -> list[CommitFiles]:
    printed = b"".join(log_output(ctx.git, _HEADING, *_WITH_BLOBS, *selection, "--", stdin=stdin))
    commits: list[CommitFiles] = []
    parentless = set()
    items = iter(split_names(printed))
    for item in items:
        if item.lstrip("\n").startswith(":"):
            commits[-1].files.append(_changed_file(item, path=next(items)))
            continue
        commit, parents, date, subject = os.fsencode(item).decode(errors="replace").split("\t", 3)
        commits.append(CommitFiles(commit, date, subject, []))
        if not parents:
            parentless.add(commit)
    # Where a shallow clone is cut off, a commit seems to have written every file.
    if parentless and is_shallow(ctx):
        return [commit for commit in commits if commit.id not in parentless]
    return commits


def _changed_file(entry: str, path: str) -> ChangedFile:
    old_mode, new_mode, before, after, _ = entry.lstrip("\n:").split()
    if not old_mode.startswith(_FILE_MODE):
        before = ""
    if not new_mode.startswith(_FILE_MODE):
        after = ""
    return ChangedFile(path, before, after)


def read_blobs(ctx: Context, blob_ids: Sequence[str]) -> Iterator[bytes | None]:
    """Yield each blob's content, or None if the clone lacks it. One is in memory at a time."""
    return ctx.git.each_content(blob_ids, OFFLINE)
