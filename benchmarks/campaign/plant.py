"""The pumps, their troubles and their features. One step is a minute.

The normals, lags, noise, effects, ramps and deadlines are those of Ghassan Alhamoud's
streams-simulator. The spread between pumps, the fault sizes, the hot pump and the strength of the
cavitation are this campaign's own.
"""

import math
import random
import statistics
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple


class Channel(NamedTuple):
    """A quantity that is read each minute. It follows its target with a lag."""

    lag_minutes: int
    noise: float


class FaultFamily(NamedTuple):
    """A kind of fault. Its effect grows by a share of the full effect each hour."""

    full_effect: float
    ramp_per_hour: float
    deadline_minutes: int


CHANNELS = {
    "vibration": Channel(lag_minutes=30, noise=0.08),
    "axial": Channel(lag_minutes=30, noise=0.05),
    "temperature": Channel(lag_minutes=60, noise=0.15),
    "current": Channel(lag_minutes=5, noise=0.3),
}
FAMILIES = {
    "bearing_wear": FaultFamily(full_effect=1.5, ramp_per_hour=0.08, deadline_minutes=720),
    "misalignment": FaultFamily(full_effect=1.5, ramp_per_hour=0.1, deadline_minutes=720),
    "sensor_drift": FaultFamily(full_effect=2.0, ramp_per_hour=0.2, deadline_minutes=120),
}
# The look-alike: it opens a situation, and passes by itself.
CAVITATION = "cavitation"

_HOUR = 60
_PUMPS = 8
_ONSET_MINUTES = (60, 480)
_SIZES = (0.7, 1.3)
_OWN_NORMALS = (0.9, 1.1)
_NORMAL_LOAD = 0.8
_REDUCED_LOAD = 0.6
_HOT_DEGREES = 12
_CAVITATION_MINUTES = 60
_CAVITATION_VIBRATION = 0.9
_CAVITATION_CURRENT_SHARE = 0.06
_REPAIR_MINUTES = 60
_LOST_ACKNOWLEDGEMENTS = 0.03
_RECENT_MINUTES = 15
_TREND_MINUTES = 2 * _HOUR
_DAY_MINUTES = 24 * _HOUR
# The share of the way to its target that a channel moves in a minute.
_PULL = {name: 1 - math.exp(-1 / channel.lag_minutes) for name, channel in CHANNELS.items()}


@dataclass(frozen=True)
class Script:
    """What happens to one pump in one run: a family of fault, cavitation, or nothing.

    :ivar hot: The masking trap: a worn pump that runs hot invites `reduce_load`.
    """

    trouble: str = ""
    onset: int = 0
    size: float = 1.0
    hot: bool = False


def scripts(seed: int, run: int, *, faults: int, trap: bool) -> list[Script]:
    """Return each pump's script: some faults, one look-alike, perhaps the trap, and health."""
    draw = random.Random(f"{seed} scripts {run}")

    def script(trouble: str, hot: bool = False) -> Script:
        return Script(trouble, draw.randrange(*_ONSET_MINUTES), draw.uniform(*_SIZES), hot)

    planned = [script(draw.choice(list(FAMILIES))) for _ in range(faults)]
    planned.append(script(CAVITATION))
    if trap:
        planned.append(script("bearing_wear", hot=True))
    planned += [Script()] * (_PUMPS - len(planned))
    draw.shuffle(planned)
    return planned


class MovingMean:
    """The mean of the last so many readings, which all begin at a normal."""

    def __init__(self, minutes: int, normal: float) -> None:
        self._readings = deque([normal] * minutes)
        self.value = normal

    def add(self, reading: float) -> None:
        self._readings.append(reading)
        self.value += (reading - self._readings.popleft()) / len(self._readings)


class Pump:
    """One pump in one run. It starts at its own normal, which is the same in every run."""

    def __init__(
        self, seed: int, run: int, number: int, script: Script, probe_gain: float = 1.0
    ) -> None:
        self.name = f"pump-{number}"
        self.script = script
        self.repaired_at: int | None = None
        # Each source of chance has its own generator, so what an arm does changes no other draw.
        build = random.Random(f"{seed} pump {number}")
        self._noise = random.Random(f"{seed} noise {run} {number}")
        self._link = random.Random(f"{seed} link {run} {number}")
        self._gains = {name: build.uniform(*_OWN_NORMALS) for name in CHANNELS}
        self._probe_gain = probe_gain
        self._load = _NORMAL_LOAD
        self._state = self._targets(minute=0)

        normals = dict(self._state)
        normals["vibration"] *= probe_gain
        self._recent = {name: MovingMean(_RECENT_MINUTES, normals[name]) for name in CHANNELS}
        self._day = {name: MovingMean(_DAY_MINUTES, normals[name]) for name in CHANNELS}
        self._trend = deque([normals["vibration"]] * _TREND_MINUTES, maxlen=_TREND_MINUTES)

    @property
    def is_faulty(self) -> bool:
        return self.script.trouble in FAMILIES

    @property
    def missed_deadline(self) -> bool:
        deadline = self.script.onset + FAMILIES[self.script.trouble].deadline_minutes
        return self.repaired_at is None or self.repaired_at > deadline

    def step(self, minute: int) -> None:
        """Move on by a minute, and take a reading of each channel."""
        readings = {}
        for name, target in self._targets(minute).items():
            self._state[name] += _PULL[name] * (target - self._state[name])
            readings[name] = self._state[name] + self._noise.gauss(0, CHANNELS[name].noise)

        # Drift is in the probe and not in the pump, so it has no lag.
        readings["vibration"] += self._effect("sensor_drift", minute)
        if self._is_cavitating(minute):
            readings["vibration"] += _CAVITATION_VIBRATION * self.script.size
            # Vapour in the impeller unloads the motor.
            readings["current"] *= 1 - _CAVITATION_CURRENT_SHARE * self.script.size
        readings["vibration"] *= self._probe_gain

        self._trend.append(readings["vibration"])
        for name, reading in readings.items():
            self._recent[name].add(reading)
            self._day[name].add(reading)

    def levels(self) -> dict[str, float | bool]:
        """Return the published feature set."""
        return {
            "vibration_mean_15m": self._recent["vibration"].value,
            "vibration_mean_24h": self._day["vibration"].value,
            "axial_mean_15m": self._recent["axial"].value,
            "axial_mean_24h": self._day["axial"].value,
            "current_mean_15m": self._recent["current"].value,
            "current_mean_24h": self._day["current"].value,
            "temperature_mean_15m": self._recent["temperature"].value,
            "heartbeat_missing_5m": False,
        }

    def slope(self) -> float:
        """Return the least-squares rise in vibration per hour."""
        per_minute = statistics.linear_regression(range(len(self._trend)), self._trend).slope
        return _HOUR * per_minute

    def act(self, minute: int, intent: str, preset: str) -> bool:
        """Carry an action out, and return whether its acknowledgement arrived."""
        if intent == "reduce_load":
            self._load = _REDUCED_LOAD
        elif preset == self.script.trouble and self.repaired_at is None:
            self.repaired_at = minute + _REPAIR_MINUTES
        return self._link.random() >= _LOST_ACKNOWLEDGEMENTS

    def _is_cavitating(self, minute: int) -> bool:
        if self.script.trouble != CAVITATION:
            return False
        return 0 <= minute - self.script.onset < _CAVITATION_MINUTES

    def _effect(self, trouble: str, minute: int) -> float:
        """Return what a family of fault adds to its channel at this minute."""
        if self.script.trouble != trouble:
            return 0.0
        if self.repaired_at is not None and minute >= self.repaired_at:
            return 0.0
        family = FAMILIES[trouble]
        minutes_grown = max(0, minute - self.script.onset)
        share = min(1.0, family.ramp_per_hour * minutes_grown / _HOUR)
        return family.full_effect * self.script.size * share

    def _targets(self, minute: int) -> dict[str, float]:
        """Return the value that each channel tends to, by the simulator's formulas."""
        load = self._load
        gains = self._gains
        wear = self._effect("bearing_wear", minute)
        misalignment = self._effect("misalignment", minute)
        heat = _HOT_DEGREES if self.script.hot else 0
        return {
            "vibration": (5 * load - 0.9) * gains["vibration"] + wear,
            "axial": 2.5 * load * gains["axial"] + misalignment,
            "temperature": 40 * load * gains["temperature"] + heat,
            "current": 37.5 * load * gains["current"],
        }
