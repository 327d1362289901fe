"""Routing in two stages, for a stream engine. Nothing here knows which engine it is.

Any worker can be a `MatchStage`. Each rule has one `CapStage`, and all its matches go there.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

from akinator.model.errors import Refusal
from akinator.playbook.entries import situation_data
from akinator.playbook.fleet.deployment import Deployment, ExportedPlaybook, reason_of
from akinator.playbook.fleet.events import (
    FireEvent,
    FleetEvent,
    FleetRuling,
    HorizonEvent,
    StrayEvent,
    SuspensionEvent,
    as_line,
    read_event,
)
from akinator.playbook.fleet.memory import FleetMemory
from akinator.playbook.grounds import Grounds
from akinator.playbook.routing import (
    Breach,
    Route,
    RoutingEvent,
    ServingRule,
    admit,
    as_error,
    as_suspended,
)
from akinator.playbook.routing_memory import RoutingMemory
from akinator.playbook.situations import Line, Situation, fields_of, situation_of

_SHOWN_OF_BAD_LINE = 200
_logger = logging.getLogger("akinator.router")


class Handover(NamedTuple):
    """What the first stage sends to the second: a key to partition by, and the match as JSON."""

    rule: str
    match: str


class _HandedMatch(Struct, array_like=True):
    """A situation for a rule to answer or, with `grounds`, to be suspended for.

    The rule travels along, so that the two stages cannot disagree while a new playbook spreads.
    """

    rule: msgspec.Raw
    situation: Situation
    grounds: Grounds | None = None


class Admission(NamedTuple):
    """What the second stage made of one match.

    :ivar answer: Empty if the match only stopped the rule.
    :ivar events: What the engine has to keep, for `CapStage` to be built from again.
    :ivar horizon: Set when the engine should `compact` what it keeps.
    """

    answer: str
    events: list[FleetEvent]
    horizon: HorizonEvent | None = None


_decode_match = msgspec.json.Decoder(_HandedMatch).decode


class MatchStage:
    """Finds the rule for each situation.

    :param changes: What `changes` held before a restart.
    :ivar changes: The messages that are in force: the latest playbook, and every ruling.
    """

    def __init__(self, export: ExportedPlaybook, changes: Iterable[str] = ()) -> None:
        self.changes: list[str] = []
        self._playbook_message = ""
        self._deploy(Deployment(export))
        for message in changes:
            self.change(message)

    def change(self, message: str) -> None:
        """Take a new playbook, a suspension or a resume. A bad message is only logged."""
        if not message.strip():
            return
        try:
            self._apply(message)
        except Refusal as refusal:
            _logger.warning("A change was set aside, and the rules stay as they were: %s", refusal)
        else:
            self.changes.append(message)

    def take(self, line: Line) -> Iterator[Handover | str]:
        """Yield what a line gives: handovers for the second stage, or its answer as JSON."""
        if isinstance(line, str | bytes) and not line.strip():
            return
        table = self._deployment.table
        try:
            situation = situation_of(fields_of(line), table.spec)
        except Refusal as refusal:
            yield as_line(as_error(refusal) | {"line": repr(line)[:_SHOWN_OF_BAD_LINE]})
            return
        events: list[RoutingEvent] = []
        matched = table.match(situation, self._memory, events)
        for event in events:
            if isinstance(event, Breach):
                yield self._hand_over(event.rule, situation, event.grounds)
        if isinstance(matched, ServingRule):
            yield self._hand_over(matched, situation)
        else:
            yield _answer_line(matched, situation)

    def _apply(self, message: str) -> None:
        export = self._deployment.export
        rulings = self._deployment.rulings
        if _names_an_event(message):
            ruling = read_event(message)
            if not isinstance(ruling, FleetRuling):
                raise Refusal("this event is no change", "Send a suspension or a resume.")
            self._deploy(Deployment(export, [*rulings, ruling]))
            self._deployment.warn_if_idle(ruling)
            return
        self._deploy(
            Deployment(ExportedPlaybook.from_text(message, "the message", export.spec), rulings)
        )
        if self._playbook_message:
            self.changes.remove(self._playbook_message)
        self._playbook_message = message

    def _deploy(self, deployment: Deployment) -> None:
        self._deployment = deployment
        self._memory = RoutingMemory()
        self._memory.suspended = dict(deployment.suspended)
        self._encoded_rules = {
            rule.id: msgspec.Raw(msgspec.json.encode(rule)) for rule in deployment.table.rules
        }

    def _hand_over(
        self, rule: ServingRule, situation: Situation, grounds: Grounds | None = None
    ) -> Handover:
        match = _HandedMatch(self._encoded_rules[rule.id], situation, grounds)
        return Handover(rule.id, as_line(match))


class CapStage:
    """Holds one rule to its caps.

    :param kept: The events of its earlier admissions, as lines.
    """

    def __init__(self, kept: Iterable[str]) -> None:
        self.memory = FleetMemory()
        # A resume or a new version begins another term, and so lifts a suspension.
        self._suspended_terms: dict[str, str] = {}
        for event in map(read_event, kept):
            self.memory.recall(event)
            self._note_suspension(event)

    def take(self, handed: str) -> Admission:
        """Answer the match of a `Handover`."""
        match = _decode_match(handed)
        rule = _decode_rule(bytes(match.rule))
        why_suspended = self._suspended_terms.get(rule.term)
        events: list[RoutingEvent] = []
        answer = ""
        if match.grounds:
            # Each worker of the first stage may have seen the same grounds.
            if not why_suspended:
                events.append(Breach(rule, match.grounds, match.situation))
        elif why_suspended:
            answer = _answer_line(as_suspended(rule, why_suspended), match.situation)
        else:
            route = admit(rule, match.situation, self.memory, events)
            answer = _answer_line(route, match.situation)

        reported = list(map(self.memory.report, events))
        for event in reported:
            self._note_suspension(event)
        return Admission(answer, reported, self.memory.trim(rule))

    def compact(self, kept: Iterable[str], horizon: HorizonEvent) -> list[str]:
        """Return the lines to keep in place of these, now that the oldest are forgotten."""
        needed = [line for line in kept if _is_needed(read_event(line), horizon)]
        # The totals come last, since the latest fire to arrive may be one of the oldest.
        return [*needed, as_line(horizon), *map(as_line, self.memory.counts())]

    def _note_suspension(self, event: FleetEvent) -> None:
        if isinstance(event, SuspensionEvent):
            self._suspended_terms[event.term] = reason_of(event)


def _is_needed(event: FleetEvent, horizon: HorizonEvent) -> bool:
    if isinstance(event, FireEvent | StrayEvent):
        # Times are spelled so that they sort as text.
        return event.at > horizon.at
    return isinstance(event, SuspensionEvent)


def _names_an_event(message: str) -> bool:
    with suppress(Refusal):
        return "event" in fields_of(message.removeprefix("\ufeff"))
    return False


def _answer_line(route: Route, situation: Situation) -> str:
    """Return an answer with its situation, since parallel workers answer in no fixed order."""
    return as_line(route | situation_data(situation))


@lru_cache(maxsize=1024)
def _decode_rule(encoded: bytes) -> ServingRule:
    return msgspec.json.decode(encoded, type=ServingRule)
