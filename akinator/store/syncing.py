"""Bringing the outbox and workers' proposals into a tree, and letting go of what is safe."""

from collections.abc import Set
from functools import partial

from msgspec import Struct

from akinator.model.errors import Refusal
from akinator.store import copies, outbox, reconciling, scrubbing
from akinator.store.context import Context
from akinator.store.log import decode_entry
from akinator.store.moves import Moves
from akinator.store.reconciling import ProposalPairing
from akinator.store.workspace import Workspace


class Synced(Struct, frozen=True):
    """What a `sync` did."""

    copied: int  # lines, into the log
    released: int  # lines, from the outbox
    proposals: list[str] = []  # workers' files that it wrote into the tree
    notes: list[str] = []


class Unsynced(Struct, frozen=True):
    """What a `sync` would bring into this tree."""

    lines: int
    proposals: int
    has_moved: bool  # whether records wait under a path that the ledger had before


def unsynced(ctx: Context) -> Unsynced:
    """Return what this tree lacks of the clone's records."""
    lines = scrubbing.removals(ctx).merely_lacking(outbox.lacking(ctx.log))
    left_behind = Moves(ctx.location, ctx.git, ctx.config.folders).left_behind()
    proposals = reconciling.lacking(ctx, reconciling.pairings(ctx))
    return Unsynced(len(lines), len(proposals), bool(left_behind))


def sync(ctx: Context) -> Synced:
    """Copy in what the tree lacks, and release what the default branch holds."""
    if ctx.write.can_write_outbox:
        Moves(ctx.location, ctx.git, ctx.config.folders).adopt(ctx.write.workspace)
        ctx.index.expire()

    removals = scrubbing.removals(ctx)
    lacking = outbox.lacking(ctx.log)
    wanted = removals.merely_lacking(lacking)
    ctx.write.copy_in(wanted)
    paired = reconciling.pairings(ctx)
    written = reconciling.reconcile(ctx, paired)
    released: set[bytes] = set()
    if ctx.write.can_write_outbox:
        waiting = _release_proposals(ctx, paired)
        released = _releasable_lines(ctx, waiting)
        # A line that was taken out stays until git or a correction accounts for it.
        taken_out = set(lacking).difference(wanted)
        scrubbed = {
            line
            for line in taken_out
            if removals.is_corrected(line) or removals.was_committed(line)
        }
        ctx.write.after_landing(partial(_release_lines, released))
        if scrubbed or ctx.index.holds_removed_text():
            scrubbing.remove_copies(ctx, scrubbed)

    return Synced(len(wanted), len(released), written)


def _release_lines(lines: Set[bytes], workspace: Workspace) -> None:
    outbox.remove(workspace, lines)
    if lines:
        copies.forget(workspace, lines)


def _release_proposals(ctx: Context, paired: list[ProposalPairing]) -> list[ProposalPairing]:
    """Let go of those whose file the default branch holds, here and on `origin`.

    Return the others.
    """
    if not paired:
        return []
    branches = ctx.git.default_branches()
    waiting = []
    for pairing in paired:
        file = pairing.file or pairing.proposal.file
        contents = ctx.git.contents([f"{branch}:./{file}" for branch in branches])
        if contents and all(_is_settled(ctx, file, content) for content in contents):
            reconciling.keep(ctx, None, pairing.proposal)
        else:
            waiting.append(pairing)
    return waiting


def _is_settled(ctx: Context, file: str, committed: bytes | None) -> bool:
    """Return whether a branch has a file as this tree will, so no edit of it is still under way."""
    if committed is None:
        return False
    try:
        text = ctx.write.read(file)
    except Refusal:
        return False
    return text is None or text.encode().splitlines() == committed.splitlines()


def _releasable_lines(ctx: Context, waiting: list[ProposalPairing]) -> set[bytes]:
    """Return the lines that the outbox need no longer keep."""
    lines = outbox.on_default_branch(ctx.log, ctx.git)
    if any(pairing.proposal.kind == "failure" for pairing in waiting):
        # Only its line says that a failure is a worker's. A tree that got the file without the line
        # would pass it on as reviewed.
        return {line for line in lines if decode_entry(line).kind != "failure"}
    return lines
