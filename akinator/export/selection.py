"""Which rules are exported, and what is held back from them."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from akinator.export.checkout import AGENTS_MD, SharedFiles
from akinator.formats import secrets
from akinator.model.config import CONFIG_FILE
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.model.results import counted
from akinator.sources.registry import source_of, tools_that_load
from akinator.store.context import Context


class Publishable(NamedTuple):
    """The rules to write, and a note on each thing that was held back."""

    rules: list[Rule]
    notes: list[str]


def publishable(ctx: Context, files: SharedFiles) -> Publishable:
    """Return the rules in force that every clone has, without the secrets typed into them."""
    known = ctx.docs.rules()
    imports = ctx.index.imports
    personal_files = files.personal(rule.file for rule in known)
    shared_ids = {rule.id for rule in known if rule.file not in personal_files}
    active = ctx.docs.rules("active")
    if imports:
        # What only a personal file imports is not loaded in the other clones.
        shared_imports = imports.without(personal_files)
        active = [shared_imports.applied_to(rule) for rule in active]
    guides = [rule for rule in active if source_of(rule).is_shared and rule.id in shared_ids]
    active = [_as_stated(rule, personal_files) for rule in active]
    rules = []
    notes = _notes_on_background(known)
    for rule in filter(_is_for_export, active):
        # A personal rule supersedes nothing in the clones that lack it.
        if shared_ids.intersection(rule.successors):
            continue
        if rule.file in personal_files:
            notes.append(f"Held back {rule.file}: git ignores it, so it is taken to be personal.")
            continue
        if rule.is_kept_from_agents:
            excluded = ", ".join(rule.excluded_agents)
            notes.append(f"Held back {rule.file}: it is kept from {excluded}.")
            continue
        redacted = _redacted(rule)
        if redacted != rule:
            notes.append(_note_on_secret(rule, redacted))
        rules.append(redacted)
    _refuse_shared_ids(rules)
    return Publishable(_without_mirrors(rules, guides), notes)


def _notes_on_background(rules: Sequence[Rule]) -> list[str]:
    count = sum(rule.is_background and rule.in_force for rule in rules)
    if not count:
        return []
    return [
        f"Held back {counted(count, 'ADR')} that {CONFIG_FILE} does not name. "
        "To export one, give it a `scope`. To export all, name their folder in `adrs`."
    ]


def _without_mirrors(rules: Sequence[Rule], guides: Sequence[Rule]) -> list[Rule]:
    """Return once each rule that people keep in a copy for each tool, with the tools that have it.

    One that says what `AGENTS.md` does is not returned at all.
    """
    copies: dict[tuple[str, tuple[str, ...]], list[Rule]] = {}
    for rule in (*rules, *guides):
        if not source_of(rule).is_record:
            copies.setdefault((rule.digest, rule.scope), []).append(rule)
    distinct = []
    for rule in rules:
        if source_of(rule).is_record:
            distinct.append(rule)
            continue
        alike = copies[rule.digest, rule.scope]
        if rule is not alike[0] or any(copy.file == AGENTS_MD for copy in alike):
            continue
        tools = {tool for copy in alike for tool in tools_that_load(copy)}
        distinct.append(structs.replace(rule, also_loaded_by=tuple(sorted(tools))))
    return distinct


def _as_stated(rule: Rule, personal_files: set[str]) -> Rule:
    """Return a rule that a tool's file states as one of that tool's, so none loads it twice."""
    for statement in rule.stated_in:
        if statement.file not in personal_files:
            return structs.replace(rule, source=statement.source)
    return rule


def _is_for_export(rule: Rule) -> bool:
    if rule.on_request or rule.is_background:
        return False
    return rule.playbook is None and not source_of(rule).is_shared


def _redacted(rule: Rule) -> Rule:
    mandates = tuple(
        structs.replace(
            mandate,
            text=secrets.redact(mandate.text),
            heading=secrets.redact(mandate.heading),
            on_lines=secrets.redact(mandate.on_lines),
        )
        for mandate in rule.mandates
    )
    return structs.replace(rule, title=secrets.redact(rule.title), mandates=mandates)


def _note_on_secret(rule: Rule, redacted: Rule) -> str:
    pairs = zip(rule.mandates, redacted.mandates, strict=True)
    line = next((typed.line for typed, kept in pairs if typed != kept), 1)
    return (
        f"Held back a secret in {rule.file}:{line}: the export has {secrets.REDACTED} for it. "
        "Remove it from that file, and replace the credential."
    )


def _refuse_shared_ids(rules: Sequence[Rule]) -> None:
    first_files: dict[str, str] = {}
    for rule in rules:
        first_file = first_files.setdefault(rule.id, rule.file)
        if first_file != rule.file:
            cause = f"{first_file} has the id {rule.id} too"
            raise Refusal(cause, "Give one of them another id.", file=rule.file)
