"""A log record that cites an id which no record has."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from akinator.checks.builtin.unresolved_link import DANGLING_ID
from akinator.checks.definition import Check
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.model.results import command, counted
from akinator.sources.registry import SOURCES
from akinator.store import audit
from akinator.store.areas import is_note
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS, LOG

if TYPE_CHECKING:
    from akinator.checks.changes import Changes

_RULE_FILE_SUFFIXES = (".md", *(folder.suffix for source in SOURCES for folder in source.folders))


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield one finding for each missing id, however many records cite it."""
    ctx = inspection.ctx
    if inspection.changes:
        by_missing_id = _by_missing_id(ctx, among=_touched_ids(inspection.changes))
    else:
        by_missing_id = ctx.index.cached(
            "check-citations", (*DOCUMENTS, *LOG), dict[str, Finding], lambda: _by_missing_id(ctx)
        )
    for record_id in by_missing_id:
        # Notes are moved, merged and pruned by the people who keep them.
        if not is_note(ctx.config, record_id) and not inspection.may_be_left_out(record_id):
            yield by_missing_id[record_id]


def _touched_ids(changes: "Changes") -> set[str]:
    """Return the ids that a change cites, and those whose record it may have taken away."""
    # This loads the code that writes, which a plain `check` has no other use for.
    from akinator.store.outbox import cited_by

    touched = set(changes.former_ids)
    for added in changes.added:
        touched.update(cited_by(added.entry), [added.entry.approved_by])
    return touched


def _by_missing_id(ctx: Context, among: set[str] | None = None) -> dict[str, Finding]:
    withdrawn = ctx.log.withdrawn()
    findings = {}
    unanswered = audit.unanswered_citations(ctx.index, among)
    for target, citations in groupby(unanswered, attrgetter("target")):
        standing = [citation for citation in citations if citation.id not in withdrawn]
        if standing and target not in withdrawn:
            findings[target] = _finding(target, standing)
    return findings


def _finding(target: str, citations: list[audit.UnansweredCitation]) -> Finding:
    """Return an error only where `correct` can settle it, since a log line cannot be edited."""
    decisions = [citation for citation in citations if citation.type == "decision"]
    # Another tool's rule has its path as its id, and that tool's users may move it at will.
    is_another_tools = target.startswith("rule/") and target.endswith(_RULE_FILE_SUFFIXES)
    can_be_settled = bool(decisions) and not is_another_tools
    first = decisions[0] if can_be_settled else citations[0]
    message = f"{first.id} cites {target}"
    if len(citations) > 1:
        message += f", as do {counted(len(citations) - 1, 'other')}"
    message += ", and no such record exists. Restore or merge it"
    if not can_be_settled:
        return DANGLING_ID.finding(first.file, first.line, f"{message}.", "warning")
    correct = command("correct", first.id, "--why", "TEXT")
    return DANGLING_ID.finding(first.file, first.line, f"{message}, or run: {correct}")


CHECK = Check(find, [DANGLING_ID], knows_what_is_new=True)
