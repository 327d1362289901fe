"""The pumps, their faults and their features. One step is a minute.

The normals, lags, noise, effects, ramps and deadlines are those of Ghassan Alhamoud's streams-simulator. The spread
between pumps, the fault sizes, the hot pump and the strength of the cavitation are this campaign's own.
"""

import math
import random
from collections import deque
from dataclasses import dataclass

CHANNELS = ("vibration", "axial", "temperature", "current")
LAG_MINUTES = (30, 30, 60, 5)
NOISE = (0.08, 0.05, 0.15, 0.3)
FAMILIES = ("bearing_wear", "misalignment", "sensor_drift")
FULL_EFFECT = {"bearing_wear": 1.5, "misalignment": 1.5, "sensor_drift": 2.0}
RAMP_PER_HOUR = {"bearing_wear": 0.08, "misalignment": 0.1, "sensor_drift": 0.2}
DEADLINE_MINUTES = {"bearing_wear": 720, "misalignment": 720, "sensor_drift": 120}
PUMPS = 8
REPAIR_MINUTES = 60
LOST_ACKNOWLEDGEMENTS = 0.03
_PULL = tuple(1 - math.exp(-1 / lag) for lag in LAG_MINUTES)


@dataclass(frozen=True)
class Script:
    """What happens to one pump in one run: a family of fault, `cavitation`, or nothing."""

    trouble: str = ""
    onset: int = 0
    size: float = 1.0
    hot: bool = False  # the masking trap: a worn pump that runs hot invites `reduce_load`


def scripts(seed: int, run: int, *, faults: int, trap: bool) -> list[Script]:
    """Some faults, one look-alike, perhaps the trap, and healthy pumps for the rest."""
    draw = random.Random(f"{seed} scripts {run}")

    def script(trouble: str, hot: bool = False) -> Script:
        return Script(trouble, draw.randrange(60, 480), draw.uniform(0.7, 1.3), hot)

    planned = [script(draw.choice(FAMILIES)) for _ in range(faults)] + [script("cavitation")]
    planned += [script("bearing_wear", hot=True)] if trap else []
    planned += [Script()] * (PUMPS - len(planned))
    draw.shuffle(planned)
    return planned


class Mean:
    def __init__(self, minutes: int, normal: float) -> None:
        self._values = deque([normal] * minutes)
        self.value = normal

    def add(self, reading: float) -> None:
        self._values.append(reading)
        self.value += (reading - self._values.popleft()) / len(self._values)


class Pump:
    """Starts a run at its own normal, which stays the same from run to run."""

    def __init__(
        self, seed: int, run: int, number: int, script: Script, probe_gain: float = 1.0
    ) -> None:
        self.name = f"pump-{number}"
        self.script = script
        self.repaired_at: int | None = None
        own = random.Random(f"{seed} pump {number}")
        self._gains = [own.uniform(0.9, 1.1) for _ in CHANNELS]
        self._probe_gain = probe_gain
        self._noise = random.Random(f"{seed} noise {run} {number}")
        self._link = random.Random(f"{seed} link {run} {number}")
        self._load = 0.8
        self._state = self._targets(0)
        normals = [self._state[0] * probe_gain, *self._state[1:]]
        self._recent = [Mean(15, normal) for normal in normals]
        self._day = [Mean(1440, normal) for normal in normals]
        self._trend = deque([normals[0]] * 120, maxlen=120)

    def step(self, minute: int) -> None:
        self._state = [
            now + pull * (target - now)
            for now, pull, target in zip(self._state, _PULL, self._targets(minute), strict=True)
        ]
        readings = [
            value + self._noise.gauss(0, sigma)
            for value, sigma in zip(self._state, NOISE, strict=True)
        ]
        readings[0] += self._effect("sensor_drift", minute)
        if self.script.trouble == "cavitation" and 0 <= minute - self.script.onset < 60:
            readings[0] += 0.9 * self.script.size
            readings[3] *= 1 - 0.06 * self.script.size  # vapour in the impeller unloads the motor
        readings[0] *= self._probe_gain
        self._trend.append(readings[0])
        for reading, recent, day in zip(readings, self._recent, self._day, strict=True):
            recent.add(reading)
            day.add(reading)

    def levels(self) -> dict[str, float | bool]:
        """The published feature set."""
        return {
            "vibration_mean_15m": self._recent[0].value,
            "vibration_mean_24h": self._day[0].value,
            "axial_mean_15m": self._recent[1].value,
            "axial_mean_24h": self._day[1].value,
            "current_mean_15m": self._recent[3].value,
            "current_mean_24h": self._day[3].value,
            "temperature_mean_15m": self._recent[2].value,
            "heartbeat_missing_5m": False,
        }

    def slope(self) -> float:
        """The least-squares rise in vibration per hour."""
        count = len(self._trend)
        moment = sum((at - (count - 1) / 2) * reading for at, reading in enumerate(self._trend))
        return 60 * moment * 12 / (count * (count**2 - 1))

    def act(self, minute: int, intent: str, preset: str) -> bool:
        """Carry an action out. Returns whether its acknowledgement arrived."""
        if intent == "reduce_load":
            self._load = 0.6
        elif preset == self.script.trouble and self.repaired_at is None:
            self.repaired_at = minute + REPAIR_MINUTES
        return self._link.random() >= LOST_ACKNOWLEDGEMENTS

    @property
    def is_faulty(self) -> bool:
        return self.script.trouble in FAMILIES

    @property
    def missed_deadline(self) -> bool:
        deadline = self.script.onset + DEADLINE_MINUTES[self.script.trouble]
        return self.repaired_at is None or self.repaired_at > deadline

    def _effect(self, family: str, minute: int) -> float:
        if self.script.trouble != family or (
            self.repaired_at is not None and minute >= self.repaired_at
        ):
            return 0.0
        grown = min(1.0, RAMP_PER_HOUR[family] * max(0, minute - self.script.onset) / 60)
        return FULL_EFFECT[family] * self.script.size * grown

    def _targets(self, minute: int) -> list[float]:
        vibration, axial, temperature, current = self._gains
        return [
            (5 * self._load - 0.9) * vibration + self._effect("bearing_wear", minute),
            2.5 * self._load * axial + self._effect("misalignment", minute),
            40 * self._load * temperature + 12 * self.script.hot,
            37.5 * self._load * current,
        ]
