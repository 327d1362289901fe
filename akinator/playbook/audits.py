"""The audits that the model was never heard on. Without its answers, nothing checks a rule."""

from msgspec import Struct

from akinator.model.entries import Entry
from akinator.playbook import entries
from akinator.store.context import Context
from akinator.store.queries.audits import audits_without_case, cited_audits


class UnansweredAudit(Struct, frozen=True):
    """A situation that a rule answered and drew for an audit, and that has no recorded case.

    :ivar id: The decision that logs the rule's answer.
    """

    id: str
    rule: str
    entity: str
    at: str
    features: dict[str, float | bool]
    situation_id: str


def unanswered(ctx: Context) -> list[UnansweredAudit]:
    """Return the unanswered audits of the active rules, in the order in which they were logged."""
    active = {rule.id for rule in ctx.docs.rules("active") if rule.playbook is not None}
    if not active:
        return []
    # A decision that names an audit gives up on it, and on the rule's earlier ones.
    given_up = cited_audits(ctx.log, entries.FIRE, ignoring=entries.CASE)
    last_given_up = {fire.knowledge[0]: _place(fire) for fire in given_up if fire.knowledge}

    found = []
    for fire in ctx.log.live(audits_without_case(ctx.log, entries.FIRE, entries.CASE)):
        rule = next(iter(fire.knowledge), "")
        if rule not in active or _place(fire) <= last_given_up.get(rule, ""):
            continue
        if data := entries.data_of(fire, entries.SituationData):
            situation = (data.entity, data.at, data.features, data.situation_id)
            found.append(UnansweredAudit(fire.id, rule, *situation))
    return found


def _place(fire: Entry) -> str:
    """Return a text that sorts as the log does."""
    return f"{fire.at} {fire.id}"
