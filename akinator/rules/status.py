"""Changing the status of a rule or a lesson."""

from akinator.model.documents import Knowledge, Rule
from akinator.store.context import Context

AWAITING_ACCEPTANCE = ("draft", "proposed")


def change_status(ctx: Context, document: Rule | Knowledge, status: str, why: str = "") -> None:
    """Set the status in the frontmatter and, if that changed it, log who did so and why."""
    # The ruling is made first, because making it checks that this role may.
    what = f"Set {document.id} to {status}"
    ruling = ctx.ruling("status", what, [document.id], why=why, data={"status": status})
    if ctx.write.set_field(document, "status", status):
        ctx.write.append(ruling)
