"""A rule, failure or piece of knowledge that a change deleted."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.checks.loss import Loss, as_finding, loss
from akinator.model.documents import Knowledge, Rule
from akinator.model.findings import Finding, Severity
from akinator.sources.registry import source_of
from akinator.store import worktree

if TYPE_CHECKING:
    from akinator.checks.changes import Changes

DELETED_RECORD = Code(
    name="deleted-record",
    severity="error",
    summary="A rule, failure or lesson was deleted",
    help="Only with `--since`: a rule, ADR, failure or lesson was deleted. Restore it, and retire "
    "or supersede it instead. Moving or renumbering one is fine. It is a warning for an agent's "
    "rule file.",
)

_INSTEAD = {
    "rule": "Retire or supersede it instead.",
    "knowledge": "Retire it instead.",
    "failure": "Keep it.",
}


def find(inspection: Inspection) -> Iterator[Finding]:
    if inspection.changes:
        yield from map(as_finding, deleted_records(inspection.changes))


def deleted_records(changes: "Changes") -> Iterator[Loss]:
    """Yield each record of the past whose file is gone, and that no other file now holds."""
    for old, new in changes.records:
        if old is None or new is not None or worktree.exists(changes.ctx, old.file):
            continue
        # Notes are merged and pruned by the people who keep them.
        if isinstance(old, Knowledge) and old.is_note:
            continue
        is_an_agents = isinstance(old, Rule) and not source_of(old).is_record
        severity: Severity = "warning" if is_an_agents else "error"
        cause = f"{old.id} was deleted. {_INSTEAD[old.type]}"
        yield loss(DELETED_RECORD, severity, old.file, 1, cause, changes.restore_command(old.file))


CHECK = Check(find, [DELETED_RECORD], knows_what_is_new=True)
