"""Listing rules."""

from collections.abc import Sequence

from msgspec import Struct

from akinator.model.documents import Mandate, Rule
from akinator.store.context import Context


class RuleRow(Struct, frozen=True):
    id: str
    title: str
    scope: tuple[str, ...]
    status: str
    file: str
    source: str
    on_request: bool
    superseded_by: tuple[str, ...]
    mandates: list[str]


def rules(ctx: Context, *, paths: Sequence[str] = (), all: bool = False) -> list[RuleRow]:
    """The rules in force, or all rules; with `paths`, only those that govern one of them. The paths need not exist."""
    found = (
        ctx.docs.rules_for([ctx.place.relative(path) for path in paths])
        if paths
        else ctx.docs.rules()
    )
    return [row(rule) for rule in found if all or (rule.binds_people if paths else rule.in_force)]


def row(rule: Rule) -> RuleRow:
    mandates = [whole(rule, mandate) for mandate in rule.mandates]
    return RuleRow(
        rule.id,
        rule.title,
        rule.scope,
        rule.status,
        rule.file,
        rule.source,
        rule.on_request,
        rule.successors,
        mandates,
    )


def lead_in(rule: Rule, mandate: Mandate) -> str:
    """A mandate's heading, where it is part of what the mandate says, as "Do NOT" is."""
    heading = mandate.heading.rstrip(": ")
    is_plain = heading.lower() in ("mandatory rules", "rules") or heading.endswith(rule.title)
    return "" if is_plain else heading


def whole(rule: Rule, mandate: Mandate) -> str:
    return ": ".join(filter(None, (lead_in(rule, mandate), mandate.text)))


def where(scope: Sequence[str], on_request: bool = False) -> str:
    """A scope in words."""
    return "on request" if on_request else ", ".join(scope) or "everywhere"
