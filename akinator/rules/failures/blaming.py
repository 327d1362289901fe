"""Saying that a rule caused a failure, and taking that back."""

from akinator.model import ids
from akinator.model.results import Recorded, command
from akinator.rules.adoption import adopting
from akinator.rules.links import link, unlink
from akinator.store.context import Context


def caused(ctx: Context, rule: str, failure: str, *, undo: bool = False) -> Recorded:
    """Note in a rule's frontmatter that it caused a failure, or take that back."""
    ctx.require_supervisor("say that a rule caused a failure")
    found = ctx.records.rule(rule)
    if not undo:
        return blame(ctx, rule, ctx.records.failure(failure).id)
    if found.named_line:
        return Recorded(found.id, ["That line is not adopted, so it lists no failure."])
    # An id that names no failure any more can be taken back too.
    failure_id = ids.qualified("failure", failure)
    if failure_id not in found.refs("caused"):
        failure_id = ctx.records.failure(failure).id
    if unlink(ctx, found, "caused", failure_id):
        return Recorded(found.id, [f"{found.file} no longer lists {failure_id}."])
    return Recorded(found.id, [f"{found.file} did not list {failure_id}."])


def blame(ctx: Context, rule: str, failure_id: str) -> Recorded:
    """Add a failure to a rule's `caused`."""
    ctx.require_supervisor("say that a rule caused a failure")
    [found], notes = adopting(ctx, [rule])
    verb = "now lists" if link(ctx, found, "caused", failure_id) else "already lists"
    brief = command("evolve", ids.short(found.id))
    notes.append(f"{found.file} {verb} {failure_id}. See both sides: {brief}")
    return Recorded(found.id, notes)
