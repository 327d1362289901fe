"""Replacing a rule that caused a failure, or keeping it with its cost accepted."""

from collections.abc import Sequence

from akinator.formats import new_text
from akinator.formats.markdown.escaping import inert
from akinator.formats.markdown.restating import may_forbid
from akinator.formats.scope.globs import escape
from akinator.model import ids
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command, counted, option
from akinator.rules import authoring, brief, forbidding, links, waivers
from akinator.rules.adoption import adopting
from akinator.rules.awaiting import draft_successors
from akinator.rules.chains import predecessors
from akinator.rules.listing import name_of
from akinator.rules.numbering import create
from akinator.rules.record_text import mandate_list
from akinator.rules.status import require_in_force
from akinator.rules.unguarded import unguarded
from akinator.store.context import Context

_MOST_EXCEPTIONS_OFFERED = 5


def draft(ctx: Context, rules: Sequence[str]) -> Recorded:
    """Write the successor of one or two rules as a draft that carries what it must satisfy."""
    for rule in brief.named(ctx, rules):
        require_in_force(rule)
    old, notes = adopting(ctx, rules)
    if existing := _common_draft(ctx, old):
        return Recorded(existing.id, [*notes, f"There is already a draft: {existing.file}."])
    fields = {
        "status": "draft",
        "scope": _joint_scope(old),
        "supersedes": [rule.id for rule in old],
        "introduced_by": _last_caused(ctx, old),
        **forbidding.as_fields(_joint_patterns(old)),
    }
    sections = {
        "Purpose": "\n\n".join(inert(brief.purpose(ctx, rule)) for rule in old).strip(),
        "Constraints": brief.constraints(ctx, old),
        "Mandatory rules": mandate_list(old, "###"),
    }
    new = create(ctx, f"{_subject(old[0])}, revised", fields, sections)
    finish = command("supersede", *(ids.short(rule.id) for rule in old), "--by", ids.short(new.id))
    advice = f"Rewrite its mandates to meet its constraints, then: {finish}"
    notes.append(f"Wrote {new.file} as a draft. {advice}")
    notes += _offer_of_exceptions(ctx, old, new.id)
    return Recorded(new.id, [*notes, *forbidding.advice(new.id, _joint_patterns(old))])


def _offer_of_exceptions(ctx: Context, old: list[Rule], draft_id: str) -> list[str]:
    """Return a note on how a draft can free the waived cases, which no mandate's words will."""
    files = {each.waiver.file for rule in old for each in waivers.of_rule(ctx, rule.id)}
    if not files:
        return []
    if len(files) > _MOST_EXCEPTIONS_OFFERED:
        return ["To free the waived cases, narrow its patterns or its scope."]
    options = [word for file in sorted(files) for word in option("--except", escape(file))]
    spare = command("rule", "set", ids.short(draft_id), *options)
    return [f"To free the waived cases, narrow its patterns, or spare their files: {spare}"]


def _subject(rule: Rule) -> str:
    """Return what a rule is about. An adopted one's title is the very order that is to change."""
    if rule.origin is None:
        return rule.title
    heading = rule.origin.heading
    if heading and not heading.endswith(":") and not may_forbid(heading):
        return heading
    return f"A line of {rule.origin.file}"


def _common_draft(ctx: Context, rules: list[Rule]) -> Rule | None:
    """Return the draft that would supersede all of these rules, if there is one."""
    drafts = draft_successors(ctx)
    first = drafts.get(rules[0].id)
    if all(drafts.get(rule.id) == first for rule in rules):
        return first
    return None


def _joint_scope(rules: list[Rule]) -> list[str]:
    """Return a scope that covers each of these rules'. An empty one means everywhere."""
    globs: list[str] = []
    for rule in rules:
        if not rule.scope:
            return []
        globs += rule.scope
    return list(dict.fromkeys(globs))


def _joint_patterns(rules: list[Rule]) -> forbidding.PatternEdit:
    """Return the patterns and the exceptions of these rules, each one once."""
    patterns = dict.fromkeys(pattern for rule in rules for pattern in rule.forbid)
    exceptions = dict.fromkeys(glob for rule in rules for glob in rule.exceptions)
    return forbidding.PatternEdit(list(patterns), list(exceptions))


def _last_caused(ctx: Context, rules: list[Rule]) -> str:
    """Return the id of the last failure that these rules list as caused, or nothing."""
    for rule in reversed(rules):
        if caused := links.targets(ctx, rule, "caused"):
            return caused[-1]
    return ""


def keep(ctx: Context, rule: str, *, why: str) -> Recorded:
    """Accept what a rule has cost so far. It awaits evolution again once it has cost more."""
    ctx.require_supervisor("keep a rule")
    found = ctx.records.rule(rule)
    require_in_force(found)
    caused = [failure.id for failure in links.failures_in(ctx, found, "caused")]
    waived = [each.decision.id for each in waivers.of_rule(ctx, found.id)]
    if not caused and not waived:
        name = ids.qualified("rule", name_of(found))
        raise Refusal(
            f"{name} has caused no failure, so there is no cost to accept",
            "See `akinator caused`.",
        )
    costs = []
    data = {"caused": caused}
    if caused:
        costs.append(counted(len(caused), "failure"))
    if waived:
        costs.append(counted(len(waived), "waiver"))
        data["waived"] = waived
    what = f"Kept {found.id}, accepting {' and '.join(costs)}"
    why = new_text.free_text(why, "the reason", parameters=("why",))
    ruling = ctx.ruling("keep", what, [found.id], why=why, data=data)
    ctx.write.append(ruling)
    return Recorded(ruling.id, [f"{what}."])


def supersede(
    ctx: Context, old: Sequence[str], *, by: str, why: str = "", adr: str = ""
) -> Recorded:
    """Replace rules with a successor, and put it in force if it is a draft."""
    ctx.require_supervisor("supersede a rule")
    named_rules, notes = adopting(ctx, old)
    [new], notes_on_successor = adopting(ctx, [by])
    named = ctx.records.find_ids([rule.id for rule in named_rules], "rule")
    if not named:
        raise Refusal("no rule to replace was named", "Name at least one besides its successor.")
    replaced = _replaced_rules(ctx, named, new)
    replaced_ids = [rule.id for rule in replaced]
    data = authoring.adr_data(ctx, adr)

    # The successor is written first and says all that is needed, so a crash before the rest
    # leaves a valid ledger.
    authoring.put_in_force(ctx, new, why)
    changed = [links.link(ctx, new, "supersedes", rule.id) for rule in replaced]
    changed += [links.link(ctx, rule, "superseded_by", new.id) for rule in replaced]

    what = f"{new.id} supersedes {', '.join(replaced_ids)}"
    # After such a crash the files say it all, and running this again adds the missing log line.
    if any(changed) or not _is_logged(ctx, named, new):
        refs = [*replaced_ids, new.id]
        ctx.write.append(ctx.ruling("supersession", what, refs, why=why, data=data))
    notes += [*notes_on_successor, f"{what}."]
    for rule in replaced:
        if _is_unrevised(ctx, rule, new):
            notes.append(
                f"Its mandates and scope are still those of {rule.id}, so it will cost the same. "
                f"Edit {new.file}."
            )
        notes += _notes_on_unguarded(ctx, rule, new)
        notes += authoring.notes_on_ending(ctx, rule)
    return Recorded(new.id, notes)


def _notes_on_unguarded(ctx: Context, old: Rule, new: Rule) -> list[str]:
    """Return a note for each failure that the old rule stopped, and that may now come back."""
    # A rule that was split has other successors, any of which may keep the lesson.
    found = unguarded(ctx, old, [new.id, *old.successors])
    return [f"{each.text} Next: {each.next_command}" for each in found]


def _replaced_rules(ctx: Context, named: Sequence[str], new: Rule) -> list[Rule]:
    """Return the rules that a successor will replace, or raise Refusal if it may not."""
    rule_ids = list(named)
    # Once a draft is in force it supersedes all that it lists, whether named here or not.
    if not new.in_force:
        rule_ids += links.targets(ctx, new, "supersedes")
    replaced = [ctx.records.rule(rule_id) for rule_id in dict.fromkeys(rule_ids)]
    for rule in replaced:
        _check_succession(ctx, rule, new)
    return replaced


def _check_succession(ctx: Context, old: Rule, new: Rule) -> None:
    """Raise Refusal if this supersession would make a cycle, or fork a chain."""
    if old.id == new.id:
        raise Refusal(
            f"{old.id} cannot supersede itself",
            "Name another rule as its successor.",
            parameters=("by",),
        )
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


def _is_logged(ctx: Context, old_ids: Sequence[str], new: Rule) -> bool:
    """Tell whether the log already says that a rule supersedes each of these."""
    logged: set[str] = set()
    for ruling in ctx.log.rulings("supersession", new.id):
        logged.update(ruling.refs)
    return logged.issuperset(old_ids)


def _is_unrevised(ctx: Context, old: Rule, new: Rule) -> bool:
    """Tell whether a successor is still a copy of a rule that caused a failure or was waived.

    A draft starts as a copy. Putting it in force as it is clears the debt and mends nothing.
    """
    has_cost = old.refs("caused") or old.id in waivers.by_rule(ctx)
    if not old.mandates or not has_cost or new.playbook is not None:
        return False
    if (old.forbid, old.exceptions) != (new.forbid, new.exceptions):
        return False
    old_texts = [mandate.text for mandate in old.mandates]
    new_texts = [mandate.text for mandate in new.mandates]
    return old.scope == new.scope and old_texts == new_texts
