"""Changing the status of a rule or a lesson."""

from akinator.model.documents import Knowledge, Rule
from akinator.model.errors import Refusal
from akinator.store.context import Context

AWAITING_ACCEPTANCE = ("draft", "proposed")


def change_status(ctx: Context, document: Rule | Knowledge, status: str, why: str = "") -> None:
    """Set the status in the frontmatter and, if that changed it, log who did so and why."""
    # The ruling is made first, because making it checks that this role may.
    what = f"Set {document.id} to {status}"
    ruling = ctx.ruling("status", what, [document.id], why=why, data={"status": status})
    if ctx.write.set_field(document, "status", status):
        ctx.write.append(ruling)


def require_in_force(rule: Rule) -> None:
    """Raise Refusal for a rule that is not in force."""
    if rule.in_force:
        return
    remedy = "Name a rule in force."
    if rule.successors:
        remedy = f"Work on its successor, {', '.join(rule.successors)}."
    raise Refusal(f"{rule.id} is {rule.status}", remedy)
