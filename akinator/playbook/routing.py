"""Who answers a situation: a rule or the model. Every clock here is event time, and nothing here does I/O."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from akinator.playbook.conditions import Panel, condition
from akinator.playbook.definition import Definition
from akinator.playbook.situations import Situation
from akinator.playbook.spec import HOUR, Spec

Route = dict[str, Any]
_DAY = 24 * HOUR
_ENOUGH_MATCHES = 4


class Serving(Struct, frozen=True):
    """An active, approved rule. `term` is the approval or resume that it serves under."""

    id: str
    definition: Definition
    kind_digest: str = ""
    term: str = ""
    digest: str = ""


class Fire(NamedTuple):
    rule: Serving
    situation: Situation
    audit: bool


class Stray(NamedTuple):
    """A match outside the cap."""

    rule: Serving
    situation: Situation
    feature: str


class Breach(NamedTuple):
    """A reason to suspend a rule."""

    rule: Serving
    cause: str
    detail: str


Event = Fire | Stray | Breach


class Tally:
    """Situations by event time. One that comes again is counted once, so a replay changes nothing."""

    def __init__(self) -> None:
        self.audits: dict[tuple[str, int], bool] = {}
        self.times: list[int] = []

    def add(self, entity: str, at: int, audit: bool = False) -> None:
        if (entity, at) not in self.audits:
            self.audits[entity, at] = audit
            insort(self.times, at)

    def remove(self, entity: str, at: int) -> None:
        if self.audits.pop((entity, at), None) is not None:
            del self.times[bisect_left(self.times, at)]

    def count(self, until: int, span: int) -> int:
        return bisect_right(self.times, until) - bisect_right(self.times, until - span)

    def is_full(self, at: int, limit: int) -> bool:
        """Whether some hour around `at` already holds `limit`. A late situation must not overfill a past hour."""
        times = self.times
        first, here, last = (
            bisect_right(times, at - HOUR),
            bisect_right(times, at),
            bisect_left(times, at + HOUR),
        )
        starts = range(max(first, here - limit), min(here, last - limit) + 1)
        return any(
            max(times[start + limit - 1], at) - min(times[start], at) < HOUR for start in starts
        )


class Memory:
    """What routing carries from one situation to the next."""

    def __init__(self) -> None:
        self.fires: dict[str, Tally] = {}  # by rule
        self.strays: dict[str, Tally] = {}  # by term, so that a resume starts afresh
        self.suspended: dict[str, str] = {}  # rule, and why

    def fires_of(self, rule: str) -> Tally:
        return self.fires.get(rule) or self.fires.setdefault(rule, Tally())

    def strays_of(self, term: str) -> Tally:
        return self.strays.get(term) or self.strays.setdefault(term, Tally())


class Table:
    """One playbook, compiled."""

    def __init__(self, rules: Sequence[Serving], spec: Spec) -> None:
        self.rules = rules
        self.spec = spec
        self._conditions = {
            rule.id: condition(rule.definition.when, spec.features) for rule in rules
        }
        self._panel = Panel(list(self._conditions.values()))

    def route(self, situation: Situation, memory: Memory, events: list[Event]) -> Route:
        """Answer, and add to `events` what has to be logged."""
        if situation.kind_digest:
            self._check_kind(situation, memory, events)
        matches, stopped = [], None
        for rule, holds in zip(self.rules, self._panel.holds(situation.features), strict=True):
            if holds is False or situation.kind not in ("", rule.definition.pinned_kind.name):
                continue
            if rule.id in memory.suspended:
                stopped = rule if holds else stopped
            elif holds is None:
                return to_model(self._why_undecided(rule, situation))
            else:
                matches.append(rule)
        if len(matches) == 1:
            return _answer(matches[0], situation, memory, events)
        if matches:
            return to_model(f"more than one rule matches: {', '.join(rule.id for rule in matches)}")
        return to_model(
            f"{stopped.id} is suspended: {memory.suspended[stopped.id]}"
            if stopped
            else "no rule matches"
        )

    def _check_kind(self, situation: Situation, memory: Memory, events: list[Event]) -> None:
        for rule in self.rules:
            same_kind = situation.kind in ("", rule.definition.pinned_kind.name)
            if (
                same_kind
                and rule.kind_digest not in ("", situation.kind_digest)
                and rule.id not in memory.suspended
            ):
                detail = f"{situation.entity} reports {situation.kind_digest}"
                _breach(Breach(rule, "changed kind digest", detail), memory, events)

    def _why_undecided(self, rule: Serving, situation: Situation) -> str:
        if missing := [
            name for name in self._conditions[rule.id].reads if name not in situation.features
        ]:
            return f"{missing[0]} is missing or not a finite number, and {rule.id} reads it"
        return f"the condition of {rule.id} meets a zero denominator or another error"


def to_model(reason: str) -> Route:
    return {"route": "model", "reason": reason}


def _answer(rule: Serving, situation: Situation, memory: Memory, events: list[Event]) -> Route:
    definition, fires = rule.definition, memory.fires_of(rule.id)
    if feature := definition.outside(situation.features):
        if feature not in situation.features:
            return to_model(f"{feature} is missing or not a finite number, and {rule.id} caps it")
        _stray(Stray(rule, situation, feature), memory, events)
        return to_model(f"{feature} is outside the cap of {rule.id}")
    audit = fires.audits.get((situation.entity, situation.at))
    if audit is None:
        if fires.is_full(situation.at, definition.rate_cap_per_hour):
            detail = f"more than {definition.rate_cap_per_hour} matches in an hour"
            _breach(Breach(rule, "breached rate cap", detail), memory, events)
            return to_model(
                f"{rule.id} breached its rate cap of {definition.rate_cap_per_hour} an hour"
            )
        audit = bool(
            definition.audit_every and (len(fires.times) + 1) % definition.audit_every == 0
        )
        fires.add(situation.entity, situation.at, audit)
        events.append(Fire(rule, situation, audit))
    return {
        "route": "rule",
        "rule": rule.id,
        "diagnosis": definition.diagnosis_code,
        "intent": definition.recommend.intent,
        "preset": definition.recommend.preset,
        "audit": audit,
    }


def _stray(stray: Stray, memory: Memory, events: list[Event]) -> None:
    rule, situation, _ = stray
    strays = memory.strays_of(rule.term)
    if (situation.entity, situation.at) in strays.audits:
        return
    strays.add(situation.entity, situation.at)
    events.append(stray)
    outside = strays.count(situation.at, _DAY)
    matches = outside + memory.fires_of(rule.id).count(situation.at, _DAY)
    if matches >= _ENOUGH_MATCHES and 2 * outside > matches:
        detail = f"{outside} of {matches} matches in 24 hours"
        _breach(Breach(rule, "matches outside its cap", detail), memory, events)


def _breach(breach: Breach, memory: Memory, events: list[Event]) -> None:
    memory.suspended[breach.rule.id] = breach.cause
    events.append(breach)
