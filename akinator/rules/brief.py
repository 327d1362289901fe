"""The evolution brief: what a rule protects and what it cost, on one page."""

from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct, structs

from akinator.formats.markdown import sections
from akinator.formats.markdown.code import span
from akinator.formats.markdown.escaping import as_typed
from akinator.model import ids
from akinator.model.documents import Failure, Knowledge, LinkField, Rule
from akinator.model.errors import Refusal
from akinator.model.results import clipped, command, counted
from akinator.model.times import date_of
from akinator.rules import links, provenance, waivers
from akinator.rules.chains import predecessors, rules_with_ids
from akinator.rules.failures import occurrences
from akinator.rules.listing import name_of, pattern_lines, where, whole
from akinator.rules.record_text import labelled, mandate_list
from akinator.store.context import Context

_MOST_DECISIONS = 20
_SYMPTOM_CHARACTERS = 400
_TITLE_CHARACTERS = 200
_PURPOSE_HEADINGS = ("purpose", "why", "rationale", "context", "context and problem statement")
_PAST_TENSE: dict[LinkField, str] = {"introduced_by": "Protected against", "caused": "Caused"}


class Brief(Struct, frozen=True):
    """The page in Markdown, as `text`, and the ids of the rules, failures and waivers in it."""

    rules: list[str]
    introduced_by: list[str]
    caused: list[str]
    earlier: list[str]
    text: str
    waivers: list[str] = []


def brief(ctx: Context, *rules: str) -> Brief:
    """Return what the replacement of a rule, or of two that conflict, must satisfy."""
    # A line has no history of its own until it is adopted, and must not be given its file's.
    found = [
        structs.replace(rule, id=ids.qualified("rule", name_of(rule))) for rule in named(ctx, rules)
    ]
    introduced_by = []
    caused = []
    earlier = []
    for rule in found:
        introduced_by += links.targets(ctx, rule, "introduced_by")
        caused += links.targets(ctx, rule, "caused")
        earlier += predecessors(ctx, rule.id)
    text = "\n\n".join(filter(None, _page(ctx, found))) + "\n"
    waived = [each.decision.id for rule in found for each in waivers.of_rule(ctx, rule.id)]
    return Brief([rule.id for rule in found], introduced_by, caused, earlier, text, waived)


def named(ctx: Context, rules: Sequence[str]) -> list[Rule]:
    """Return the one or two rules that were named, or raise Refusal."""
    if len(rules) not in (1, 2):
        raise Refusal(
            "name one rule, or two that conflict", "`akinator evolve` lists those that await it."
        )
    return list({name_of(rule): rule for rule in map(ctx.records.rule, rules)}.values())


def purpose(ctx: Context, rule: Rule) -> str:
    """Return the section in which a rule gives its reason, or else its opening text."""
    if rule.named_line:
        return ""
    text = ctx.docs.text(rule)
    return sections.section(text, *_PURPOSE_HEADINGS) or sections.intro(text)


def constraints(ctx: Context, rules: Sequence[Rule]) -> str:
    """Return a Markdown list of what a successor of these rules has to hold to."""
    chain = []
    for rule in rules:
        chain += [rule, *rules_with_ids(ctx, predecessors(ctx, rule.id))]
    # By the id of what each one is about, so that the nearest rule has the say on a failure.
    items: dict[str, str] = {}
    for rule in chain:
        if rule in rules:
            items[rule.id] = f"Keep what {rule.id} protects: {rule.title}"
        for failure in links.failures_in(ctx, rule, "introduced_by"):
            items.setdefault(failure.id, f"Still prevent {failure.id}: {failure.title}")
        verb = "No longer cause" if rule in rules else "Do not bring back"
        for failure in links.failures_in(ctx, rule, "caused"):
            items.setdefault(failure.id, f"{verb} {failure.id}: {failure.title}")
    waived = [f"Allow what was waived at {cases}" for cases in _waived_cases(ctx, chain)]
    return "\n".join(f"- {item}" for item in [*items.values(), *waived])


def _waived_cases(ctx: Context, rules: Sequence[Rule]) -> list[str]:
    """Return each reason for which these rules were waived, after the places that it covers."""
    by_rule = waivers.by_rule(ctx)
    places_by_reason: dict[str, list[str]] = {}
    for rule in rules:
        for decision, waiver in by_rule.get(rule.id, ()):
            places = places_by_reason.setdefault(clipped(decision.why, _SYMPTOM_CHARACTERS), [])
            places.append(f"{waiver.file}:{waiver.line}")
    return [
        f"{', '.join(dict.fromkeys(places))}: {why}" for why, places in places_by_reason.items()
    ]


def _page(ctx: Context, rules: list[Rule]) -> Iterator[str]:
    """Yield the page's blocks of Markdown. Some may be empty."""
    if len(rules) == 1:
        yield f"# Evolving {rules[0].id}: {rules[0].title}"
        yield from _story(ctx, rules[0], "it", "its chain")
    else:
        yield f"# Evolving {' and '.join(rule.id for rule in rules)}"
        for rule in rules:
            yield from _story(ctx, rule, rule.id, f"the chain of {rule.id}")
    yield "## The replacement must satisfy both sides"
    yield constraints(ctx, rules)
    if all(rule.in_force for rule in rules):
        yield "## Next"
        yield "\n".join(f"    {step}" for step in _next_steps(ctx, rules))


def _next_steps(ctx: Context, rules: list[Rule]) -> Iterator[str]:
    names = [ids.short(rule.id) for rule in rules]
    yield command("evolve", *names, "--draft")
    if len(rules) == 1 and _has_cost(ctx, rules[0]):
        yield command("evolve", *names, "--keep", "--why", "The cost is accepted")


def _has_cost(ctx: Context, rule: Rule) -> bool:
    return bool(links.targets(ctx, rule, "caused") or waivers.of_rule(ctx, rule.id))


def _story(ctx: Context, rule: Rule, name: str, chain_name: str) -> Iterator[str]:
    """Yield the sections on one rule, whose headings call it and its chain by these names."""
    yield f"## What {name} protects"
    yield from _protection(ctx, rule)
    yield f"## What {name} caused"
    yield from _cost(ctx, rule)
    if waived := waivers.of_rule(ctx, rule.id):
        yield f"## Where {name} was waived"
        yield "\n".join(map(_waiver_item, waived))
    if chain := rules_with_ids(ctx, predecessors(ctx, rule.id)):
        yield f"## Earlier in {chain_name}"
        for earlier in chain:
            yield from _earlier_rule(ctx, earlier)
    yield f"## What rests on {name}"
    yield "\n".join(_dependants(ctx, rule)) or "No decision or lesson does."


def _protection(ctx: Context, rule: Rule) -> Iterator[str]:
    """Yield a rule's purpose, its mandates and the failures that introduced it."""
    standing = rule.status
    if rule.successors:
        standing = f"superseded by {', '.join(rule.successors)}"
    yield f"{rule.title} (`{rule.file}`; {standing}; scope `{where(rule.scope, rule.on_request)}`)"
    yield " ".join(filter(None, provenance.story(ctx, rule)))
    yield purpose(ctx, rule)
    if rule.mandates:
        yield "### Mandates"
        yield as_typed(mandate_list([rule], "####"), [each.as_typed for each in rule.mandates])
    if rule.forbid:
        yield "### Forbidden in code"
        yield "\n".join(f"- {line}" for line in pattern_lines(rule))
    for failure in links.failures_in(ctx, rule, "introduced_by"):
        yield f"### Introduced by: {failure.title}"
        yield from _failure(ctx, failure)


def _cost(ctx: Context, rule: Rule) -> Iterator[str]:
    """Yield the failures that a rule caused, and each decision to keep it all the same."""
    for failure in links.failures_in(ctx, rule, "caused"):
        yield f"### {failure.title}"
        yield from _failure(ctx, failure)
    for ref in rule.refs("caused"):
        if len(ctx.docs.resolve(rule.id, "rule", "caused", ref)) != 1:
            yield f"It also lists {ref}, which names no single failure: see `akinator check`."
    if not rule.refs("caused"):
        yield "No failure is recorded against it."
    for ruling in ctx.log.rulings("keep", rule.id):
        yield f"Kept by {ruling.by} on {date_of(ruling.at)} ({ruling.id}): {ruling.why}"


def _waiver_item(standing: waivers.StandingWaiver) -> str:
    """Return a list item on one waiver: where, what, who and why."""
    decision, waiver = standing
    place = span(f"{waiver.file}:{waiver.line}")
    who = f"by {decision.by} on {date_of(decision.at)} ({decision.id})"
    return f"- {place}, {span(waiver.code)}, {who}: {clipped(decision.why, _SYMPTOM_CHARACTERS)}"


def _failure(ctx: Context, failure: Failure) -> Iterator[str]:
    """Yield how often a failure was seen, and its text with labels in place of headings."""
    if survivor := ctx.docs.merges.survivors().get(failure.id):
        yield f"`{failure.id}`, merged into `{survivor}` and counted there."
    else:
        count = occurrences.counts(ctx, [failure])[failure.id]
        yield f"`{failure.id}`, seen {occurrences.times(count)}."
    for heading, text in sections.outline(ctx.docs.text(failure)):
        if text == failure.title:
            continue
        if heading:
            yield labelled(heading, as_typed(text))
        else:
            yield as_typed(text)


def _earlier_rule(ctx: Context, rule: Rule) -> Iterator[str]:
    """Yield in short what a superseded rule demanded, prevented and caused."""
    yield f"### {rule.id}: {rule.title}"
    yield purpose(ctx, rule)
    lines = [f"- Demanded: {whole(rule, mandate)}" for mandate in rule.mandates]
    for field, verb in _PAST_TENSE.items():
        for failure in links.failures_in(ctx, rule, field):
            line = f"- {verb} `{failure.id}`: {failure.title}."
            # A commit with no body has its subject for both.
            if failure.symptom != failure.title:
                line += f" {clipped(failure.symptom, _SYMPTOM_CHARACTERS)}"
            lines.append(line)
    lines += [f"- Was waived at {cases}" for cases in _waived_cases(ctx, [rule])]
    yield "\n".join(lines)


def _dependants(ctx: Context, rule: Rule) -> Iterator[str]:
    """Yield a list item for each decision and each lesson in force that rests on a rule."""
    decisions, total = ctx.log.resting_on(rule.id, _MOST_DECISIONS)
    for decision in decisions:
        what = clipped(decision.what, _TITLE_CHARACTERS)
        yield f"- Decision `{decision.id}`, {date_of(decision.at)}: {what}"
    if total > len(decisions):
        yield f"- And {counted(total - len(decisions), 'earlier decision')}"
    links = ctx.docs.links("knowledge", "evidence")
    lesson_ids = [bond.source for bond in links if bond.target == rule.id]
    for lesson in cast(list[Knowledge], ctx.docs.with_ids("knowledge", lesson_ids)):
        if lesson.in_force:
            yield f"- Knowledge `{lesson.id}`: {clipped(lesson.title, _TITLE_CHARACTERS)}"
