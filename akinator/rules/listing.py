"""Listing rules, and putting their parts into words."""

from collections.abc import Sequence

from msgspec import Struct, field

from akinator.formats.markdown.code import fence, span
from akinator.formats.markdown.lead_ins import lead_in
from akinator.model import ids
from akinator.model.documents import Mandate, Rule
from akinator.model.patterns import Forbidden
from akinator.store.context import Context


class RuleRow(Struct, frozen=True):
    """A rule in a list. Each mandate is whole, with the heading that is part of it."""

    id: str
    title: str
    scope: tuple[str, ...]
    status: str
    file: str
    source: str
    on_request: bool
    superseded_by: tuple[str, ...]
    mandates: list[str]
    forbid: tuple[Forbidden, ...] = ()
    exceptions: tuple[str, ...] = field(default=(), name="except")


def rules(ctx: Context, *, paths: Sequence[str] = (), all: bool = False) -> list[RuleRow]:
    """Return the rules in force, or all rules.

    :param paths: Keep only the rules that govern one of these, which need not exist.
    """
    if paths:
        found = ctx.docs.rules_for([ctx.location.relative(path) for path in paths])
        return [row(rule) for rule in found if all or rule.binds_people]
    return [row(rule) for rule in ctx.docs.rules() if all or rule.in_force]


def row(rule: Rule) -> RuleRow:
    """Return a rule as a list shows it."""
    return RuleRow(
        id=rule.id,
        title=rule.title,
        scope=rule.scope,
        status=rule.status,
        file=rule.file,
        source=rule.source,
        on_request=rule.on_request,
        superseded_by=rule.successors,
        mandates=[whole(rule, mandate) for mandate in rule.mandates],
        forbid=rule.forbid,
        exceptions=rule.exceptions,
    )


def name_of(rule: Rule) -> str:
    """Return a rule as people type it, which is `FILE:LINE` for a line that is not adopted."""
    if rule.named_line:
        return f"{ids.short(rule.id)}:{rule.named_line}"
    return ids.short(rule.id)


def lines_of(ctx: Context, rule: Rule) -> list[str]:
    """Return, as `FILE:LINE`, each line of a tool's file for which a numbered rule answers."""
    lines = []
    for guide in ctx.docs.rules_with_adopted_lines():
        taken = [given.mandate for given in guide.given_up if given.rule == rule.id]
        lines += [f"{guide.file}:{mandate.line}" for mandate in taken]
    return list(dict.fromkeys(lines))


def whole(rule: Rule, mandate: Mandate) -> str:
    """Return a mandate with its heading in front, if that is part of it, as "Do NOT" is."""
    if heading := lead_in(rule.title, mandate.heading):
        return f"{heading}: {mandate.as_typed}"
    return mandate.as_typed


def example_lines(rule: Rule, mandate: Mandate, *, with_line: bool) -> list[str]:
    """Return the Markdown to put under a lead-in: its code block, or else where that is.

    :param with_line: Name the block's line too, which changes with every edit above it.
    """
    if mandate.example and not rule.holds_secret:
        marks = fence(mandate.example)
        return [marks, *mandate.example.split("\n"), marks]
    if mandate.example_line:
        place = rule.file
        if with_line:
            place += f":{mandate.example_line}"
        return [f"(See the code block in {span(place)}.)"]
    if rule.origin and mandate.text.endswith(":") and mandate.text in rule.origin.mandates:
        # Adoption copies the sentence alone.
        return [f"(See what follows it in {span(rule.origin.file)}.)"]
    return []


def pattern_lines(rule: Rule) -> list[str]:
    """Return a line of Markdown for each pattern of a rule, and one for its exceptions."""
    lines = [f"{each.label}: {span(each.on_one_line)}" for each in rule.forbid]
    if rule.exceptions:
        lines.append(f"except in: {', '.join(map(span, rule.exceptions))}")
    return lines


def where(scope: Sequence[str], on_request: bool = False) -> str:
    """Return a scope in words."""
    if on_request:
        return "on request"
    return ", ".join(scope) or "everywhere"
