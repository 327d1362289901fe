"""The rules that await evolution. `orient` asks for them, so this module imports little."""

from typing import cast

from akinator.model import ids
from akinator.model.debts import Debt
from akinator.model.documents import Rule
from akinator.model.results import command
from akinator.rules.status import AWAITING_ACCEPTANCE
from akinator.store.context import Context


def awaiting(ctx: Context) -> list[Debt]:
    """Return a debt for each rule in force that caused a failure whose cost nobody accepted."""
    unaccepted = _unaccepted_failures(ctx)
    if not unaccepted:
        return []
    drafts = draft_successors(ctx)
    debts = []
    for rule in cast(list[Rule], ctx.docs.with_ids("rule", unaccepted)):
        if rule.in_force:
            debts.append(_debt(rule, sorted(unaccepted[rule.id]), drafts.get(rule.id)))
    return debts


def draft_successors(ctx: Context) -> dict[str, Rule]:
    """Return the draft that would supersede a rule, by the id of each rule that has one."""
    supersessions = ctx.docs.supersessions("rule")
    successor_ids = [successor for _, successor in supersessions]
    drafts = {}
    for rule in cast(list[Rule], ctx.docs.with_ids("rule", successor_ids)):
        if rule.status in AWAITING_ACCEPTANCE and rule.playbook is None:
            drafts[rule.id] = rule
    return {old: drafts[new] for old, new in supersessions if new in drafts}


def _unaccepted_failures(ctx: Context) -> dict[str, set[str]]:
    """Return, by rule, the failures that it caused and that no decision to keep it covers."""
    caused: dict[str, set[str]] = {}
    for bond in ctx.docs.links("rule", "caused"):
        if bond.target:
            caused.setdefault(bond.source, set()).add(bond.target)
    # With nothing caused, the log need not be indexed.
    if not caused:
        return {}
    for ruling in ctx.log.rulings("keep"):
        for rule_id in caused.keys() & ruling.refs:
            caused[rule_id] -= set(ruling.data.get("caused", ()))
    return {rule_id: failure_ids for rule_id, failure_ids in caused.items() if failure_ids}


def _debt(rule: Rule, failure_ids: list[str], draft: Rule | None) -> Debt:
    """Return a rule's debt, with the commands to read about it, replace it or keep it."""
    name = ids.short(rule.id)
    if draft:
        replace = command("supersede", name, "--by", ids.short(draft.id))
    else:
        replace = command("evolve", name, "--draft")
    keep = command("evolve", name, "--keep", "--why", "The cost is accepted")
    summary = f"{rule.title}: caused {', '.join(failure_ids)}"
    return Debt("evolution", rule.id, summary, [command("evolve", name), replace, keep])
