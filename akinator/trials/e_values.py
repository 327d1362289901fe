"""The arithmetic of a trial: sums that can be added to, and verdicts that stay valid however often they are read.

For each task, z is whether the lesson was given, p the chance of that, y whether the task was confirmed, and m its
category's mean over earlier tasks. If the lesson does nothing, x = (z - p)(y - m) has mean zero whatever came before.
So a gambler who stakes a share of their wealth on x cannot expect to gain, and their wealth is evidence: an e-value.
"""

import math
from collections.abc import Mapping, Sequence

from msgspec import Struct

STAKES = (-0.8, -0.4, -0.2, -0.1, 0.1, 0.2, 0.4, 0.8)
TERMS = 9 + len(STAKES)
FALSE_DISCOVERIES = 0.1
_BEYOND_CHANCE = 2.81  # standard deviations: a fair coin goes this far once in 200 times
_INTERVAL_TUNING = 4.0  # makes the interval narrowest near 500 tasks
_GROWTH_AT_17_POINTS = 0.0164  # of the logarithm of the best stake's wealth, for each task


class Sums(Struct, frozen=True, gc=False):
    """One lesson's trial. Waiting tasks count only in `given`, `withheld`, `waiting` and `x_if_lost`."""

    given: float = 0
    withheld: float = 0
    x: float = 0
    x_squared: float = 0
    weight: float = 0  # p(1 - p)
    surplus: float = 0  # z - p: how much larger the given arm is than it should be
    surplus_confirmed: float = 0  # the same among confirmed tasks, which no lost failure can move
    waiting: float = 0
    x_if_lost: float = 0  # what the waiting tasks would add to x if none were confirmed
    log_wealth: Sequence[float] = (0.0,) * len(STAKES)
    is_restarted: bool = False  # draws under an earlier wording were set aside

    @classmethod
    def of(cls, total: Sequence[float], is_restarted: bool) -> "Sums":
        return cls(*total[:9], total[9:], is_restarted)  # type: ignore[call-arg, arg-type]

    @property
    def counted(self) -> int:
        return round(self.given + self.withheld - self.waiting)

    @property
    def e_value(self) -> float:
        return sum(math.exp(min(it, 700)) for it in self.log_wealth) / len(STAKES)

    @property
    def effect(self) -> float:
        return _share(self.x / self.weight)

    @property
    def interval(self) -> tuple[float, float]:
        """A 90% confidence sequence (normal mixture), which also allows for being read at any time."""
        spread = self.x_squared + _INTERVAL_TUNING
        margin = math.sqrt(spread * math.log(spread / _INTERVAL_TUNING / FALSE_DISCOVERIES**2))
        return _share((self.x - margin) / self.weight), _share((self.x + margin) / self.weight)


def _share(value: float) -> float:
    return round(max(-1.0, min(1.0, value)), 4) + 0.0


def terms(z: int, p: float, y: int | None, m: float) -> Sequence[float]:
    """What one task adds to each of the sums, in their order. While it waits for an outcome, y is None."""
    if y is None:
        return z, 1 - z, 0, 0, 0, 0, 0, 1, (z - p) * -m, *(0 for _ in STAKES)
    x = (z - p) * (y - m)
    scaled = x / max(p, 1 - p)
    return (
        z,
        1 - z,
        x,
        x * x,
        p * (1 - p),
        z - p,
        (z - p) * y,
        0,
        0,
        *[math.log1p(it * scaled) for it in STAKES],
    )


def verdicts(trials: Mapping[str, Sums]) -> dict[str, tuple[str, str]]:
    """`helps`, `harms` or `undecided` for each trial, with the reason for the last."""
    flagged = e_bh({lesson: it.e_value for lesson, it in trials.items() if it.counted})
    return {lesson: _verdict(it, lesson in flagged) for lesson, it in trials.items()}


def e_bh(e_values: Mapping[str, float]) -> set[str]:
    """The largest set of k whose e-values each reach K / (k * 10%). On average at most a tenth of it is false."""
    ranked = sorted(e_values, key=e_values.__getitem__, reverse=True)
    passing = (
        k for k, it in enumerate(ranked, 1) if e_values[it] * k * FALSE_DISCOVERIES >= len(ranked)
    )
    return set(ranked[: max(passing, default=0)])


def _verdict(it: Sums, is_flagged: bool) -> tuple[str, str]:
    if abs(it.surplus) > _BEYOND_CHANCE * math.sqrt(it.weight):
        arm = "given" if it.surplus < 0 else "withheld"
        return (
            "undecided",
            f"the two arms' sizes differ beyond chance: records may be missing where it was {arm}",
        )
    if not is_flagged:
        return "undecided", "too little evidence" + (
            " since it was reworded" if it.is_restarted else ""
        )
    if (it.x + it.x_if_lost) / it.x < 0.5:
        return "undecided", f"it turns on {it.waiting:,.0f} starts that have no outcome yet"
    if it.surplus_confirmed * it.x <= 0:
        return (
            "undecided",
            "the arm that looks better has no more confirmed starts, so failures may have been lost",
        )
    return "helps" if it.x > 0 else "harms", ""


def tasks_needed(trials: int) -> int:
    """About how many tasks it takes, half the time, to flag an effect of 17 points among this many trials."""
    return (
        round(math.log(len(STAKES) * trials / FALSE_DISCOVERIES) / _GROWTH_AT_17_POINTS / 10) * 10
    )
