"""Who answers a situation: a rule or the model. Nothing here does I/O or reads a clock.

Every router takes the same two steps. `RoutingTable.match` finds the one rule that matches, and
counts nothing. `admit` holds that rule to its caps, and needs the counts of that rule alone. So a
stream engine can run the first step anywhere, and the second wherever it keeps the rule's state.
"""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from akinator.model.errors import Refusal
from akinator.playbook.conditions import ConditionPanel, condition
from akinator.playbook.definition import Definition
from akinator.playbook.grounds import Grounds, changed_kind
from akinator.playbook.routing_memory import RoutingMemory
from akinator.playbook.situations import Line, Situation, fields_of, situation_of
from akinator.playbook.spec import DAY, Spec

# An answer as `playbook run` prints it. Its `route` is `rule`, `model` or `error`.
Route = dict[str, Any]

# With fewer matches in a day, the share outside the cap says too little.
_ENOUGH_MATCHES = 4
_AUDIT_HASH_BYTES = 8


class ServingRule(Struct, frozen=True):
    """An active, approved rule.

    :ivar term: The approval or resume that it serves under.
    :ivar digest: The digest of its file, which each of its fires cites.
    """

    id: str
    definition: Definition
    kind_digest: str = ""
    term: str = ""
    digest: str = ""


class Fire(NamedTuple):
    """A rule answered. With `audit`, the model is to be asked as well."""

    rule: ServingRule
    situation: Situation
    audit: bool


class Stray(NamedTuple):
    """A rule matched, but a feature was outside its cap."""

    rule: ServingRule
    situation: Situation
    feature: str


class Breach(NamedTuple):
    """A rule has to be suspended."""

    rule: ServingRule
    grounds: Grounds
    situation: Situation | None = None  # the one that showed it, if any did


RoutingEvent = Fire | Stray | Breach


class RoutingTable:
    """One playbook, compiled."""

    def __init__(self, rules: Sequence[ServingRule], spec: Spec) -> None:
        # A reason names rules in this order, which must not depend on where they were read from.
        self.rules = sorted(rules, key=lambda rule: rule.id)
        self.spec = spec
        self._conditions = {
            rule.id: condition(rule.definition.when, spec.features) for rule in self.rules
        }
        self._panel = ConditionPanel(list(self._conditions.values()))

    def route(self, line: Line, memory: RoutingMemory, events: list[RoutingEvent]) -> Route:
        """Return the answer to a line of input, and add to `events` what has to be logged."""
        try:
            situation = situation_of(fields_of(line), self.spec)
        except Refusal as refusal:
            return as_error(refusal)
        matched = self.match(situation, memory, events)
        if isinstance(matched, ServingRule):
            return admit(matched, situation, memory, events)
        return matched

    def match(
        self, situation: Situation, memory: RoutingMemory, events: list[RoutingEvent]
    ) -> ServingRule | Route:
        """Return the one unsuspended rule that matches, or else why the model has to answer."""
        if situation.kind_digest:
            self._check_kind(situation, memory, events)
        matches = []
        suspended_match = None
        for rule, holds in zip(self.rules, self._panel.holds(situation.features), strict=True):
            if holds is False or not _is_for_kind(rule, situation):
                continue
            if rule.id in memory.suspended:
                if holds:
                    suspended_match = rule
            elif holds:
                matches.append(rule)
            else:
                # This rule might match too, so no other can be known to match alone.
                return to_model(self._why_undecided(rule, situation))

        if len(matches) == 1:
            return matches[0]
        if matches:
            return to_model(f"more than one rule matches: {', '.join(rule.id for rule in matches)}")
        if suspended_match:
            return as_suspended(suspended_match, memory.suspended[suspended_match.id])
        return to_model("no rule matches")

    def _check_kind(
        self, situation: Situation, memory: RoutingMemory, events: list[RoutingEvent]
    ) -> None:
        """Suspend the rules that were learned with other probes than this situation reports."""
        for rule in self.rules:
            if rule.kind_digest in ("", situation.kind_digest):
                continue
            if _is_for_kind(rule, situation) and rule.id not in memory.suspended:
                grounds = changed_kind(f"{situation.entity} reports {situation.kind_digest}")
                _stop(Breach(rule, grounds, situation), memory, events)

    def _why_undecided(self, rule: ServingRule, situation: Situation) -> str:
        for name in self._conditions[rule.id].reads:
            if name not in situation.features:
                return f"{name} is missing or not a finite number, and {rule.id} reads it"
        return f"the condition of {rule.id} meets a zero denominator or another error"


def to_model(reason: str) -> Route:
    return {"route": "model", "reason": reason}


def as_suspended(rule: ServingRule, why: str) -> Route:
    return to_model(f"{rule.id} is suspended: {why}")


def as_error(refusal: Refusal) -> Route:
    return {"route": "error", "error": str(refusal)}


def without_rules(answers: list[Route], reason: str) -> list[Route]:
    """Hand the rules' answers to the model: a rule may not answer unless that is logged."""
    for position, answer in enumerate(answers):
        if answer["route"] == "rule":
            answers[position] = to_model(reason)
    return answers


def _is_for_kind(rule: ServingRule, situation: Situation) -> bool:
    return situation.kind in ("", rule.definition.pinned_kind.name)


def admit(
    rule: ServingRule, situation: Situation, memory: RoutingMemory, events: list[RoutingEvent]
) -> Route:
    """Return the answer of the one rule that matches, unless its cap or rate cap forbids it."""
    if memory.is_too_late(rule.id, situation.at):
        return to_model(f"the situation is too late to be counted against the caps of {rule.id}")
    definition = rule.definition
    feature = definition.feature_outside_cap(situation.features)
    if feature:
        if feature not in situation.features:
            return to_model(f"{feature} is missing or not a finite number, and {rule.id} caps it")
        _count_stray(Stray(rule, situation, feature), memory, events)
        return to_model(f"{feature} is outside the cap of {rule.id}")

    fires = memory.fires[rule.id]
    # A situation that comes again gets the same answer, and is not counted or logged again.
    audit = fires.was_audited(situation.entity, situation.at)
    if audit is None:
        rate_cap = definition.rate_cap_per_hour
        if fires.is_full(situation.at, rate_cap):
            grounds = Grounds("breached rate cap", f"more than {rate_cap} matches in an hour")
            _stop(Breach(rule, grounds, situation), memory, events)
            return to_model(f"{rule.id} breached its rate cap of {rate_cap} an hour")
        audit = is_audited(situation, definition.audit_every)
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


def is_audited(situation: Situation, audit_every: int | None) -> bool:
    """Return whether the model is to be asked too. The runtime draws the same situations.

    A hash needs no count that routers would have to share, and favours no entity.
    """
    if audit_every is None or audit_every <= 1:
        return True
    name = situation.id or f"{situation.entity} {situation.at}"
    digest = hashlib.sha256(f"{name}\0{situation.version}".encode()).digest()
    return int.from_bytes(digest[:_AUDIT_HASH_BYTES], "big") % audit_every == 0


def _count_stray(stray: Stray, memory: RoutingMemory, events: list[RoutingEvent]) -> None:
    """Count a match outside the cap, and stop a rule that has had mostly such in a day."""
    rule = stray.rule
    at = stray.situation.at
    strays = memory.strays[rule.term]
    is_new = strays.add(stray.situation.entity, at)
    if not is_new:
        return
    events.append(stray)
    outside = strays.count(at, DAY)
    inside = memory.fires[rule.id].count(at, DAY)
    matches = outside + inside
    if matches >= _ENOUGH_MATCHES and outside > inside:
        grounds = Grounds("matches outside its cap", f"{outside} of {matches} matches in 24 hours")
        _stop(Breach(rule, grounds, stray.situation), memory, events)


def _stop(breach: Breach, memory: RoutingMemory, events: list[RoutingEvent]) -> None:
    memory.suspended[breach.rule.id] = str(breach.grounds)
    events.append(breach)
