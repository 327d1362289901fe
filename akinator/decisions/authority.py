"""Who may decide.

Citing is not authority, so nothing here is ever handed what a decision rests on.
"""

from akinator.model.documents import Knowledge
from akinator.model.entries import Entry, Role
from akinator.model.errors import Refusal
from akinator.model.results import command
from akinator.store.context import Context

_ASK_FOR_A_GRANT = "Ask the owner to add accepted knowledge that grants this class."


def authorise(ctx: Context, decision_class: str, approved_by: str) -> str:
    """Raise Refusal for a decision that this role may not make.

    :param approved_by: The standing rule that is said to allow it, if any.
    :return: The full id of that standing rule, or nothing.
    """
    ctx.require_supervisor("decide")
    if approved_by:
        standing = ctx.records.knowledge(approved_by)
        if flaw := _flaw(ctx, standing, decision_class):
            raise Refusal(
                f"{standing.id} cannot approve {decision_class} decisions: {flaw}",
                _ASK_FOR_A_GRANT,
                terminal_remedy=f"The owner can run: {_grant_command(decision_class)}",
            )
        return standing.id
    if decision_class in ctx.config.guarded and ctx.role != Role.OWNER:
        raise Refusal(
            f"{decision_class} decisions are guarded, and must be approved by a standing rule",
            _ASK_FOR_A_GRANT,
            terminal_remedy=f"The owner adds one with: {_grant_command(decision_class)}",
            parameters=("approved_by",),
        )
    return ""


def _grant_command(decision_class: str) -> str:
    add_knowledge = ("--as", "owner", "knowledge", "add", "--statement", "TEXT")
    return command(*add_knowledge, "--grants", decision_class, "--accept")


def _flaw(ctx: Context, standing: Knowledge, decision_class: str) -> str:
    """Return why a standing rule does not approve this class of decision, or nothing."""
    # Anyone can type `grants` into a file, so only the owner's line in the log counts.
    grants = [
        grant
        for grant in ctx.log.rulings("grant", standing.id)
        if grant.role == Role.OWNER and grant.grants == decision_class
    ]
    if not grants:
        return "the log shows no such grant by the owner"
    if not standing.in_force:
        return f"it is {standing.status}, not accepted"
    if standing.has_expired(ctx.now()):
        return "it has expired"
    if all(_was_reworded(standing, grant) for grant in grants):
        return "it was reworded after the owner granted it"
    return ""


def _was_reworded(standing: Knowledge, grant: Entry) -> bool:
    return standing.id in grant.digests and grant.digests[standing.id] != standing.digest
