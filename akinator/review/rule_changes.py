"""How each rule differs from what it was."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from akinator.checks.changes import Changes
from akinator.formats.markdown.code import span
from akinator.formats.markdown.lead_ins import lead_in
from akinator.model import ids
from akinator.model.documents import ENDED_STATUSES, Document, Rule
from akinator.model.errors import Refusal
from akinator.store.context import Context

_ENDINGS = ("superseded", "rejected", *ENDED_STATUSES)
_DISAGREEMENTS_NAMED = 5


class Version(Struct, frozen=True):
    """A rule at one time. `mandates` also holds its patterns, claims, orders and playbook."""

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
    """One rule before and after.

    `change` is added, deleted, changed, or the status that ended the rule, such as superseded.
    `replay` says how a promoted rule, as it now stands, does on the recorded cases.
    """

    id: str
    change: str
    before: Version | None
    after: Version | None
    replay: str = ""
    replay_notes: tuple[str, ...] = ()


class _ReplayText(NamedTuple):
    result: str = ""
    notes: tuple[str, ...] = ()


def rule_changes(changes: Changes) -> list[RuleChange]:
    """Return the rules that were added, deleted or changed, in id order."""
    found = []
    for old, new in changes.records:
        rule = new or old
        if old == new or not isinstance(rule, Rule):
            continue
        before = _version(old)
        after = _version(new)
        # The digest also tells of a change to a rule that states no mandate.
        if old and new and before == after and old.digest == new.digest:
            continue
        replay = _ReplayText()
        if new and rule.playbook is not None:
            replay = _replay(changes.ctx, rule.id)
        found.append(
            RuleChange(
                id=rule.id,
                change=_kind_of_change(before, after),
                before=before,
                after=after,
                replay=replay.result,
                replay_notes=replay.notes,
            )
        )
    return sorted(found, key=lambda change: ids.natural(change.id))


def _kind_of_change(before: Version | None, after: Version | None) -> str:
    if after is None:
        return "deleted"
    if before is None:
        return "added"
    if after.status != before.status and after.status in _ENDINGS:
        return after.status
    return "changed"


def _version(rule: Document | None) -> Version | None:
    if not isinstance(rule, Rule):
        return None
    return Version(
        id=rule.id,
        title=rule.title,
        file=rule.file,
        status=rule.status,
        in_force=rule.in_force,
        scope=rule.scope,
        on_request=rule.on_request,
        mandates=tuple(_demands(rule)),
        enforcement=tuple(mechanism.target for mechanism in rule.mechanisms),
        caused=tuple(rule.refs("caused")),
        successors=rule.successors,
    )


def _demands(rule: Rule) -> Iterator[str]:
    """Yield all that a rule demands, as lines that can be compared one by one."""
    for mandate in rule.written_mandates:
        heading = lead_in(rule.title, mandate.heading)
        yield f"{heading}: {mandate.text}" if heading else mandate.text
    for pattern in rule.forbid:
        yield f"forbid {pattern.label}: {span(pattern.value)}"
    for glob in rule.exceptions:
        yield f"except: {span(glob)}"
    for claim in rule.claims:
        yield f"claim: {_on_one_line(claim)}"
    for order in rule.order:
        yield f"order: {order.first} before {order.then}"
    for name, setting in (rule.playbook or {}).items():
        if _is_by_feature(setting):
            for feature, value in setting.items():
                yield f"{name}.{feature}: {_on_one_line(value)}"
        else:
            yield f"{name}: {_on_one_line(setting)}"


def _is_by_feature(setting: Any) -> bool:
    """Return whether a playbook setting gives each of several features a range of its own."""
    if not setting or not isinstance(setting, dict):
        return False
    return all(isinstance(value, dict) for value in setting.values())


def _on_one_line(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_on_one_line(item)}" for name, item in value.items())
    if isinstance(value, list):
        return " ".join(map(_on_one_line, value))
    return str(value)


def _replay(ctx: Context, rule_id: str) -> _ReplayText:
    """Return how a promoted rule does on the recorded cases, and what speaks against it."""
    from akinator.playbook.status import replay_of

    try:
        promoted = replay_of(ctx, rule_id)
    except Refusal as refusal:
        return _ReplayText(f"not run: {refusal}")
    replay = promoted.replay
    disagreements = [
        f"{other.case} ({other.entity}) was answered {other.answer}, {other.standing}"
        for other in replay.disagreements[:_DISAGREEMENTS_NAMED]
    ]
    bound = f"its error bound is {promoted.error_bound.text}"
    return _ReplayText(str(replay), (bound, *replay.cautions, *disagreements))
