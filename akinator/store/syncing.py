"""Bringing the outbox and workers' proposals into a tree, and letting go of what is safe."""

from collections.abc import Set
from functools import partial

from msgspec import Struct, structs

from akinator.store import copies, outbox, proposals, scrubbing
from akinator.store.context import Context
from akinator.store.log import decode_entry
from akinator.store.moves import Moves
from akinator.store.proposals import Proposal
from akinator.store.workspace import Workspace


class Synced(Struct, frozen=True):
    """What a `sync` did."""

    copied: int  # lines, into the log
    released: int  # lines, from the outbox
    proposals: list[str] = []  # workers' files that it wrote into the tree


class Unsynced(Struct, frozen=True):
    """What a `sync` would bring into this tree."""

    lines: int
    proposals: int
    has_moved: bool  # whether records wait under a path that the ledger had before


def unsynced(ctx: Context) -> Unsynced:
    """Return what this tree lacks of the clone's records."""
    lines = scrubbing.removals(ctx).merely_lacking(outbox.lacking(ctx.log))
    left_behind = Moves(ctx.place, ctx.git, ctx.config.folders).left_behind()
    return Unsynced(len(lines), len(_lacking_proposals(ctx)), bool(left_behind))


def sync(ctx: Context) -> Synced:
    """Copy in what the tree lacks, and release what the default branch holds."""
    if ctx.write.can_write_outbox:
        Moves(ctx.place, ctx.git, ctx.config.folders).adopt(ctx.write.workspace)
        ctx.index.expire()

    removals = scrubbing.removals(ctx)
    lacking = outbox.lacking(ctx.log)
    wanted = removals.merely_lacking(lacking)
    restored = _lacking_proposals(ctx)
    released: set[bytes] = set()
    if ctx.write.can_write_outbox:
        merged = _on_default_branch(ctx)
        released = _releasable_lines(ctx, merged)
        # A line that was taken out stays until git or a correction accounts for it.
        taken_out = set(lacking).difference(wanted)
        scrubbed = {
            line
            for line in taken_out
            if removals.is_corrected(line) or removals.was_committed(line)
        }
        ctx.write.after_landing(partial(_release_lines, released))
        ctx.write.after_landing(partial(_update_proposals, restored, merged))
        if scrubbed or ctx.index.holds_removed_text():
            scrubbing.remove_copies(ctx, scrubbed)

    ctx.write.copy_in(wanted)
    for proposal in restored:
        ctx.write.put(proposal.file, proposal.text)
    return Synced(len(wanted), len(released), [proposal.file for proposal in restored])


def _lacking_proposals(ctx: Context) -> list[Proposal]:
    """Return the proposals that this tree lacks, except any that a commit of it deleted."""
    by_file: dict[str, Proposal] = {}
    for proposal in proposals.kept(ctx.place):
        is_lacking = proposal.file_in_tree(ctx.place, ctx.docs) is None
        if is_lacking and not _was_committed(ctx, proposal.file):
            by_file.setdefault(proposal.file, proposal)
    return list(by_file.values())


def _was_committed(ctx: Context, file: str) -> bool:
    last_commit = ("-1", "--format=%h", "--ignore-missing", "HEAD")
    return bool(ctx.git.run("log", *last_commit, "--", f":(literal){file}"))


def _release_lines(lines: Set[bytes], workspace: Workspace) -> None:
    outbox.remove(workspace, lines)
    if lines:
        copies.forget(workspace, lines)


def _on_default_branch(ctx: Context) -> list[Proposal]:
    """Return the proposals whose file the default branch holds, both here and on `origin`."""
    waiting = list(proposals.kept(ctx.place))
    if not waiting:
        return []
    branches = ctx.git.default_branches()
    merged = []
    for proposal in waiting:
        contents = ctx.git.contents([f"{branch}:./{proposal.file}" for branch in branches])
        if contents and None not in contents:
            merged.append(proposal)
    return merged


def _releasable_lines(ctx: Context, merged: list[Proposal]) -> set[bytes]:
    """Return the lines that the outbox need no longer keep."""
    lines = outbox.on_default_branch(ctx.log, ctx.git)
    waiting = set(proposals.kept(ctx.place)).difference(merged)
    if any(proposal.kind == "failure" for proposal in waiting):
        # Only its line says that a failure is a worker's. A tree that got the file without the line
        # would pass it on as reviewed.
        return {line for line in lines if decode_entry(line).kind != "failure"}
    return lines


def _update_proposals(
    restored: list[Proposal], merged: list[Proposal], workspace: Workspace
) -> None:
    """Note which proposals this tree now has, and drop those that the default branch holds."""
    place = workspace.place
    for proposal in restored:
        work_trees = tuple(sorted({*proposal.work_trees, place.work_tree_key}))
        noted = structs.replace(proposal, work_trees=work_trees)
        workspace.store(noted.path(place), noted.encoded())
    for proposal in merged:
        workspace.store(proposal.path(place), None)
