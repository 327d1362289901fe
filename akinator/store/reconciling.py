"""Bringing the kept copy of each worker's proposal and its file in one tree into step.

Whichever of the two has changed is carried to the other. A worker's edit that can go nowhere,
because the tree has another text of that record, is logged.
"""

import os
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from msgspec import structs

from akinator.model import ids
from akinator.model.documents import Document, Failure, Rule
from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.store import proposals
from akinator.store.context import Context
from akinator.store.proposals import Proposal
from akinator.store.workspace import Workspace

# Any text of this length fits in a log line, even if JSON has to escape all of it.
_MOST_LOGGED_CHARACTERS = 10_000


class ProposalPairing(NamedTuple):
    """A kept copy, and the file that holds its record in this tree, if one does."""

    proposal: Proposal
    file: str | None
    record_id: str


class _InTree(NamedTuple):
    """A pairing, with the file that the tree has and that file's text."""

    pairing: ProposalPairing
    file: str
    text: str


def pairings(ctx: Context) -> list[ProposalPairing]:
    """Return each of the clone's proposals with its file in this tree, oldest first."""
    paired = []
    for proposal in proposals.kept(ctx.location.shared):
        record = _record_in(proposal, proposal.text)
        record_id = record.id if record else proposal.file
        paired.append(ProposalPairing(proposal, _file_in_tree(ctx, proposal, record), record_id))
    return paired


def _record_in(proposal: Proposal, text: str) -> Document | None:
    from akinator.sources.documents import parse

    return parse(proposal.kind, proposal.file, text.encode()).document


def _file_in_tree(ctx: Context, proposal: Proposal, record: Document | None) -> str | None:
    """Return the file that holds a proposed record in this tree, which may have renamed it."""
    if os.path.lexists(ctx.root / proposal.file):
        return proposal.file
    if record is None:
        return None
    if isinstance(record, Rule):
        was_here = proposal.was_in(ctx.location)
        found = (rule for rule in ctx.docs.rules() if _is_same_rule(record, rule, was_here))
        return next((rule.file for rule in found), None)
    return next((same.file for same in ctx.docs.with_ids(record.type, [record.id])), None)


def _is_same_rule(draft: Rule, rule: Rule, was_here: bool) -> bool:
    """Return whether a rule is a draft under another name.

    A number alone does not tell, since another clone may have given it to another rule.
    """
    if rule.id != draft.id:
        return rule.title == draft.title and rule.digest == draft.digest
    if rule.title == draft.title or (draft.mandates and rule.digest == draft.digest):
        return True
    return was_here and rule.status == draft.status


def lacking(ctx: Context, paired: list[ProposalPairing]) -> list[Proposal]:
    """Return one proposal for each record that this tree lacks, unless a commit deleted it."""
    by_record: dict[str, Proposal] = {}
    for proposal, file, record_id in paired:
        if file is None and not _was_committed(ctx, proposal.file):
            by_record.setdefault(record_id, proposal)
    return list(by_record.values())


def _was_committed(ctx: Context, file: str) -> bool:
    last_commit = ("-1", "--format=%h", "--ignore-missing", "HEAD")
    return bool(ctx.git.run("log", *last_commit, "--", f":(literal){file}"))


def reconcile(ctx: Context, paired: list[ProposalPairing]) -> list[str]:
    """Stage what brings the copies and this tree into step, and return the files it writes."""
    written = []
    for proposal in lacking(ctx, paired):
        written.append(_deliver(ctx, proposal, proposal.file))
    if not ctx.write.can_write_outbox:
        return written

    for pairing, file, text in _with_texts(ctx, paired):
        proposal = pairing.proposal
        if text.splitlines() == proposal.text.splitlines():
            keep(ctx, structs.replace(proposal, file=file).seen_in(ctx.location, text), proposal)
        elif proposal.was_seen_as(ctx.location, text):
            written.append(_deliver(ctx, proposal, file))
        elif proposal.was_in(ctx.location):
            if not proposal.was_seen_as(ctx.location, proposal.text):
                _log_displaced(ctx, proposal, text)
            _refresh(ctx, proposal, file, text)
        else:
            _log_displaced(ctx, proposal, text)
    return written


def refresh_edited(ctx: Context, paired: list[ProposalPairing]) -> None:
    """Carry this tree's edits to the copies that have no other edit, and do nothing else."""
    for pairing, file, text in _with_texts(ctx, paired):
        proposal = pairing.proposal
        if proposal.was_seen_as(ctx.location, proposal.text) and text != proposal.text:
            _refresh(ctx, proposal, file, text)


def _with_texts(ctx: Context, paired: list[ProposalPairing]) -> Iterator[_InTree]:
    """Yield each pairing whose file can be read, with that file and its text as now staged."""
    for pairing in paired:
        file = pairing.file or pairing.proposal.file
        try:
            text = ctx.write.read(file)
        except Refusal:
            # `check` reports such a file, and its copy is left as it is.
            continue
        if text is not None:
            yield _InTree(pairing, file, text)


def _deliver(ctx: Context, proposal: Proposal, file: str) -> str:
    ctx.write.put(file, proposal.text)
    keep(ctx, proposal.seen_in(ctx.location, proposal.text), proposal)
    return file


def _refresh(ctx: Context, proposal: Proposal, file: str, text: str) -> None:
    """Make the tree's text that of the copy, unless it has been reviewed here.

    A review travels only by git, together with the decision that records it.
    """
    if _status_in(proposal, text) == _status_in(proposal, proposal.text):
        edited = structs.replace(proposal, file=file, text=text, is_edited=True)
        keep(ctx, edited.seen_in(ctx.location, text), proposal)


def _status_in(proposal: Proposal, text: str) -> str | None:
    record = _record_in(proposal, text)
    if record is None or isinstance(record, Failure):
        return None
    return record.status


def _log_displaced(ctx: Context, proposal: Proposal, text_in_tree: str) -> None:
    """Log an edited copy once, if it says anything that the tree's file does not.

    What a worker first told of a failure is already in that failure's own log line.
    """
    missing = set(proposal.text.splitlines()).difference(text_in_tree.splitlines())
    if not proposal.is_edited or all(line.startswith("status:") for line in missing):
        return
    observation_id = ids.derived_id("observation", proposal.name, proposal.text)
    if ctx.log.get(observation_id):
        return
    told = f"Another version of {proposal.file}:\n{proposal.text}"
    observation = ctx.entry(
        "observation", id=observation_id, kind="version", detail=told[:_MOST_LOGGED_CHARACTERS]
    )
    ctx.write.append(structs.replace(observation, role=Role.WORKER.value))
    ctx.write.bring([observation_id])


def keep(ctx: Context, updated: Proposal | None, proposal: Proposal) -> None:
    """Once the open change lands, replace a copy, or with None remove it."""
    if updated != proposal and ctx.write.can_write_outbox:
        ctx.write.after_landing(partial(_store, updated, proposal))


def _store(updated: Proposal | None, proposal: Proposal, workspace: Workspace) -> None:
    content = updated.encoded() if updated else None
    workspace.store(proposal.path(workspace.location.shared), content)
