"""The short path from an open problem to a fixed one."""

from akinator.decisions import problems
from akinator.decisions.authority import authorise
from akinator.decisions.decisions import GENERAL_CLASS
from akinator.decisions.observations import outcome_entry
from akinator.formats.new_text import free_text
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command
from akinator.store.context import Context


def resolve(
    ctx: Context, problem: str, *, fix: str, confirmed: bool = False, lesson: str = ""
) -> Recorded:
    """Record the decision, the confirmed outcome, the new status and the lesson at once.

    The result's id is the decision's.
    """
    authorise(ctx, GENERAL_CLASS, approved_by="")
    found = ctx.records.entry(problem, "problem")
    if found.status == "resolved":
        verify = command("outcome", found.id, "--result", "confirmed")
        raise Refusal(
            f"{found.id} is already resolved",
            "Reopen it, or verify it with a confirmed outcome.",
            terminal_remedy=f"Reopen it with `problem set`, or verify it with: {verify}",
        )
    what = free_text(fix, "the fix")
    decision = ctx.entry("decision", cls=GENERAL_CLASS, what=what, refs=(found.id,))
    entries = [decision]
    if confirmed:
        outcome = outcome_entry(ctx, [found.id, decision.id], "confirmed")
        entries.append(outcome)
        notes = [f"Resolved {found.id}, confirmed by {outcome.id}."]
    else:
        notes = [f"Resolved {found.id}, not yet confirmed."]
    ctx.write.append(*entries)
    notes += problems.set_status(ctx, found.id, status="resolved").notes
    if lesson:
        # Only a lesson needs the Markdown writer, which is slow to import.
        from akinator.knowledge.authoring import add

        learned = add(ctx, lesson, evidence=[found.id, *(entry.id for entry in entries)])
        notes += [f"Its lesson is {learned.id}.", *learned.notes]
    return Recorded(decision.id, notes)
