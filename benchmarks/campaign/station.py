"""One run of the station: situations open and close as the spec says, and raise questions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import yaml

from akinator.playbook.conditions import Condition, Features, condition
from akinator.playbook.spec_file import read_spec
from benchmarks.campaign.plant import Pump
from benchmarks.campaign.reasoner import SLOPE, Case

SPEC = Path(__file__).parents[2] / "docs" / "examples" / "pumps" / "pumps.situation.yaml"

_RUN_MINUTES = 30 * 60
_MINUTES_BETWEEN_LOOKS = 5
_MINUTES_BEFORE_ASKING_AGAIN = 180
_DECIMAL_PLACES = 3
_FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
# Every settle window of one run has then ended before the next begins.
_DAYS_BETWEEN_RUNS = 3


def clock(run: int, minute: int = 0) -> str:
    """Return the time of a minute of a run."""
    moment = _FIRST_DAY + timedelta(days=_DAYS_BETWEEN_RUNS * run, minutes=minute)
    return moment.isoformat().replace("+00:00", "Z")


class _Transition(NamedTuple):
    """A situation enters its next phase once a condition has held for so long."""

    when: Condition
    minutes: int


class Station:
    """The spec, with or without the slope feature."""

    def __init__(self, slope: bool) -> None:
        self.slope = slope
        spec = yaml.safe_load(SPEC.read_text(encoding="utf-8"))
        if not slope:
            operators = spec["operators"]
            spec["operators"] = [operator for operator in operators if operator["output"] != SLOPE]
        self.spec_text = yaml.safe_dump(spec)
        features = read_spec(self.spec_text, SPEC.name).features
        occurrence = spec["situation"]["occurrence"]
        self.opens = condition(occurrence["openWhen"], features).holds
        self.closes = condition(occurrence["closeWhen"], features).holds
        self.cooldown = _minutes(occurrence["reopenCooldown"])
        self.transitions = [
            _Transition(condition(step["when"], features), _minutes(step["minDuration"]))
            for step in spec["situation"]["transitions"]
        ]

    def run(
        self, run: int, pumps: list[Pump], answer: Callable[[Case], Case], kind_digest: str
    ) -> list[Case]:
        """Return every case of a run, with what followed it.

        :param answer: Takes a situation, and returns it with its answer.
        """
        monitors = [_Monitor(self, run, pump) for pump in pumps]
        for minute in range(_RUN_MINUTES):
            for monitor in monitors:
                monitor.pump.step(minute)
                if minute % _MINUTES_BETWEEN_LOOKS == 0 and monitor.look(minute):
                    case = answer(monitor.situation(minute) | {"kind_digest": kind_digest})
                    monitor.carry_out(case, minute)
        cases = [case for monitor in monitors for case in monitor.cases]
        return sorted(cases, key=lambda case: case["at"])


@dataclass
class _Monitor:
    """The situations of one pump in one run. Its times are minutes of that run.

    :ivar opened: When the present situation opened, if one is open.
    :ivar phase: How many transitions that situation has made.
    :ivar holding_since: Since when the next transition's condition has held.
    """

    station: Station
    run: int
    pump: Pump
    cases: list[Case] = field(default_factory=list)
    opened: int | None = None
    cooldown_ends: int = 0
    phase: int = 0
    holding_since: int | None = None
    last_asked: int = 0

    def look(self, minute: int) -> bool:
        """Bring the situation up to date, and return whether to ask about it now.

        It asks at each new phase, and again when the pump has long stayed off its normal.
        """
        levels = self.pump.levels()
        if self.opened is None:
            if minute < self.cooldown_ends or not self.station.opens(levels):
                return False
            self._open(minute)
        if self.station.closes(levels):
            self._close(minute)
            return False
        if self._enters_next_phase(minute, levels) or self._is_overdue(minute, levels):
            self.last_asked = minute
            return True
        return False

    def situation(self, minute: int) -> Case:
        return {
            "entity": self.pump.name,
            "at": clock(self.run, minute),
            "situation_id": f"s-{self.run}-{self.opened}",
            "features": self._features(),
        }

    def carry_out(self, case: Case, minute: int) -> None:
        """Take a case's action, if it has one, and keep the case to add what follows."""
        if "intent" in case:
            case["acknowledged"] = self.pump.act(minute, case["intent"], case["preset"])
        self.cases.append(case)

    def _open(self, minute: int) -> None:
        self.opened = minute
        self.phase = 0
        self.holding_since = None
        for case in self.cases:
            case.setdefault("reopened_at", clock(self.run, minute))

    def _close(self, minute: int) -> None:
        self.opened = None
        self.cooldown_ends = minute + self.station.cooldown
        for case in self.cases:
            case.setdefault("closed_at", clock(self.run, minute))
            case.setdefault("closing", self._features())

    def _enters_next_phase(self, minute: int, levels: Features) -> bool:
        if self.phase == len(self.station.transitions):
            return False
        transition = self.station.transitions[self.phase]
        if not transition.when.holds(levels):
            self.holding_since = None
            return False
        if self.holding_since is None:
            self.holding_since = minute
        if minute - self.holding_since < transition.minutes:
            return False
        self.phase += 1
        self.holding_since = None
        return True

    def _is_overdue(self, minute: int, levels: Features) -> bool:
        if self.phase == 0 or minute - self.last_asked < _MINUTES_BEFORE_ASKING_AGAIN:
            return False
        return bool(self.station.opens(levels))

    def _features(self) -> Case:
        features = self.pump.levels()
        if self.station.slope:
            features[SLOPE] = self.pump.slope()
        for name, value in features.items():
            if isinstance(value, float):
                features[name] = round(value, _DECIMAL_PLACES)
        return features


def _minutes(duration: str) -> int:
    return int(duration.removesuffix("m"))
