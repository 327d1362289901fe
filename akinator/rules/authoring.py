"""Adding, changing and retiring rules."""

import re
from collections.abc import Sequence
from typing import Any

from akinator.formats import new_text
from akinator.formats.markdown.escaping import inert
from akinator.model.documents import ENDED_STATUSES, PENDING_STATUSES, Failure, Rule
from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command
from akinator.rules import forbidding, record_text, scope_slips
from akinator.rules.adoption import adopting
from akinator.rules.failures.adding import named_or_recorded
from akinator.rules.forbidding import NO_EDIT, PatternEdit
from akinator.rules.listing import lines_of, where
from akinator.rules.numbering import create
from akinator.rules.status import AWAITING_ACCEPTANCE, change_status
from akinator.sources.registry import source_of
from akinator.store.context import Context

_FIX_FROM_GIT = r"(?P<verb>Fixed|Reverted) in commit (?P<commit>[0-9a-f]+)\."
_UNDONE = {"Fixed": "fault that was fixed", "Reverted": "change that was reverted"}


def add(
    ctx: Context,
    title: str,
    *,
    scope: Sequence[str] = (),
    mandates: Sequence[str] = (),
    from_failure: str = "",
    patterns: PatternEdit = NO_EDIT,
) -> Recorded:
    """Add a rule under the next free number. A worker's rule is a draft."""
    title = new_text.one_line(title, "the title")
    origin = None
    notes: list[str] = []
    if from_failure:
        named = named_or_recorded(ctx, from_failure)
        origin = ctx.records.failure(named.id)
        notes = named.notes
    # A failure's fix tells what was done once, so it never stands in for a mandate.
    demands = [new_text.free_text(text, "a mandate") for text in mandates] or [title]
    scope = new_text.scope(scope)

    is_draft = ctx.role == Role.WORKER
    fields: dict[str, Any] = {}
    sections = {}
    if is_draft:
        fields["status"] = "draft"
    fields["scope"] = scope
    if origin:
        fields["introduced_by"] = origin.id
        sections["Purpose"] = _purpose(origin)
    fields |= forbidding.as_fields(patterns)
    sections["Mandatory rules"] = record_text.numbered(demands)

    new = create(ctx, title, fields, sections)
    wrote = f"Wrote {new.file}."
    if is_draft:
        wrote = f"Wrote {new.file} as a draft, which binds no one yet."
    slips = scope_slips.notes(ctx, new.id, scope) or scope_slips.notes_on_origin(scope, origin)
    return Recorded(new.id, [*notes, wrote, *slips, *forbidding.advice(new.id, patterns)])


def _purpose(failure: Failure) -> str:
    """Return the Purpose section of a rule that answers a failure."""
    opening = f"It keeps this failure from coming back: {failure.title}"
    fix = record_text.labelled("Fix", failure.fix)
    # The title of a failure from git is its fix's subject, which names the cure and not the fault.
    if from_git := re.fullmatch(_FIX_FROM_GIT, failure.fix):
        undone = f"{_UNDONE[from_git['verb']]} in commit {from_git['commit']}"
        opening = f"It keeps the {undone} from coming back:\n\n> {failure.title}"
        fix = ""
    parts = [opening, record_text.labelled("Root cause", failure.cause), fix]
    return inert("\n\n".join(filter(None, parts)))


def change(
    ctx: Context,
    rule: str,
    *,
    scope: Sequence[str] = (),
    from_failure: str = "",
    patterns: PatternEdit = NO_EDIT,
    accept: bool = False,
    why: str = "",
    adr: str = "",
) -> Recorded:
    """Change a rule's scope, its patterns or the failure behind it, or put a draft in force."""
    ctx.require_supervisor("change a rule")
    if not (scope or from_failure or accept) and patterns.is_empty:
        raise Refusal(
            "there is nothing to set",
            "Give a scope, a pattern or the failure behind it, or accept it.",
            parameters=("scope", "forbid", "from_failure", "accept"),
        )
    [found], notes = adopting(ctx, [rule])
    text_before = ctx.write.read(found.file)
    if from_failure:
        named = named_or_recorded(ctx, from_failure)
        ctx.write.set_field(found, "introduced_by", named.id)
        notes += named.notes
    new_scope = new_text.scope(scope)
    if scope and new_scope != found.scope:
        _rescope(ctx, found, new_scope, why, adr)
    if not patterns.is_empty:
        _change_patterns(ctx, found, patterns, why, adr)
    if accept:
        put_in_force(ctx, found, why)
    if ctx.write.read(found.file) != text_before:
        notes.append(f"Changed {found.file}.")
    elif not notes:
        notes.append("It already says that.")
    if scope and new_scope != found.scope:
        notes += [
            f"Agents still load {line} with its file's scope." for line in lines_of(ctx, found)
        ]
    notes += scope_slips.notes(ctx, found.id, new_scope)
    notes += forbidding.notes_on_earlier(found, patterns)
    return Recorded(found.id, [*notes, *forbidding.advice(found.id, patterns)])


def _rescope(ctx: Context, rule: Rule, scope: tuple[str, ...], why: str, adr: str) -> None:
    """Write a scope into the fields that the rule's own tool reads, and log the decision."""
    text = ctx.write.read(rule.file) or ""
    for name, value in source_of(rule).scope_fields(rule, scope, text).items():
        ctx.write.set_field(rule, name, value)
    what = f"Changed the scope of {rule.id} from {where(rule.scope)} to {where(scope)}"
    ctx.write.append(ctx.ruling("rescope", what, [rule.id], why=why, data=adr_data(ctx, adr)))


def _change_patterns(ctx: Context, rule: Rule, edit: PatternEdit, why: str, adr: str) -> None:
    """Change what a rule forbids and where, and log that as a change of its scope."""
    if changes := forbidding.apply(ctx, rule, edit):
        what = f"Changed the patterns of {rule.id}: {'; '.join(changes)}"
        ctx.write.append(ctx.ruling("rescope", what, [rule.id], why=why, data=adr_data(ctx, adr)))


def put_in_force(ctx: Context, rule: Rule, why: str) -> None:
    """Accept a draft. Raise Refusal for a rule that has ended, or that a playbook governs."""
    if rule.in_force:
        return
    if rule.playbook is not None:
        raise Refusal(
            f"{rule.id} is a playbook rule, which must earn its place",
            "Use `akinator playbook approve`.",
        )
    if rule.status not in AWAITING_ACCEPTANCE:
        raise Refusal(
            f"{rule.id} is {rule.status}, so it cannot be put in force", "Write a new rule instead."
        )
    change_status(ctx, rule, source_of(rule).accepted_status, why)


def adr_data(ctx: Context, adr: str) -> dict[str, str]:
    """Return a ruling's reference to the decision record that explains it, if one is named."""
    if not adr:
        return {}
    file = ctx.location.relative(adr)
    if not ctx.location.inside(file).is_file():
        raise Refusal(
            f"there is no file {adr}",
            "Write the decision record first, or name none.",
            parameters=("adr",),
        )
    return {"adr": file}


def retire(ctx: Context, rule: str, *, why: str) -> Recorded:
    """End a rule without a successor."""
    ctx.require_supervisor("retire a rule")
    [found], notes = adopting(ctx, [rule])
    why = new_text.free_text(why, "the reason")
    if found.status in (*ENDED_STATUSES, "rejected", "superseded"):
        return Recorded(found.id, [f"It is already {found.status}."])
    # A retired rule goes on superseding its predecessors, which a draft must never come to do.
    status = "rejected" if _never_bound(found) else source_of(found).retired_status
    change_status(ctx, found, status, why)
    return Recorded(
        found.id, [*notes, f"{found.file} is now {status}.", *notes_on_ending(ctx, found)]
    )


def _never_bound(rule: Rule) -> bool:
    """Tell whether a rule is still on its way to being in force."""
    if rule.status in (*PENDING_STATUSES, "shadow"):
        return True
    return bool(rule.refs("supersedes")) and not rule.in_force


def notes_on_ending(ctx: Context, rule: Rule) -> list[str]:
    """Return what is left for a person to do in the files that state a rule that has ended."""
    if lines := lines_of(ctx, rule):
        patch = command("check", "--diff")
        return [f"Agents load {' and '.join(lines)} until you change it. For a patch: {patch}"]
    if note := source_of(rule).note_on_ending(rule):
        return [note]
    return []
