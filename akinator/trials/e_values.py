"""The arithmetic of a trial: sums that stay valid evidence however often they are read.

For each task, z is whether the lesson was given, p the chance of that, y whether the task was
confirmed, and m the mean of y over the earlier tasks of its category. If the lesson does nothing,
x = (z - p)(y - m) has mean zero whatever came before. So a gambler who stakes a share of their
wealth on x cannot expect to gain, and their wealth is evidence: an e-value.

That bet takes a silent task for a failure, so it also wins on a lesson that only makes agents
report more. A second bet takes a silent task for a success. A lesson that only changes how much is
reported moves confirmations and failures the same way, so it cannot win both.

The effect is sum(x) / sum(p(1 - p)). The e-value is the mean, over the stakes, of the product of 1
+ stake * x / max(p, 1 - p). The interval is an approximate 90% confidence sequence for one lesson
alone, so it may exclude zero before the lesson is flagged.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from akinator.trials.tasks import TaskResult

# The shares of wealth that are staked. A negative one bets that the lesson harms.
STAKES = (-0.8, -0.4, -0.2, -0.1, 0.1, 0.2, 0.4, 0.8)
FALSE_DISCOVERIES = 0.1

_NO_BET = (0.0,) * len(STAKES)
_LARGEST_EXPONENT = 700  # math.exp overflows a little above this
_INTERVAL_TUNING = 4.0  # makes the interval narrowest near 500 tasks
_GROWTH_AT_17_POINTS = 0.0164  # of the logarithm of the best stake's wealth, for each task
_EFFECT_DIGITS = 4


class Baseline(NamedTuple):
    """The shares of a category's earlier tasks that were confirmed, and that did not fail."""

    confirmed: float = 0.5
    not_failed: float = 0.5


class Sums(NamedTuple):
    """One lesson's trial, or what one task adds to it.

    A waiting task counts only in `given`, `withheld`, `x_if_lost` and the fields named for it.
    """

    given: float = 0
    withheld: float = 0
    waiting: float = 0
    confirmed_given: float = 0
    confirmed_withheld: float = 0
    failed_given: float = 0
    failed_withheld: float = 0
    x: float = 0
    x_squared: float = 0
    x_if_lost: float = 0  # what the waiting tasks would add to x if none were confirmed
    weight: float = 0  # p(1 - p)
    surplus: float = 0  # z - p: how much larger the given arm is than it should be
    surplus_confirmed: float = 0  # the same among confirmed tasks, which no lost failure can move
    weight_waiting: float = 0
    surplus_waiting: float = 0
    # The logarithm of each stake's wealth, with silence taken for failure and for success.
    bet_on_confirmed: tuple[float, ...] = _NO_BET
    bet_on_not_failed: tuple[float, ...] = _NO_BET

    @property
    def counted(self) -> int:
        """The number of tasks that are no longer waited for."""
        return round(self.given + self.withheld - self.waiting)

    @property
    def silent(self) -> int:
        """The number of counted tasks that never reported an outcome."""
        confirmed = self.confirmed_given + self.confirmed_withheld
        failed = self.failed_given + self.failed_withheld
        return round(self.counted - confirmed - failed)

    @property
    def e_value(self) -> float:
        """The evidence that the lesson changes the share of tasks that are confirmed."""
        return _mean_wealth(self.bet_on_confirmed)

    @property
    def cautious_e_value(self) -> float:
        """The evidence that is left when each stake reads silence in the way that suits it least.

        It equals `e_value` as long as every task reports.
        """
        return _mean_wealth(map(min, self.bet_on_confirmed, self.bet_on_not_failed))

    @property
    def effect(self) -> float:
        """The change in the share of tasks that are confirmed."""
        return _as_share(self.x / self.weight)

    @property
    def interval(self) -> tuple[float, float]:
        """A 90% confidence sequence (normal mixture), which may also be read at any time."""
        spread = self.x_squared + _INTERVAL_TUNING
        margin = math.sqrt(spread * math.log(spread / _INTERVAL_TUNING / FALSE_DISCOVERIES**2))
        low = _as_share((self.x - margin) / self.weight)
        high = _as_share((self.x + margin) / self.weight)
        return low, high


def _mean_wealth(logarithms: Iterable[float]) -> float:
    wealth = [math.exp(min(logarithm, _LARGEST_EXPONENT)) for logarithm in logarithms]
    return sum(wealth) / len(wealth)


def _as_share(value: float) -> float:
    bounded = max(-1.0, min(1.0, value))
    # Adding zero turns -0.0 into 0.0.
    return round(bounded, _EFFECT_DIGITS) + 0.0


@lru_cache(maxsize=1 << 16)
def one_task(is_given: bool, p: float, result: TaskResult, baseline: Baseline) -> Sums:
    """Return what a task adds to the trial of a lesson that had the chance `p` of being given."""
    z = float(is_given)
    if result == "waiting":
        return Sums(
            given=z,
            withheld=1 - z,
            waiting=1,
            x_if_lost=(z - p) * -baseline.confirmed,
            weight_waiting=p * (1 - p),
            surplus_waiting=z - p,
        )
    confirmed = float(result == "confirmed")
    failed = float(result == "failed")
    x = (z - p) * (confirmed - baseline.confirmed)
    x_not_failed = (z - p) * (1 - failed - baseline.not_failed)
    largest_x = max(p, 1 - p)
    return Sums(
        given=z,
        withheld=1 - z,
        confirmed_given=z * confirmed,
        confirmed_withheld=(1 - z) * confirmed,
        failed_given=z * failed,
        failed_withheld=(1 - z) * failed,
        x=x,
        x_squared=x * x,
        weight=p * (1 - p),
        surplus=z - p,
        surplus_confirmed=(z - p) * confirmed,
        bet_on_confirmed=_bet(x / largest_x),
        bet_on_not_failed=_bet(x_not_failed / largest_x),
    )


def _bet(gain: float) -> tuple[float, ...]:
    """Return the logarithm of what each stake multiplies its wealth by."""
    return tuple([math.log1p(stake * gain) for stake in STAKES])


def added(parts: Sequence[Sums]) -> Sums:
    """Return the parts added up, field by field."""
    if not parts:
        return Sums()
    *numbers, on_confirmed, on_not_failed = zip(*parts, strict=True)
    return Sums._make([*map(sum, numbers), _added_bets(on_confirmed), _added_bets(on_not_failed)])


def _added_bets(bets: Sequence[tuple[float, ...]]) -> tuple[float, ...]:
    return tuple(map(sum, zip(*bets, strict=True)))


def e_bh(e_values: Mapping[str, float]) -> set[str]:
    """Return the largest set of k, out of K, whose e-values each reach K / (k * 10%).

    This is the e-BH procedure: on average, at most a tenth of the set is false.
    """
    ranked = sorted(e_values, key=e_values.__getitem__, reverse=True)
    passing = 0
    for rank, lesson in enumerate(ranked, 1):
        if e_values[lesson] * rank * FALSE_DISCOVERIES >= len(ranked):
            passing = rank
    return set(ranked[:passing])


def tasks_needed(trials: int) -> int:
    """Return about how many tasks give an even chance of flagging an effect of 17 points."""
    wealth_needed = len(STAKES) * trials / FALSE_DISCOVERIES
    return int(round(math.log(wealth_needed) / _GROWTH_AT_17_POINTS, -1))
