"""How each rule differs from what it was."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from akinator.checks.changes import Changes
from akinator.model import ids
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.store.context import Context


class Version(Struct, frozen=True):
    """A rule at one time. `mandates` holds a promoted rule's settings, one a line."""

    id: str
    title: str
    file: str
    status: str
    in_force: bool
    scope: tuple[str, ...]
    on_request: bool
    mandates: tuple[str, ...]
    enforcement: tuple[str, ...]
    caused: tuple[str, ...]
    successors: tuple[str, ...]


class RuleChange(Struct, frozen=True, kw_only=True):
    """`change` is added, deleted, changed, or the status that ended the rule, such as superseded."""

    id: str
    change: str
    before: Version | None
    after: Version | None
    replay: str = ""
    replay_notes: tuple[str, ...] = ()


def rule_changes(changes: Changes) -> list[RuleChange]:
    found = []
    for old, new in changes.records:
        before, after = (_version(it) if isinstance(it, Rule) else None for it in (old, new))
        latest = after or before
        if latest and (before != after or (old and new and old.digest != new.digest)):
            is_promoted = isinstance(new, Rule) and new.playbook is not None
            replay, *notes = _replay(changes.ctx, latest.id) if is_promoted else [""]
            change = _name(before, after)
            found.append(
                RuleChange(
                    id=latest.id,
                    change=change,
                    before=before,
                    after=after,
                    replay=replay,
                    replay_notes=tuple(notes),
                )
            )
    return sorted(found, key=lambda it: ids.natural(it.id))


def _name(before: Version | None, after: Version | None) -> str:
    if not (before and after):
        return "added" if after else "deleted"
    has_ended = before.status != after.status and after.status in (
        "superseded",
        "retired",
        "deprecated",
        "rejected",
    )
    return after.status if has_ended else "changed"


def _version(rule: Rule) -> Version:
    plain = (
        "",
        "mandatory rules",
        rule.title.lower(),
    )  # another heading, such as "Do NOT", is part of a mandate
    mandates = (
        it.text if it.heading.lower() in plain else f"{it.heading}: {it.text}"
        for it in rule.mandates
    )
    stated = [f"claim: {_inline(claim)}" for claim in rule.claims]
    stated += [f"order: {it.first} before {it.then}" for it in rule.order]
    return Version(
        id=rule.id,
        title=rule.title,
        file=rule.file,
        status=rule.status,
        in_force=rule.in_force,
        scope=rule.scope,
        on_request=rule.on_request,
        mandates=(*mandates, *stated, *_settings(rule.playbook or {})),
        enforcement=tuple(it.target for it in rule.mechanisms),
        caused=tuple(rule.refs("caused")),
        successors=rule.successors,
    )


def _settings(playbook: dict[str, Any]) -> Iterator[str]:
    """A line a setting, and a line a feature where a setting gives each its own range."""
    for name, value in playbook.items():
        if isinstance(value, dict) and value and all(isinstance(it, dict) for it in value.values()):
            yield from (f"{name}.{feature}: {_inline(it)}" for feature, it in value.items())
        else:
            yield f"{name}: {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_inline(it)}" for name, it in value.items())
    return " ".join(map(_inline, value)) if isinstance(value, list) else str(value)


def _replay(ctx: Context, rule: str) -> list[str]:
    """How the rule as it now stands does on the recorded cases, and then what speaks against it."""
    from akinator.playbook.status import replay_of

    try:
        replay = replay_of(ctx, rule).replay
    except Refusal as refusal:
        return [f"not run: {refusal}"]
    against = [
        f"{it.case} ({it.entity}) was answered {it.answer}, {it.standing}"
        for it in replay.disagreements[:5]
    ]
    return [str(replay), *replay.cautions, *against]
