"""A rule that caused a failure is replaced, or kept with its cost accepted. It is never deleted."""

from collections.abc import Sequence
from typing import cast

from akinator.formats import new_text as fresh
from akinator.model import ids
from akinator.model.debts import Debt
from akinator.model.documents import Failure, Rule
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command, counted
from akinator.store.context import Context


def awaiting(ctx: Context) -> list[Debt]:
    """The rules in force that caused a failure whose cost nobody has accepted."""
    scars: dict[str, set[str]] = {}
    for bond in ctx.docs.bonds("rule", "caused"):
        scars.setdefault(bond.source, set()).update(filter(None, [bond.target]))
    for kept in ctx.log.rulings("keep") if scars else ():
        for rule_id in scars.keys() & kept.refs:
            scars[rule_id] -= set(kept.data.get("caused", ()))
    scarred = cast(
        list[Rule], ctx.docs.with_ids("rule", (rule_id for rule_id in scars if scars[rule_id]))
    )
    drafts = _drafts(ctx) if scarred else {}
    return [
        _debt(rule, sorted(scars[rule.id]), drafts.get(rule.id))
        for rule in scarred
        if rule.in_force
    ]


def _debt(rule: Rule, failures: list[str], draft_rule: Rule | None) -> Debt:
    name = ids.short(rule.id)
    replace = command("evolve", name, "--draft")
    if draft_rule:
        replace = command("supersede", name, "--by", ids.short(draft_rule.id))
    commands = [
        command("evolve", name),
        replace,
        command("evolve", name, "--keep", "--why", "The cost is accepted"),
    ]
    return Debt("evolution", rule.id, f"{rule.title}: caused {', '.join(failures)}", commands)


def _drafts(ctx: Context) -> dict[str, Rule]:
    """The draft successor of each rule that has one."""
    pairs = ctx.docs.supersessions("rule")
    new_rules = cast(list[Rule], ctx.docs.with_ids("rule", (new for _, new in pairs)))
    pending = {
        it.id: it for it in new_rules if it.status in ("draft", "proposed") and it.playbook is None
    }
    return {old: pending[new] for old, new in pairs if new in pending}


def draft(ctx: Context, rules: Sequence[str]) -> Recorded:
    """Write the successor of one or two rules as a draft that carries what it must satisfy."""
    from akinator.formats.markdown.sections import inert
    from akinator.rules import authoring, brief

    old = brief.named(ctx, rules)
    for rule in old:
        _require_in_force(rule)
    drafts = _drafts(ctx)
    if (existing := drafts.get(old[0].id)) and all(drafts.get(rule.id) == existing for rule in old):
        return Recorded(existing.id, [f"There is already a draft: {existing.file}."])
    caused = [failure for rule in old for failure in brief.failures_of(ctx, rule, "caused")]
    fields = {
        "status": "draft",
        "scope": list(dict.fromkeys(glob for it in old for glob in it.scope))
        if all(it.scope for it in old)
        else [],
        "supersedes": [rule.id for rule in old],
        "introduced_by": caused[-1].id if caused else "",
    }
    sections = {
        "Purpose": "\n\n".join(inert(brief.purpose(ctx, rule)) for rule in old).strip(),
        "Constraints": brief.constraints(ctx, old),
        "Mandatory rules": authoring.mandate_list(old, "###"),
    }
    rule_id, file = authoring.create(ctx, f"{old[0].title}, revised", fields, sections)
    finish = command("supersede", *(ids.short(rule.id) for rule in old), "--by", ids.short(rule_id))
    return Recorded(
        rule_id,
        [f"Wrote {file} as a draft. Rewrite its mandates to meet its constraints, then: {finish}"],
    )


def keep(ctx: Context, rule: str, *, why: str) -> Recorded:
    """Accept what a rule has cost so far. It awaits evolution again when it causes another failure."""
    from akinator.rules.brief import failures_of

    ctx.require_supervisor("keep a rule")
    found = ctx.records.rule(rule)
    _require_in_force(found)
    caused: list[Failure] = failures_of(ctx, found, "caused")
    if not caused:
        raise Refusal(
            f"{found.id} has caused no failure, so there is no cost to accept",
            "See `akinator caused`.",
        )
    what = f"Kept {found.id}, accepting {counted(len(caused), 'failure')}"
    data = {"caused": [failure.id for failure in caused]}
    ruling = ctx.ruling("keep", what, [found.id], why=fresh.free_text(why, "--why"), data=data)
    ctx.write.append(ruling)
    return Recorded(ruling.id, [f"{what}."])


def _require_in_force(rule: Rule) -> None:
    if not rule.in_force:
        remedy = (
            f"Work on its successor, {', '.join(rule.successors)}."
            if rule.successors
            else "Name a rule in force."
        )
        raise Refusal(f"{rule.id} is {rule.status}", remedy)


def supersede(
    ctx: Context, old: Sequence[str], *, by: str, why: str = "", adr: str = ""
) -> Recorded:
    """Replace rules with a successor, and put it in force if it is a draft.

    The successor is written first and says all that is needed, so a crash before the rest leaves a valid ledger.
    """
    from akinator.rules import authoring, links

    ctx.require_supervisor("supersede a rule")
    new = ctx.records.rule(by)
    named = ctx.records.find_ids(old, "rule")
    if not named:
        raise Refusal("no rule to replace was named", "Name one before --by.")
    implied = [] if new.in_force else links.targets(ctx, new, "supersedes")
    replaced = [ctx.records.rule(rule_id) for rule_id in dict.fromkeys((*named, *implied))]
    for rule in replaced:
        _check_succession(ctx, rule, new)
    data = authoring.adr_data(ctx, adr)
    authoring.put_in_force(ctx, new, why)
    changed = [links.link(ctx, new, "supersedes", rule.id) for rule in replaced]
    changed += [links.link(ctx, rule, "superseded_by", new.id) for rule in replaced]
    what = f"{new.id} supersedes {', '.join(rule.id for rule in replaced)}"
    logged = {
        rule_id for ruling in ctx.log.rulings("supersession", new.id) for rule_id in ruling.refs
    }
    if any(changed) or not logged.issuperset(named):
        ctx.write.append(
            ctx.ruling(
                "supersession", what, [*(it.id for it in replaced), new.id], why=why, data=data
            )
        )
    notes = [
        note
        for rule in replaced
        for note in (*_unrevised(rule, new), *authoring.still_loaded(rule))
    ]
    return Recorded(new.id, [f"{what}.", *notes])


def _unrevised(old: Rule, new: Rule) -> list[str]:
    """A draft starts as a copy. Putting it in force as it is clears the debt and mends nothing."""
    is_copy = (old.scope, [it.text for it in old.mandates]) == (
        new.scope,
        [it.text for it in new.mandates],
    )
    if not (is_copy and old.mandates and old.refs("caused")) or new.playbook is not None:
        return []
    return [
        f"Its mandates and scope are still those of {old.id}, so it will cost the same. Edit {new.file}."
    ]


def _check_succession(ctx: Context, old: Rule, new: Rule) -> None:
    from akinator.rules.brief import predecessors

    if old.id == new.id:
        raise Refusal(f"{old.id} cannot supersede itself", "Name another rule after --by.")
    if new.id in predecessors(ctx, old.id):
        raise Refusal(
            f"{old.id} descends from {new.id}, so this would make a cycle",
            "Write a new rule instead.",
        )
    if old.successors and new.id not in old.successors:
        raise Refusal(
            f"{old.id} is already superseded by {', '.join(old.successors)}",
            "Supersede that one instead.",
        )
