"""A change of status: the frontmatter says what holds, and the log says who changed it, when and why."""

from akinator.model.documents import Knowledge, Rule
from akinator.store.context import Context


def change_status(ctx: Context, document: Rule | Knowledge, status: str, why: str = "") -> None:
    ruling = ctx.ruling(
        "status", f"Set {document.id} to {status}", [document.id], why=why, data={"status": status}
    )
    if ctx.write.set_field(document, "status", status):
        ctx.write.append(ruling)
