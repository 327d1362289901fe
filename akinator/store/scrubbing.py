"""Removing the copies that akinator keeps of text that someone took out of the ledger's files.

The copies are in the outbox, in workers' proposals, and in what is derived: each work tree's index
and its copy of a past commit. SQLite keeps deleted text in free pages, its write-ahead log and its
full-text segments, so an index is deleted whole, and the next command builds it again.
"""

import posixpath
import shutil
from collections.abc import Set
from functools import partial
from pathlib import Path

from msgspec import structs

from akinator.store import copies, outbox, proposals, schema
from akinator.store.context import Context
from akinator.store.location import INDEX_FILE, PAST_FOLDER, Place, state_folders_in
from akinator.store.proposals import Proposal
from akinator.store.workspace import Workspace

_FILES_OF_RECORD = """SELECT DISTINCT path FROM entries CROSS JOIN files ON files.n = file
                      WHERE id = ? AND area = 'log'"""


def removals(ctx: Context) -> copies.Removals:
    """Return the judge of which outbox lines were taken out of this tree."""
    return copies.Removals(ctx.place, ctx.git, ctx.log, ctx.config.folders.log)


def scrub(ctx: Context) -> None:
    """Remove every kept copy of whatever was taken out of this tree's files."""
    ctx.require_supervisor("scrub")
    judge = removals(ctx)
    taken_out = set(filter(judge.was_taken_out, outbox.lacking(ctx.log)))
    for proposal in proposals.kept(ctx.place):
        ctx.write.after_landing(partial(_rewrite, proposal, _as_scrubbed(ctx, proposal)))
    remove_copies(ctx, taken_out)


def _as_scrubbed(ctx: Context, proposal: Proposal) -> Proposal | None:
    """Return a proposal as this tree now has it, or None if it was deleted here."""
    file = proposal.file_in_tree(ctx.place, ctx.docs)
    if file is None:
        if ctx.place.work_tree_key not in proposal.work_trees:
            return proposal
        folder, name = posixpath.split(proposal.file)
        return proposal if name in ctx.git.names_on_branches(folder) else None
    text = ctx.write.read(file) or ""
    if file == proposal.file and proposal.is_first_text(text):
        # This tree has not been scrubbed, so it must not undo the scrub of another.
        return proposal
    return structs.replace(proposal, file=file, text=text)


def _rewrite(proposal: Proposal, scrubbed: Proposal | None, workspace: Workspace) -> None:
    if scrubbed != proposal:
        workspace.store(proposal.path(workspace.place), scrubbed.encoded() if scrubbed else None)


def scrub_if_edited(ctx: Context, record_id: str) -> None:
    """Scrub, if a record that is being corrected shows any sign of having been edited or removed.

    An ordinary correction shows none, and so costs no new index.
    """
    if ctx.write.workspace.is_state_writable and _seems_edited(ctx, record_id):
        scrub(ctx)


def _seems_edited(ctx: Context, record_id: str) -> bool:
    if ctx.log.get(record_id) is None or ctx.index.holds_removed_text():
        return True
    if any(map(removals(ctx).was_taken_out, outbox.lacking_of(ctx.log, [record_id]))):
        return True
    # This index may never have seen the old line, though another work tree's has.
    return any(_git_saw_edit(ctx, file) for (file,) in ctx.log.query(_FILES_OF_RECORD, record_id))


def _git_saw_edit(ctx: Context, file: str) -> bool:
    """Return whether a log file was changed after its first commit, which akinator never does."""
    path = f":(literal){file}"
    last_commit = ("-1", "--format=", "--no-show-signature", "--ignore-missing", "HEAD")
    committed = ctx.git.run("log", "--name-status", *last_commit, "--", path) or b""
    if not committed:
        return False
    return committed.startswith(b"M") or bool(ctx.git.uncommitted(file))


def remove_copies(ctx: Context, lines: Set[bytes]) -> None:
    """Once the open change lands, take these lines out of the outbox and delete what is derived."""
    ctx.write.after_landing(partial(_remove_copies, ctx, lines))


def _remove_copies(ctx: Context, lines: Set[bytes], workspace: Workspace) -> None:
    ctx.index.close()
    if lines:
        outbox.remove(workspace, lines)
        copies.forget(workspace, lines)
    for folder in _state_folders(ctx.place):
        schema.delete(folder / INDEX_FILE)
        if (folder / PAST_FOLDER).exists():
            shutil.rmtree(folder / PAST_FOLDER)


def _state_folders(place: Place) -> list[Path]:
    """Return those of every work tree and every ledger, since a moved one leaves its own."""
    common = place.common_git_dir
    if common is None:
        return [place.state]
    git_dirs = [common, *common.glob("worktrees/*")]
    return [folder for git_dir in git_dirs for folder in state_folders_in(git_dir)]
