"""Adding, changing and retiring rules."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from akinator.formats import new_text as fresh
from akinator.formats.markdown.editing import compose, get_list
from akinator.formats.markdown.escaping import inert, inert_line
from akinator.formats.scope import globs
from akinator.model.documents import ENDED_STATUSES, PENDING_STATUSES, Failure, Rule
from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.model.results import Recorded
from akinator.rules import scope_slips
from akinator.rules.listing import lead_in, where
from akinator.rules.numbering import new_rule_file
from akinator.rules.status import change_status
from akinator.sources import documents
from akinator.store.context import Context

_SCOPE_FIELDS = {
    "ledger": "scope",
    "adr": "scope",
    "claude": "paths",
    "cursor": "globs",
    "copilot": "applyTo",
}


def add(
    ctx: Context,
    title: str,
    *,
    scope: Sequence[str] = (),
    mandates: Sequence[str] = (),
    from_failure: str = "",
) -> Recorded:
    """Add a rule under the next free number. A worker's rule is a draft."""
    title = fresh.one_line(title, "the title")
    failure = ctx.records.failure(from_failure) if from_failure else None
    demands = [fresh.one_line(text, "a mandate") for text in mandates] or [title]
    is_draft = ctx.role == Role.WORKER
    scope = fresh.scope(scope)
    fields = {
        "status": "draft" if is_draft else "",
        "scope": scope,
        "introduced_by": failure and failure.id,
    }
    sections = {
        "Purpose": _purpose(failure) if failure else "",
        "Mandatory rules": numbered(demands),
    }
    rule_id, file = create(ctx, title, fields, sections)
    wrote = f"Wrote {file}" + (" as a draft, which binds no one yet." if is_draft else ".")
    return Recorded(rule_id, [wrote, *scope_slips.notes(ctx, rule_id, scope)])


def _purpose(failure: Failure) -> str:
    opening = f"It keeps this failure from coming back: {failure.title}"
    parts = [opening, labelled("Root cause", failure.cause), labelled("Fixed by", failure.fix)]
    return inert("\n\n".join(filter(None, parts)))


def labelled(label: str, text: str) -> str:
    """Markdown under a bold label, which shares a paragraph's first line but not a list's or a code block's."""
    opens_block = re.match(r"\s|[-*+]\s|\d+[.)]\s|[#>|<]|```|~~~", text)
    return text and f"**{label}.**" + ("\n\n" if opens_block else " ") + text


def numbered(items: Sequence[str]) -> str:
    return "\n".join(f"{number}. {inert_line(item)}" for number, item in enumerate(items, 1))


def mandate_list(rules: Sequence[Rule], level: str) -> str:
    """The mandates of rules as Markdown. Each stays under its heading, or a "Do NOT" would turn into an order."""
    groups: dict[str, dict[str, None]] = {"": {}}
    for rule in rules:
        for mandate in rule.mandates:
            groups.setdefault(lead_in(rule, mandate), {})[mandate.text] = None
    parts = (
        it
        for name, texts in groups.items()
        for it in (name and f"{level} {name}", numbered(list(texts)))
    )
    return "\n\n".join(filter(None, parts))


def create(
    ctx: Context, title: str, fields: Mapping[str, Any], sections: Mapping[str, str]
) -> tuple[str, str]:
    """Stage a new rule's file. Gives its id and its path."""
    title = fresh.one_line(title)  # what is copied from another record may hold a secret too
    sections = {name: fresh.free_text(text) for name, text in sections.items()}
    rule_id, file = new_rule_file(ctx, title)
    ctx.write.create(file, titled("ledger", file, title, fields, sections))
    return rule_id, file


def titled(
    kind: str, file: str, title: str, fields: Mapping[str, Any], sections: Mapping[str, str]
) -> str:
    """A new record's text. The title goes in the frontmatter too only if the heading would not read back as it."""
    body = "\n\n".join(
        [f"# {title}", *(f"## {name}\n\n{text}" for name, text in sections.items() if text)]
    )
    text = compose(fields, body)
    read, findings = documents.parse(kind, file, text.encode())
    if read is None:
        raise Refusal(findings[0].message.rstrip("."))
    return text if read.title == title else compose({"title": title, **fields}, body)


def change(
    ctx: Context,
    rule: str,
    *,
    scope: Sequence[str] = (),
    from_failure: str = "",
    accept: bool = False,
    why: str = "",
    adr: str = "",
) -> Recorded:
    """Change a rule's scope or the failure that introduced it, or put a draft in force."""
    ctx.require_supervisor("change a rule")
    if not (scope or from_failure or accept):
        raise Refusal("there is nothing to set", "Give --scope, --from or --accept.")
    found = ctx.records.rule(rule)
    if from_failure:
        ctx.write.set_field(found, "introduced_by", ctx.records.failure(from_failure).id)
    if scope and (new_scope := fresh.scope(scope)) != found.scope:
        _set_scope(ctx, found, new_scope)
        what = f"Changed the scope of {found.id} from {where(found.scope)} to {where(new_scope)}"
        ctx.write.append(ctx.ruling("rescope", what, [found.id], why=why, data=adr_data(ctx, adr)))
    if accept:
        put_in_force(ctx, found, why)
    said = f"Changed {found.file}." if ctx.write.is_staged(found) else "It already says that."
    return Recorded(found.id, [said, *scope_slips.notes(ctx, found.id, fresh.scope(scope))])


def _set_scope(ctx: Context, rule: Rule, scope: tuple[str, ...]) -> None:
    """Each tool's file gets the field that the tool itself reads."""
    if rule.source not in _SCOPE_FIELDS:
        raise Refusal(
            "its scope is the folder that holds it",
            "Move the file, or the mandate.",
            file=rule.file,
        )
    if rule.file == ".cursorrules":
        raise Refusal(
            "Cursor applies this file everywhere",
            "Move it to .cursor/rules/, as .mdc.",
            file=rule.file,
        )
    if (
        rule.source == "adr"
        and not rule.scope
        and get_list(ctx.write.read(rule.file) or "", "scope")
    ):
        raise Refusal(
            "its `scope` field holds something other than globs",
            "Rename that field first.",
            file=rule.file,
        )
    if rule.source == "adr" and len(scope) == 1 and not re.search("[*/]", scope[0]):
        scope = (f"./{scope[0]}",)  # a lone word would read as a label
    if rule.source in ("cursor", "copilot"):
        scope = tuple(pattern for glob in scope for pattern in globs.expand(glob))
    ctx.write.set_field(rule, _SCOPE_FIELDS[rule.source], _from_its_folder(rule, scope))
    if rule.source == "cursor":
        ctx.write.set_field(rule, "alwaysApply", False)


def _from_its_folder(rule: Rule, scope: tuple[str, ...]) -> tuple[str, ...]:
    """A file in `web/.cursor/rules/` speaks for `web` alone, and its globs start there."""
    folder, is_nested, _ = rule.file.partition(f"/.{rule.source}/rules/")
    if not is_nested:
        return scope
    home = f"{globs.escape(folder)}/"
    if outside := [glob for glob in scope if not f"{glob}/".startswith(home)]:
        remedy = f"Start each glob with {home}, or move the file."
        raise Refusal(
            f"{outside[0]} is outside the folder that it speaks for", remedy, file=rule.file
        )
    return tuple(glob[len(home) :] or "**" for glob in scope)


def put_in_force(ctx: Context, rule: Rule, why: str) -> None:
    if rule.in_force:
        return
    if rule.playbook is not None:
        raise Refusal(
            f"{rule.id} is a playbook rule, which must earn its place",
            "Use `akinator playbook approve`.",
        )
    if rule.status not in ("draft", "proposed"):
        raise Refusal(
            f"{rule.id} is {rule.status}, so it cannot be put in force", "Write a new rule instead."
        )
    change_status(ctx, rule, "accepted" if rule.source == "adr" else "active", why)


def adr_data(ctx: Context, adr: str) -> dict[str, str]:
    """A ruling's reference to the decision record that explains it."""
    if not adr:
        return {}
    if not ctx.place.inside(file := ctx.place.relative(adr)).is_file():
        raise Refusal(
            f"there is no file {adr}", "Write the decision record first, or leave --adr out."
        )
    return {"adr": file}


def retire(ctx: Context, rule: str, *, why: str) -> Recorded:
    """End a rule without a successor. A draft is rejected instead, so that it never comes to supersede anything."""
    ctx.require_supervisor("retire a rule")
    found = ctx.records.rule(rule)
    why = fresh.free_text(why, "--why")
    if found.status in (*ENDED_STATUSES, "rejected", "superseded"):
        return Recorded(found.id, [f"It is already {found.status}."])
    ended = "deprecated" if found.source == "adr" else "retired"
    never_bound = found.status in (*PENDING_STATUSES, "shadow") or (
        found.refs("supersedes") and not found.in_force
    )
    status = "rejected" if never_bound else ended
    change_status(ctx, found, status, why)
    return Recorded(found.id, [f"{found.file} is now {status}.", *still_loaded(found)])


def still_loaded(rule: Rule) -> list[str]:
    if rule.source == "ledger":
        return []
    if rule.source == "adr":
        return [
            f"The prose of {rule.file} is unchanged. If it states a status, bring that up to date for its readers."
        ]
    return [
        f"Its own tool knows nothing of this, and loads {rule.file} until you move its mandates out."
    ]
