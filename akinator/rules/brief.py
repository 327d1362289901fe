"""The evolution brief: what a rule protects and what it cost, on one page."""

from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct

from akinator.formats.markdown import sections as markdown
from akinator.formats.markdown.escaping import as_typed
from akinator.model import ids
from akinator.model.documents import Failure, Knowledge, LinkField, Rule
from akinator.model.errors import Refusal
from akinator.model.results import clipped, command, counted
from akinator.rules import failures, links
from akinator.rules.authoring import labelled, mandate_list
from akinator.rules.listing import where, whole
from akinator.store.context import Context

_MOST_DEPENDANTS = 20


class Brief(Struct, frozen=True):
    rules: list[str]
    introduced_by: list[str]
    caused: list[str]
    earlier: list[str]
    text: str  # Markdown


def brief(ctx: Context, *rules: str) -> Brief:
    """What the replacement of a rule, or of two that conflict, must satisfy."""
    found = named(ctx, rules)
    names = [ids.short(rule.id) for rule in found]
    title = (
        f"{found[0].id}: {found[0].title}"
        if len(found) == 1
        else " and ".join(rule.id for rule in found)
    )
    parts = [f"# Evolving {title}"]
    for rule in found:
        parts += _story(ctx, rule, "it" if len(found) == 1 else rule.id)
    parts += ["## The replacement must satisfy both sides", constraints(ctx, found)]
    if all(rule.in_force for rule in found):
        steps = [command("evolve", *names, "--draft")]
        if len(found) == 1 and failures_of(ctx, found[0], "caused"):
            steps.append(command("evolve", *names, "--keep", "--why", "The cost is accepted"))
        parts += ["## Next", "\n".join(f"    {step}" for step in steps)]
    return Brief(
        rules=[rule.id for rule in found],
        introduced_by=[it for rule in found for it in links.targets(ctx, rule, "introduced_by")],
        caused=[it for rule in found for it in links.targets(ctx, rule, "caused")],
        earlier=[it for rule in found for it in predecessors(ctx, rule.id)],
        text="\n\n".join(filter(None, parts)) + "\n",
    )


def named(ctx: Context, rules: Sequence[str]) -> list[Rule]:
    if not 1 <= len(rules) <= 2:
        raise Refusal(
            "name one rule, or two that conflict", "`akinator evolve` lists those that await it."
        )
    return cast(list[Rule], ctx.records.find_all(rules, "rule"))


def failures_of(ctx: Context, rule: Rule, field: LinkField) -> list[Failure]:
    return [ctx.records.failure(it) for it in links.targets(ctx, rule, field)]


def predecessors(ctx: Context, rule_id: str) -> list[str]:
    """The earlier rules of a chain, nearest first."""
    earlier: dict[str, list[str]] = {}
    for old, new in ctx.docs.supersessions("rule"):
        earlier.setdefault(new, []).append(old)
    chain, seen = [rule_id], {rule_id}
    for current in chain:
        unseen = [it for it in earlier.get(current, ()) if it not in seen]
        seen.update(unseen)
        chain += unseen
    return chain[1:]


def purpose(ctx: Context, rule: Rule) -> str:
    text = ctx.docs.text(rule)
    stated = markdown.section(
        text, "purpose", "why", "rationale", "context", "context and problem statement"
    )
    return stated or markdown.intro(text)


def constraints(ctx: Context, rules: Sequence[Rule]) -> str:
    """A Markdown list of what a successor has to hold to."""
    chain = list(
        dict.fromkeys(it for rule in rules for it in (rule.id, *predecessors(ctx, rule.id)))
    )
    items: dict[str, str] = {}
    for rule in _in_order(ctx, chain):
        if rule in rules:
            items[rule.id] = f"Keep what {rule.id} protects: {rule.title}"
        for failure in failures_of(ctx, rule, "introduced_by"):
            items.setdefault(failure.id, f"Still prevent {failure.id}: {failure.title}")
        for failure in failures_of(ctx, rule, "caused"):
            verb = "No longer cause" if rule in rules else "Do not bring back"
            items.setdefault(failure.id, f"{verb} {failure.id}: {failure.title}")
    return "\n".join(f"- {item}" for item in items.values())


def _in_order(ctx: Context, rule_ids: list[str]) -> Iterator[Rule]:
    found = {rule.id: rule for rule in cast(list[Rule], ctx.docs.with_ids("rule", rule_ids))}
    return (found[it] for it in rule_ids if it in found)


def _story(ctx: Context, rule: Rule, name: str) -> Iterator[str]:
    standing = f"superseded by {', '.join(rule.successors)}" if rule.successors else rule.status
    yield f"## What {name} protects"
    yield f"{rule.title} (`{rule.file}`; {standing}; scope `{where(rule.scope, rule.on_request)}`)"
    yield purpose(ctx, rule)
    if rule.mandates:
        yield "### Mandates"
        yield as_typed(mandate_list([rule], "####"), [mandate.text for mandate in rule.mandates])
    for failure in failures_of(ctx, rule, "introduced_by"):
        yield from _failure(ctx, failure, "Introduced by: ")
    yield f"## What {name} caused"
    caused = failures_of(ctx, rule, "caused")
    for failure in caused:
        yield from _failure(ctx, failure, "")
    unknown = [
        ref
        for ref in rule.refs("caused")
        if len(ctx.docs.resolve(rule.id, "rule", "caused", ref)) != 1
    ]
    yield from (
        f"It also lists {ref}, which names no single failure: see `akinator check`."
        for ref in unknown
    )
    yield "" if caused or unknown else "No failure is recorded against it."
    yield from (
        f"Kept by {it.by} on {it.at[:10]} ({it.id}): {it.why}"
        for it in ctx.log.rulings("keep", rule.id)
    )
    yield from _earlier(ctx, rule, name)
    yield from _dependants(ctx, rule, name)


def _failure(ctx: Context, failure: Failure, lead: str) -> Iterator[str]:
    yield f"### {lead}{failure.title}"
    yield f"`{failure.id}`, seen {failures.times(failures.counts(ctx, [failure])[failure.id])}."
    yield from (
        labelled(name, as_typed(text)) if name else as_typed(text)
        for name, text in markdown.outline(ctx.docs.text(failure))
    )


def _earlier(ctx: Context, rule: Rule, name: str) -> Iterator[str]:
    chain = list(_in_order(ctx, predecessors(ctx, rule.id)))
    if chain:
        yield "## Earlier in its chain" if name == "it" else f"## Earlier in the chain of {name}"
    for earlier in chain:
        yield f"### {earlier.id}: {earlier.title}"
        yield purpose(ctx, earlier)
        lines = [f"- Demanded: {whole(earlier, mandate)}" for mandate in earlier.mandates]
        fields: dict[LinkField, str] = {"introduced_by": "Protected against", "caused": "Caused"}
        for field, verb in fields.items():
            lines += [
                f"- {verb} `{it.id}`: {it.title}. {clipped(it.symptom, 400)}"
                for it in failures_of(ctx, earlier, field)
            ]
        yield "\n".join(lines)


def _dependants(ctx: Context, rule: Rule, name: str) -> Iterator[str]:
    decisions, total = ctx.log.resting_on(rule.id, _MOST_DEPENDANTS)
    lines = [f"- Decision `{it.id}`, {it.at[:10]}: {clipped(it.what, 200)}" for it in decisions]
    if total > len(decisions):
        lines.append(f"- And {counted(total - len(decisions), 'earlier decision')}")
    lessons = [
        bond.source for bond in ctx.docs.bonds("knowledge", "evidence") if bond.target == rule.id
    ]
    for lesson in cast(list[Knowledge], ctx.docs.with_ids("knowledge", lessons)):
        if lesson.in_force:
            lines.append(f"- Knowledge `{lesson.id}`: {clipped(lesson.title, 200)}")
    yield f"## What rests on {name}"
    yield "\n".join(lines) or "No decision or lesson does."
