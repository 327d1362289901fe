"""Which rules are exported, and what is held back from them."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from akinator.export.checkout import SharedFiles
from akinator.formats import secrets
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.sources.registry import source_of
from akinator.store.context import Context

# Every exported file is for agents that write code. So only a rule that is kept from none but
# these may go out.
_REVIEWERS = {"code-review"}


class Publishable(NamedTuple):
    """The rules to write, and a note on each thing that was held back."""

    rules: list[Rule]
    notes: list[str]


def publishable(ctx: Context, files: SharedFiles) -> Publishable:
    """Return the rules in force that every clone has, without the secrets typed into them."""
    known = ctx.docs.rules()
    personal_files = files.personal(rule.file for rule in known)
    shared_ids = {rule.id for rule in known if rule.file not in personal_files}
    rules = []
    notes = []
    for rule in filter(_is_for_export, ctx.docs.rules("active")):
        # A personal rule supersedes nothing in the clones that lack it.
        if shared_ids.intersection(rule.successors):
            continue
        if rule.file in personal_files:
            notes.append(f"Held back {rule.file}: git ignores it, so it is taken to be personal.")
            continue
        if set(rule.excluded_agents) - _REVIEWERS:
            excluded = ", ".join(rule.excluded_agents)
            notes.append(f"Held back {rule.file}: it is kept from {excluded}.")
            continue
        redacted = _redacted(rule)
        if redacted != rule:
            notes.append(_note_on_secret(rule, redacted))
        rules.append(redacted)
    _refuse_shared_ids(rules)
    return Publishable(rules, notes)


def _is_for_export(rule: Rule) -> bool:
    return rule.playbook is None and not rule.on_request and not source_of(rule).is_shared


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
