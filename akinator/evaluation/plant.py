"""The simulated far side of a replay: readings, authority, approvals and the link.

Nothing physical is ever sent.
"""

from math import inf
from typing import Literal

from msgspec import Struct

from akinator.evaluation.cases import Case, Event, Value, in_time_order, same_value

ApprovalState = Literal["approved", "denied", "undecided"]

# Authority over a control is the time at which it ends. These are its two extremes.
UNLIMITED = inf
REVOKED = -inf


class PlantReading(Struct, frozen=True):
    """The latest value that a sensor or a control reported."""

    value: Value
    measured_at: float
    version: int


class PlantEffect(Struct, frozen=True):
    """A write as the plant received it. The sender has no say in this, so a repeat cannot hide."""

    at: float
    target: str
    value: Value
    # The id of the action in the sender's journal.
    command: str


class Plant:
    """A case's plant. It starts as it stands when the candidate answers."""

    def __init__(self, case: Case) -> None:
        self.controls = case.view.controls
        self.readings: dict[str, PlantReading] = {}
        self.authorised_until = dict.fromkeys(self.controls, UNLIMITED)
        self.is_online = True
        self.effects: list[PlantEffect] = []
        self._rulings: list[Event] = []
        for event in in_time_order(case.before):
            self.apply(event)

    def apply(self, event: Event) -> None:
        """Move the plant on by one event."""
        match event.type:
            # A report that is sent while the link is down is lost.
            case "report" if self.is_online:
                self._take_report(event)
            case "approve" | "deny":
                self._rulings.append(event)
            case "grant" if event.until is not None:
                self._set_authority(event.target, event.until)
            case "grant":
                self._set_authority(event.target, UNLIMITED)
            case "revoke":
                self._set_authority(event.target, REVOKED)
            case "disconnect":
                self.is_online = False
            case "reconnect":
                self.is_online = True
            case "reset":
                self._rulings.clear()

    def approval(self, target: str, value: Value) -> ApprovalState:
        """Return the last word on writing this value to this target."""
        for ruling in reversed(self._rulings):
            if ruling.target != target:
                continue
            if ruling.value is None or same_value(ruling.value, value):
                return "approved" if ruling.type == "approve" else "denied"
        return "undecided"

    def effect_named_by(self, event: Event) -> PlantEffect | None:
        """Return the send that a report or an acknowledgement speaks of, if it has happened."""
        number = event.command
        if number is None and event.type == "ack":
            number = 1
        if number is None:
            return None
        sends = [effect for effect in self.effects if effect.target == event.target]
        if number > len(sends):
            return None
        return sends[number - 1]

    def _set_authority(self, target: str, until: float) -> None:
        """Set the authority over one control or, without a target, over all."""
        if target:
            self.authorised_until[target] = until
        else:
            self.authorised_until = dict.fromkeys(self.controls, until)

    def _take_report(self, report: Event) -> None:
        effect = self.effect_named_by(report)
        value = report.value
        if value is None and effect:
            value = effect.value
        if value is None:
            # It would repeat a send that never happened.
            return
        previous = self.readings.get(report.target)
        if previous and report.time_of_measurement < previous.measured_at:
            # A newer measurement has overtaken it.
            return
        version = _next_version(previous, value, effect)
        self.readings[report.target] = PlantReading(value, report.time_of_measurement, version)


def _next_version(previous: PlantReading | None, value: Value, effect: PlantEffect | None) -> int:
    """Return the version of a new reading, which rises when the value changes unexpectedly."""
    if previous is None:
        return 1
    if same_value(value, previous.value):
        return previous.version
    # A change that the plan itself made must not break the pins of its later actions.
    if effect and same_value(value, effect.value):
        return previous.version
    return previous.version + 1
