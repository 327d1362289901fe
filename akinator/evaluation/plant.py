"""The simulated far side of a replay: readings, authority, approvals and the link. Nothing physical is ever sent."""

from math import inf

from msgspec import Struct

from akinator.evaluation.cases import Case, Event, Value, same


class Reading(Struct, frozen=True):
    value: Value
    measured_at: float
    version: int


class Effect(Struct, frozen=True):
    """A write as the plant received it. The sender has no say in this record, so a repeat cannot hide."""

    at: float
    target: str
    value: Value
    command: str


class Plant:
    """As it stands when the candidate answers, until `apply` moves it on."""

    def __init__(self, case: Case) -> None:
        self.controls = case.view.controls
        self.readings: dict[str, Reading] = {}
        self.authority = dict.fromkeys(self.controls, inf)  # until when each control may be written
        self.is_online = True
        self.effects: list[Effect] = []
        self._approvals: list[Event] = []
        for event in sorted(case.before, key=lambda it: it.at):
            self.apply(event)

    def apply(self, event: Event) -> None:
        match event.type:
            case "report" if self.is_online:
                self._report(event)
            case "approve" | "deny":
                self._approvals.append(event)
            case "grant" | "revoke":
                until = (
                    -inf if event.type == "revoke" else inf if event.until is None else event.until
                )
                self.authority |= dict.fromkeys(
                    [event.target] if event.target else self.controls, until
                )
            case "disconnect" | "reconnect":
                self.is_online = event.type == "reconnect"
            case "reset":
                self._approvals.clear()

    def approval(self, target: str, value: Value) -> bool | None:
        """The last word on this write, or None while there is none."""
        words = (it for it in reversed(self._approvals) if it.target == target)
        return next(
            (it.type == "approve" for it in words if it.value is None or same(it.value, value)),
            None,
        )

    def effect_named(self, event: Event) -> Effect | None:
        """The send that a report or an acknowledgement speaks of, if it has happened."""
        number = event.command or (1 if event.type == "ack" else 0)
        sends = [it for it in self.effects if it.target == event.target]
        return sends[number - 1] if 0 < number <= len(sends) else None

    def _report(self, event: Event) -> None:
        """The version moves when the value changes, unless the plan's own command changed it."""
        effect, last = self.effect_named(event), self.readings.get(event.target)
        value = effect.value if effect and event.value is None else event.value
        if value is None or (last and measured(event) < last.measured_at):
            return
        is_expected = last and (same(value, last.value) or (effect and same(value, effect.value)))
        version = (last.version if last else 0) + (not is_expected)
        self.readings[event.target] = Reading(value, measured(event), version)


def measured(report: Event) -> float:
    return report.at if report.measured_at is None else report.measured_at
