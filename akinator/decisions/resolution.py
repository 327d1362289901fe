"""The short path from an open problem to a fixed one."""

from akinator.decisions import problems
from akinator.decisions.authority import authorise
from akinator.decisions.observations import outcome_entry
from akinator.formats.new_text import free_text
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command
from akinator.store.context import Context


def resolve(
    ctx: Context, problem: str, *, fix: str, confirmed: bool = False, lesson: str = ""
) -> Recorded:
    """Record the decision, the confirmed outcome, the new status and the lesson at once. Gives the decision's id."""
    authorise(ctx, "general", "")
    found = ctx.records.entry(problem, "problem")
    if found.status == "resolved":
        verify = command("outcome", found.id, "--result", "confirmed")
        raise Refusal(
            f"{found.id} is already resolved",
            f"Reopen it with `problem set`, or verify it with: {verify}",
        )
    decision = ctx.entry("decision", cls="general", what=free_text(fix, "--fix"), refs=(found.id,))
    staged = (
        [decision, outcome_entry(ctx, [found.id, decision.id], "confirmed")]
        if confirmed
        else [decision]
    )
    ctx.write.append(*staged)
    notes = [
        f"Resolved {found.id}"
        + (f", confirmed by {staged[1].id}." if confirmed else ", not yet confirmed.")
    ]
    notes += problems.set_status(ctx, found.id, status="resolved").notes
    if lesson:
        from akinator.knowledge.authoring import add

        learned = add(ctx, lesson, evidence=[found.id], staged=staged)
        notes += [f"Its lesson is {learned.id}.", *learned.notes]
    return Recorded(decision.id, notes)
