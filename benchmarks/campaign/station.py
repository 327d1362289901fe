"""One run of the station: situations open and close as the spec says, and each question goes to whoever answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import yaml

from akinator.playbook.conditions import condition
from akinator.playbook.spec_file import read_spec
from benchmarks.campaign.plant import Pump
from benchmarks.campaign.reasoner import SLOPE, Case

SPEC = Path(__file__).parents[2] / "docs" / "examples" / "pumps" / "pumps.situation.yaml"
RUN_MINUTES = 30 * 60
LOOK_EVERY = 5
ASK_AGAIN_AFTER = 180
_FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)


def clock(run: int, minute: int = 0) -> str:
    """Runs start three days apart, so every settle window of one has ended before the next."""
    return (_FIRST_DAY + timedelta(days=3 * run, minutes=minute)).isoformat().replace("+00:00", "Z")


class Station:
    """The spec, with or without the slope feature."""

    def __init__(self, slope: bool) -> None:
        self.slope = slope
        spec = yaml.safe_load(SPEC.read_text(encoding="utf-8"))
        spec["operators"] = [it for it in spec["operators"] if slope or it["output"] != SLOPE]
        self.spec_text = yaml.safe_dump(spec)
        features = read_spec(self.spec_text, SPEC.name).features
        occurrence = spec["situation"]["occurrence"]
        self.opens = condition(occurrence["openWhen"], features).holds
        self.closes = condition(occurrence["closeWhen"], features).holds
        self.cooldown = int(occurrence["reopenCooldown"].removesuffix("m"))
        self.phases = [
            (condition(step["when"], features).holds, int(step["minDuration"].removesuffix("m")))
            for step in spec["situation"]["transitions"]
        ]

    def run(
        self, run: int, pumps: list[Pump], answer: Callable[[Case], Case], kind_digest: str
    ) -> list[Case]:
        """Every case of the run, with what followed it."""
        watches = [_Watch(self, run, pump) for pump in pumps]
        for minute in range(RUN_MINUTES):
            for watch in watches:
                watch.pump.step(minute)
                if minute % LOOK_EVERY == 0 and watch.look(minute):
                    case = answer(watch.situation(minute) | {"kind_digest": kind_digest})
                    if "intent" in case:
                        case["acknowledged"] = watch.pump.act(
                            minute, case["intent"], case["preset"]
                        )
                    watch.cases.append(case)
        return sorted((case for watch in watches for case in watch.cases), key=lambda it: it["at"])


@dataclass
class _Watch:
    """The situation of one pump. It asks at each new phase, and again when the pump has stayed off its normal."""

    station: Station
    run: int
    pump: Pump
    cases: list[Case] = field(default_factory=list)
    opened: int | None = None
    closed: int = -1000
    phase: int = 0
    since: int | None = None
    asked: int = 0

    def look(self, minute: int) -> bool:
        """Whether to ask now."""
        station, levels = self.station, self.pump.levels()
        if self.opened is None:
            if minute - self.closed < station.cooldown or not station.opens(levels):
                return False
            self.opened, self.phase, self.since = minute, 0, None
            self._note("reopened_at", reopened_at=clock(self.run, minute))
        if station.closes(levels):
            self.opened, self.closed = None, minute
            self._note("closed_at", closed_at=clock(self.run, minute), closing=self._features())
            return False
        ask = (
            self.phase > 0
            and minute - self.asked >= ASK_AGAIN_AFTER
            and bool(station.opens(levels))
        )
        if self.phase < len(station.phases):
            holds, duration = station.phases[self.phase]
            self.since = (minute if self.since is None else self.since) if holds(levels) else None
            if self.since is not None and minute - self.since >= duration:
                self.phase, self.since, ask = self.phase + 1, None, True
        self.asked = minute if ask else self.asked
        return ask

    def situation(self, minute: int) -> Case:
        return {
            "entity": self.pump.name,
            "at": clock(self.run, minute),
            "situation_id": f"s-{self.run}-{self.opened}",
            "features": self._features(),
        }

    def _features(self) -> Case:
        slope = {SLOPE: self.pump.slope()} if self.station.slope else {}
        return {
            name: value and round(value, 3) for name, value in (self.pump.levels() | slope).items()
        }

    def _note(self, unless: str, **sequel: Any) -> None:
        for case in self.cases:
            if unless not in case:
                case |= sequel
