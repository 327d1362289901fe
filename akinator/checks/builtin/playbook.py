"""Promoted rules that do not load, or that are not approved as they stand."""

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.config import CONFIG_FILE
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.store.context import Context

PLAYBOOK = Code(
    name="playbook",
    severity="error",
    summary="A promoted rule cannot be loaded",
    help="A promoted rule does not load, and the message says what to mend. It is a warning when "
    "none could be checked, as without the `playbook` extra.",
)
PLAYBOOK_UNAPPROVED = Code(
    name="playbook-unapproved",
    severity="warning",
    summary="A promoted rule is not approved as it stands",
    help="A promoted rule looks in force, and has no approval as it now stands. Have the owner "
    "run `akinator playbook approve`.",
)


def find(inspection: Inspection) -> list[Finding]:
    """Return what the playbook finds wrong with its rules, if the ledger has any."""
    promoted = [rule for rule in inspection.rules if rule.playbook is not None]
    if not promoted:
        return []
    findings = _ask_playbook(inspection.ctx, promoted[0])
    if inspection.changes is None:
        return findings
    changed = set(inspection.changes.files)
    if CONFIG_FILE in changed or inspection.ctx.config.playbook.get("spec") in changed:
        return findings
    return [finding for finding in findings if finding.file in changed]


def _ask_playbook(ctx: Context, first_promoted: Rule) -> list[Finding]:
    from akinator.playbook.status import findings

    try:
        return findings(ctx)
    except Refusal as refusal:
        message = f"Promoted rules were not checked: {refusal.cause}. {refusal.remedy}"
        file = refusal.file or first_promoted.file
        return [PLAYBOOK.finding(file, refusal.line or 1, message, "warning")]


CHECK = Check(find, [PLAYBOOK, PLAYBOOK_UNAPPROVED], knows_what_is_new=True)
