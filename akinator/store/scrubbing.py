"""Removing the copies that akinator keeps of text that someone took out of the ledger's files.

The copies are in the outbox, in workers' proposals, and in what is derived: each work tree's index
and its copy of a past commit. SQLite keeps deleted text in free pages, its write-ahead log and its
full-text segments, so an index is deleted whole, and the next command builds it again.
"""

import posixpath
import shutil
from collections.abc import Iterator, Sequence, Set
from functools import partial
from pathlib import Path

from msgspec import Struct

from akinator.model.errors import Refusal
from akinator.store import copies, disk, outbox, reconciling, schema
from akinator.store.context import Context
from akinator.store.git import Git
from akinator.store.location import INDEX_FILE, PAST_FOLDER, Location, locate, state_folders_in
from akinator.store.moves import work_trees
from akinator.store.proposals import Proposal
from akinator.store.redacting import NamedSecrets, redact_state
from akinator.store.workspace import Workspace

_FILES_OF_RECORD = """SELECT DISTINCT path FROM entries CROSS JOIN files ON files.n = file
                      WHERE id = ? AND area = 'log'"""


class Scrubbed(Struct, frozen=True):
    """What a search of the clone still found after a `scrub`."""

    # Files that hold a secret in their text or name. Those outside the root have absolute paths.
    remaining: list[str]


def removals(ctx: Context) -> copies.Removals:
    """Return the judge of which outbox lines were taken out of this tree."""
    return copies.Removals(ctx.location, ctx.git, ctx.log, ctx.config.folders.log)


def scrub(ctx: Context, texts: Sequence[str]) -> Scrubbed:
    """Remove secrets from every copy that akinator keeps, and then search for what is left."""
    ctx.require_supervisor("scrub")
    secrets = NamedSecrets(texts)
    if ctx.write.is_batch:
        raise Refusal("a scrub cannot wait for the end of a batch", "Scrub after the batch.")
    paired = reconciling.pairings(ctx)
    for proposal, file, _ in paired:
        if file is None and secrets.are_in(proposal.text) and _was_deleted_here(ctx, proposal):
            reconciling.keep(ctx, None, proposal)
    _drop_taken_out(ctx, paired)
    ctx.write.after_landing(partial(_redact, secrets))
    ctx.write.flush()
    return Scrubbed(list(_holders(ctx, secrets)))


def _drop_taken_out(ctx: Context, paired: list[reconciling.ProposalPairing]) -> None:
    """Remove the kept copies of whatever was visibly taken out of this tree's files."""
    reconciling.refresh_edited(ctx, paired)
    remove_copies(ctx, set(filter(removals(ctx).was_taken_out, outbox.lacking(ctx.log))))


def _was_deleted_here(ctx: Context, proposal: Proposal) -> bool:
    folder, name = posixpath.split(proposal.file)
    return proposal.was_in(ctx.location) and name not in ctx.git.names_on_branches(folder)


def _redact(secrets: NamedSecrets, workspace: Workspace) -> None:
    location = workspace.location
    if location.common_git_dir is None:
        return
    for folder in state_folders_in(location.common_git_dir):
        if folder == location.shared:
            redact_state(workspace, folder, secrets)
        else:
            with disk.locked(folder / "lock"):
                redact_state(workspace, folder, secrets)


def _holders(ctx: Context, secrets: NamedSecrets) -> Iterator[str]:
    """Yield the files that hold a secret: those that git sees in any work tree, and akinator's."""
    for file in ctx.index.lister.repo_files():
        if secrets.are_in_file(ctx.root, file):
            yield file
    for top in filter(Path.is_dir, work_trees(ctx.git)):
        for file in Git(locate(top)).files() or []:
            is_searched = top == ctx.location.top and (top / file).is_relative_to(ctx.root)
            if not is_searched and secrets.are_in_file(top, file):
                yield str(top / file)
    kept = {path for folder in _state_folders(ctx.location) for path in folder.rglob("*")}
    for path in sorted(kept):
        if secrets.are_in_file(path.parent, path.name):
            yield str(path)


def scrub_if_edited(ctx: Context, record_id: str) -> None:
    """Drop what was taken out, if a record that is being corrected seems edited or removed.

    An ordinary correction shows none, and so costs no new index.
    """
    if ctx.write.workspace.is_state_writable and _seems_edited(ctx, record_id):
        _drop_taken_out(ctx, reconciling.pairings(ctx))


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
    for folder in _state_folders(ctx.location):
        schema.delete(folder / INDEX_FILE)
        if (folder / PAST_FOLDER).exists():
            shutil.rmtree(folder / PAST_FOLDER)


def _state_folders(location: Location) -> list[Path]:
    """Return those of every work tree and every ledger, since a moved one leaves its own."""
    common = location.common_git_dir
    if common is None:
        return [location.state]
    git_dirs = [common, *common.glob("worktrees/*")]
    return [folder for git_dir in git_dirs for folder in state_folders_in(git_dir)]
