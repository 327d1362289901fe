"""The reverts among a commit's ancestors, each with the lines that it took out.

Finding them takes a second in 80,000 commits, so they are kept in the index. The next call reads
only the commits in which its history differs from the last one's.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from akinator.formats.commits.reverts import read_revert
from akinator.formats.diffs import FileDiff
from akinator.reverts import lines
from akinator.store import disk
from akinator.store.commits import commit_named, logged
from akinator.store.context import Context
from akinator.store.diffs import readable_diffs

_CACHE = "reverts"
# The oldest commit of a shallow clone has no parent, and would seem to add every file.
_MAY_BE_REVERTS = ("--no-merges", "--min-parents=1", "--regexp-ignore-case", "--grep=revert")


class RevertedFile(Struct, frozen=True, array_like=True, gc=False):
    """The fingerprints of the lines that a revert took out of one file.

    `path` is the file's name after the revert, and `old_path` its name before.
    """

    path: str
    old_path: str
    is_deleted: bool
    lines: frozenset[int]


class PastRevert(Struct, frozen=True, array_like=True, gc=False):
    """A commit that undid another. `files` is None if git lacks their content."""

    id: str
    date: str
    message: str
    files: list[RevertedFile] | None = None


class _Known(Struct, frozen=True):
    """The reverts among the ancestors of `tip`. `packs` changes when git fetches content."""

    tip: str
    packs: str
    reverts: list[PastRevert]


def reverts_before(ctx: Context, commit: str) -> list[PastRevert]:
    """Return the reverts up to a commit, latest first.

    :param commit: A full id, since what a name means can change.
    """
    git_dir = ctx.location.common_git_dir or ctx.root
    # Deepening a shallow clone gives the same commit more ancestors.
    depth = repr(disk.stamp(git_dir / "shallow"))
    packs = repr(disk.stamp(git_dir / "objects" / "pack"))
    known = ctx.index.recall(_CACHE, _Known, depth)
    if known and (known.tip, known.packs) == (commit, packs):
        return known.reverts
    reverts = _updated(ctx, known, commit)
    if known and known.packs != packs:
        reverts = _with_files(ctx, reverts)
    ctx.index.remember(_CACHE, _Known(commit, packs, reverts), depth)
    return reverts


def _updated(ctx: Context, known: _Known | None, commit: str) -> list[PastRevert]:
    """Return the reverts up to a commit, reading only those that are not known yet."""
    # A commit that was rebased away may be gone by now.
    if known is None or not commit_named(ctx, known.tip):
        return _with_files(ctx, _reverts_among(ctx, commit))
    new = _with_files(ctx, _reverts_among(ctx, f"{known.tip}..{commit}"))
    left_behind = {revert.id for revert in _reverts_among(ctx, f"{commit}..{known.tip}")}
    return new + [revert for revert in known.reverts if revert.id not in left_behind]


def _reverts_among(ctx: Context, commits: str) -> list[PastRevert]:
    return [
        PastRevert(commit.id, commit.date, commit.message)
        for commit in logged(ctx, *_MAY_BE_REVERTS, commits)
        if read_revert(commit.message)
    ]


def _with_files(ctx: Context, reverts: Sequence[PastRevert]) -> list[PastRevert]:
    """Return these reverts with their `files`, as far as git has the content."""
    files = {revert.id: revert.files for revert in reverts if revert.files is not None}
    unread = [revert.id for revert in reverts if revert.id not in files]
    for diff in readable_diffs(ctx, unread):
        files[diff.id] = list(_reverted_files(diff.files()))
    return [replace(revert, files=files.get(revert.id)) for revert in reverts]


def _reverted_files(diffs: Iterable[FileDiff]) -> Iterator[RevertedFile]:
    """Yield what a revert took out of each file. A line that it only moved was not taken out."""
    written_by_hand = list(filter(lines.is_written_by_hand, diffs))
    put_in = {
        mark for diff in written_by_hand for mark in lines.fingerprints(diff.path, diff.added)
    }
    for diff in written_by_hand:
        taken_out = lines.fingerprints(diff.path, diff.removed).keys() - put_in
        if taken_out:
            yield RevertedFile(diff.path, diff.old_path, diff.is_deleted, frozenset(taken_out))
