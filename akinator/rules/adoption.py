"""Making one line of a tool's rule file a numbered rule. That file is never changed.

A line means all the mandates that start on it, or else the one that wraps onto it. An adopted
sentence counts once: the numbered rule answers for it, and the file's own rule keeps the rest.
A line is refused if git ignores its file or it holds a secret, because the new rule is shared.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from akinator.formats import origin as origin_field
from akinator.formats import secrets
from akinator.formats.markdown.restating import wording
from akinator.model import ids
from akinator.model.documents import Origin, Rule
from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command, counted
from akinator.rules.listing import name_of
from akinator.rules.numbering import create
from akinator.rules.record_text import mandate_list
from akinator.rules.status import change_status, require_in_force
from akinator.store.context import Context


class Adopted(NamedTuple):
    """Rules that can be written to, and a note on each that had to be adopted first."""

    rules: list[Rule]
    notes: list[str]


def adopt(ctx: Context, line: str) -> Recorded:
    """Make the mandate on a line a numbered rule. A worker's rule is a draft."""
    found = ctx.records.rule(line)
    if found.named_line:
        return _adopt(ctx, found)
    if found.id == f"rule/{found.file}":
        raise Refusal(
            f"{found.file} is a whole file", f"Name one of its lines, as in {found.file}:12."
        )
    return Recorded(found.id, [f"It is already {found.id} ({found.status}), in {found.file}."])


def adopting(ctx: Context, names: Sequence[str]) -> Adopted:
    """Return the rules that were named, each once. A line among them is adopted first."""
    rules = {}
    notes = []
    for name in names:
        rule = ctx.records.rule(name)
        if rule.named_line:
            recorded = _adopt(ctx, rule)
            notes += recorded.notes
            rule = ctx.records.rule(recorded.id)
        rules[rule.id] = rule
    return Adopted(list(rules.values()), notes)


def _adopt(ctx: Context, line: Rule) -> Recorded:
    """Write the rule for a line that no rule has taken."""
    require_in_force(line)
    refuse_private(ctx, line)
    origin = _origin(ctx, line)
    for draft in ctx.docs.rules("draft"):
        if draft.origin == origin:
            return _take_up(ctx, draft, line)

    fields: dict[str, Any] = {}
    if ctx.role == Role.WORKER:
        fields["status"] = "draft"
    fields["scope"] = line.scope
    fields[origin_field.FIELD] = origin_field.as_field(origin)
    new = create(ctx, line.title, fields, {"Mandatory rules": mandate_list([line], "###")})
    note = f"Adopted {name_of(line)} as {new.file}"
    if len(line.mandates) > 1:
        note += f", with its {counted(len(line.mandates), 'mandate')}"
    if "status" in fields:
        note += ", a draft"
    return Recorded(new.id, [f"{note}. {line.file} is unchanged."])


def refuse_private(ctx: Context, line: Rule) -> None:
    """Raise Refusal if adopting would copy what is not for others into a file that is shared."""
    if ctx.git.ignore_line(line.file):
        raise Refusal(
            f"git ignores {line.file}, so it is taken to be personal",
            "To share its mandate, add a rule with those words.",
        )
    for mandate in line.mandates:
        text = f"{mandate.heading}\n{mandate.text}"
        if secrets.redact(text) != text:
            cause = f"{name_of(line)} seems to hold a secret"
            raise Refusal(cause, "Take it out of that line first.")


def _origin(ctx: Context, line: Rule) -> Origin:
    """Return what will find a line's sentences again, wherever they move."""
    written = ctx.records.rule(line.id).written_mandates
    heading = next(each.heading for each in written if each.line == line.named_line)
    adopted = {wording(mandate.text) for mandate in line.mandates}
    elsewhere = {wording(mandate.text) for mandate in written if mandate.heading != heading}
    texts = tuple(mandate.text for mandate in line.mandates)
    return Origin(line.file, texts, heading, repeated=not adopted.isdisjoint(elsewhere))


def _take_up(ctx: Context, draft: Rule, line: Rule) -> Recorded:
    """Use a worker's adoption of the same line, which a supervisor thereby puts in force."""
    if ctx.role == Role.WORKER:
        return Recorded(draft.id, [f"{name_of(line)} is already a draft: {draft.file}."])
    if not _only_repeats(draft, line):
        accept = command("rule", "set", ids.short(draft.id), "--accept")
        raise Refusal(
            f"the draft {draft.file} adopts {name_of(line)}, and says more than that line",
            "Read it, then accept or retire it.",
            terminal_remedy=f"Read it, then run `{accept}` or retire it.",
        )
    change_status(ctx, draft, "active")
    return Recorded(draft.id, [f"Adopted {name_of(line)} by accepting the draft {draft.file}."])


def _only_repeats(draft: Rule, line: Rule) -> bool:
    """Tell whether a draft would give agents nothing but what the line gives them already."""
    if draft.refs("supersedes") or draft.claims or draft.order or draft.playbook is not None:
        return False
    if (draft.title, draft.scope) != (line.title, line.scope):
        return False
    return mandate_list([draft], "#") == mandate_list([line], "#")
