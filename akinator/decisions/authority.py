"""Who may decide. Citing is not authority, so nothing here is ever handed what a decision rests on."""

from akinator.model.documents import Knowledge
from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.model.results import command
from akinator.store.context import Context


def authorise(ctx: Context, decision_class: str, approved_by: str) -> str:
    """Refuse a decision that this role may not make. Gives the full id of its standing rule, if it names one."""
    ctx.require_supervisor("decide")
    how = command(
        "--as",
        "owner",
        "knowledge",
        "add",
        "--statement",
        "TEXT",
        "--grants",
        decision_class,
        "--accept",
    )
    if not approved_by:
        if decision_class in ctx.config.guarded and ctx.role != Role.OWNER:
            raise Refusal(
                f"{decision_class} decisions are guarded, and need --approved-by a standing rule",
                f"The owner adds one with: {how}",
            )
        return ""
    standing = ctx.records.knowledge(approved_by)
    if flaw := _flaw(ctx, standing, decision_class):
        raise Refusal(
            f"{standing.id} cannot approve {decision_class} decisions: {flaw}",
            f"The owner can run: {how}",
        )
    return standing.id


def _flaw(ctx: Context, standing: Knowledge, decision_class: str) -> str:
    grants = [
        it
        for it in ctx.log.rulings("grant", standing.id)
        if it.role == Role.OWNER and it.grants == decision_class
    ]
    if not grants:
        return "the log shows no such grant by the owner"
    if not standing.in_force:
        return f"it is {standing.status}, not accepted"
    if standing.has_expired(ctx.now()):
        return "it has expired"
    if all(it.digests.get(standing.id, standing.digest) != standing.digest for it in grants):
        return "it was reworded after the owner granted it"
    return ""
