"""Which findings are new since a merge base, so that a repository with old ones can gate its changes today."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from akinator.checks import check, links, log_health, losses
from akinator.checks.changes import Changes
from akinator.model.config import CONFIG_FILE
from akinator.model.documents import Rule
from akinator.model.findings import Finding
from akinator.store import worktree
from akinator.store.context import Context
from akinator.store.history import at_ref
from akinator.store.outbox import cited_by


def new_findings(
    ctx: Context,
    ref: str,
    in_files: list[Finding],
    in_lines: list[Finding],
    in_playbook: list[Finding],
) -> list[Finding]:
    """The past's log is never indexed: the lines that were added and removed tell all that is needed of it."""
    with at_ref(ctx, ref) as past:
        changes = Changes(ctx, past)
        added = {(line.file, line.number) for line in changes.added_lines}
        inputs = {CONFIG_FILE, ctx.config.playbook.get("spec")}
        return [
            *_new_in_files(changes, in_files),
            *(it for it in in_lines if (it.file, it.line) in added),
            *(it for it in in_playbook if {it.file, *inputs}.intersection(changes.files)),
            *_newly_dangling(changes),
            *losses.findings(changes),
        ]


def _new_in_files(changes: Changes, present: list[Finding]) -> Iterator[Finding]:
    """A finding is old if the past had its like in the same record, on whatever line."""
    moved = {old.file: new.file for old, new in changes.records if old and new}
    past = _past_findings(changes) if present else []

    @cache
    def lines(side: Context, file: str) -> list[bytes]:
        return worktree.read(side, file).split(b"\n")

    def text(side: Context, finding: Finding) -> bytes:
        return b"".join(lines(side, finding.file)[finding.line - 1 : finding.line]).strip()

    alike = Counter((it.code, moved.get(it.file, it.file), it.message) for it in past)
    same = Counter(
        (it.code, moved.get(it.file, it.file), it.message, text(changes.past, it)) for it in past
    )
    on_changed_lines = []
    for finding in present:
        key = (finding.code, finding.file, finding.message)
        if alike[key] and same[*key, text(changes.ctx, finding)]:
            same[*key, text(changes.ctx, finding)] -= 1
            alike[key] -= 1
        else:
            on_changed_lines.append(finding)
    for finding in on_changed_lines:
        key = (finding.code, finding.file, finding.message)
        alike[key] -= 1
        if (
            alike[key] < 0 or finding.code == "secret"
        ):  # its message is the same for any other secret
            yield finding


def _past_findings(changes: Changes) -> list[Finding]:
    past = changes.past
    records = links.documents(past)
    targets = {
        it.target.partition("::")[0]
        for rule in records
        if isinstance(rule, Rule)
        for it in rule.mechanisms
    }
    past.fetch(
        [
            ".gitmodules",
            *targets,
            *(path for path in past.base.tree if path.rpartition("/")[2] in targets),
        ]
    )
    return list(
        check.of_files(
            past, records, lambda cited: check.existing(changes.ctx, cited) | _former_ids(changes)
        )
    )


def _former_ids(changes: Changes) -> set[str]:
    return {old.id for old, _ in changes.records if old} | {
        entry.id for _, entry in changes.removed
    }


def _newly_dangling(changes: Changes) -> Iterator[Finding]:
    cited = {it for _, entry in changes.added for it in (*cited_by(entry), entry.approved_by)}
    touched = cited | _former_ids(changes)
    return (
        finding for target, finding in log_health.dangling(changes.ctx).items() if target in touched
    )
