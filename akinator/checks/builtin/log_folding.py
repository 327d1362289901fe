"""Log lines of one id that do not add up to one record."""

from collections.abc import Iterator
from typing import Any

import msgspec

from akinator.checks.builtin.duplicate_id import DUPLICATE_ID
from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.model.results import command
from akinator.store import audit
from akinator.store.context import Context
from akinator.store.index import LOG

ORPHAN_CHANGE = Code(
    name="orphan-change",
    severity="warning",
    summary="A log line changes a record that is not there",
    help="A `set` line changes a record that no line creates. Restore or merge that record's "
    "first line.",
)

# Two people may record the same thing, and then their lines differ only in these.
_ABOUT_THE_WRITER = ("at", "by", "role")


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each id that no line creates, or that two lines create differently."""
    if inspection.changes and not inspection.changes.added_lines:
        return
    ctx = inspection.ctx
    if inspection.changes:
        findings = list(_findings(ctx, {added.entry.id for added in inspection.changes.added}))
    else:
        findings = ctx.index.cached(
            "check-folding", LOG, list[Finding], lambda: list(_findings(ctx))
        )
    for finding in inspection.on_new_log_lines(findings):
        if finding.code != ORPHAN_CHANGE.name or not inspection.is_partial("log"):
            yield finding


def _findings(ctx: Context, among: set[str] | None = None) -> Iterator[Finding]:
    for lines in audit.folded_lines(ctx.index, among):
        record_id = lines[0].id
        creating = [line for line in lines if _content(line)["op"] == "new"]
        if creating:
            findings = list(_duplicates(creating))
        elif ctx.log.get(record_id):
            # The line that creates it is in the outbox.
            continue
        else:
            findings = [_orphan(lines[0])]
        if findings and not ctx.log.rulings("correction", record_id):
            yield from findings


def _content(line: audit.Line) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.json.decode(line.data)
    return {name: value for name, value in fields.items() if name not in _ABOUT_THE_WRITER}


def _orphan(line: audit.Line) -> Finding:
    message = (
        f"It changes {line.id}, which no line creates. Restore or merge that record's first line."
    )
    return ORPHAN_CHANGE.finding(line.file, line.number, message)


def _duplicates(creating: list[audit.Line]) -> Iterator[Finding]:
    first, *others = creating
    for line in others:
        if _content(line) != _content(first):
            message = (
                f"{first.file}:{first.number} also creates {line.id}, differently, and the earlier "
                f"one counts. To accept that: {command('correct', line.id, '--why', 'TEXT')}"
            )
            yield DUPLICATE_ID.finding(line.file, line.number, message, "warning")


CHECK = Check(find, [ORPHAN_CHANGE, DUPLICATE_ID], knows_what_is_new=True)
