"""The rules that await evolution. `orient` asks for them, so this module imports little."""

from typing import cast

from akinator.model import ids
from akinator.model.debts import Debt
from akinator.model.documents import Rule
from akinator.model.results import command
from akinator.rules import waivers
from akinator.rules.status import AWAITING_ACCEPTANCE
from akinator.store.context import Context

# One waiver is an exception. This many say that the rule is drawn in the wrong place.
WAIVERS_TO_EVOLVE = 3


def awaiting(ctx: Context) -> list[Debt]:
    """Return a debt for each rule in force whose failures or waivers nobody has accepted."""
    failures = _unaccepted_failures(ctx)
    waived = unaccepted_waivers(ctx)
    if not failures and not waived:
        return []
    drafts = draft_successors(ctx)
    debts = []
    for rule in cast(list[Rule], ctx.docs.with_ids("rule", {*failures, *waived})):
        costs = []
        if rule.id in failures:
            costs.append(f"caused {', '.join(sorted(failures[rule.id]))}")
        if rule.id in waived:
            costs.append(f"waived {len(waived[rule.id])} times")
        if rule.in_force:
            debts.append(_debt(rule, costs, drafts.get(rule.id)))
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
    _drop_accepted(ctx, caused, "caused")
    return {rule_id: failure_ids for rule_id, failure_ids in caused.items() if failure_ids}


def unaccepted_waivers(ctx: Context) -> dict[str, set[str]]:
    """Return, by rule, the waivers that no decision to keep it covers, where there are enough."""
    waived = {
        rule_id: {each.decision.id for each in standing}
        for rule_id, standing in waivers.by_rule(ctx).items()
    }
    _drop_accepted(ctx, waived, "waived")
    return {rule_id: found for rule_id, found in waived.items() if len(found) >= WAIVERS_TO_EVOLVE}


def _drop_accepted(ctx: Context, costs: dict[str, set[str]], field: str) -> None:
    """Take out of each rule's costs the ids that a decision to keep it lists in this field."""
    if not costs:
        return
    survivors = ctx.docs.merges.survivors()
    for ruling in ctx.log.rulings("keep"):
        for rule_id in costs.keys() & ruling.refs:
            accepted = ruling.data.get(field, ())
            costs[rule_id] -= {survivors.get(name, name) for name in accepted}


def _debt(rule: Rule, costs: list[str], draft: Rule | None) -> Debt:
    """Return a rule's debt, with the commands to read about it, replace it or keep it."""
    name = ids.short(rule.id)
    if draft:
        replace = command("supersede", name, "--by", ids.short(draft.id))
    else:
        replace = command("evolve", name, "--draft")
    keep = command("evolve", name, "--keep", "--why", "The cost is accepted")
    summary = f"{rule.title}: {'; '.join(costs)}"
    return Debt("evolution", rule.id, summary, [command("evolve", name), replace, keep])
