"""From a trial's sums to `helps`, `harms` or `undecided`.

Evidence alone is not enough. Missing outcomes can make a lesson look better or worse than it is,
so a verdict is given only when none of the doubts below applies.
"""

import math
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from akinator.model.results import counted
from akinator.trials.e_values import Sums, e_bh

TrialVerdict = Literal["helps", "harms", "undecided"]

TOO_LITTLE_EVIDENCE = "too little evidence"
_BEYOND_CHANCE = 2.81  # standard deviations: a fair coin goes this far once in 200 times
_LEAST_SHARE_OF_LEAD = 0.5


class Judgement(NamedTuple):
    """A verdict and, if it is `undecided`, why."""

    verdict: TrialVerdict
    reason: str = ""


class ReportingRates(NamedTuple):
    """The share of each arm's tasks that have a confirmed or failed outcome."""

    given: float
    withheld: float


def verdicts(trials: Mapping[str, Sums], reworded: Collection[str] = ()) -> dict[str, Judgement]:
    """Judge all trials together. `reworded` are the lessons whose trial began anew."""
    measured = {lesson: sums for lesson, sums in trials.items() if sums.counted}
    leading = e_bh({lesson: sums.e_value for lesson, sums in measured.items()})
    flagged = e_bh({lesson: sums.cautious_e_value for lesson, sums in measured.items()})

    judgements = {}
    for lesson, sums in trials.items():
        doubts = [_unequal_reporting(sums), _lost_records(sums, has_lead=lesson in leading)]
        if any(doubts):
            judgement = Judgement("undecided", "; ".join(filter(None, doubts)))
        elif lesson in flagged:
            judgement = Judgement("helps" if sums.x > 0 else "harms")
        elif lesson in leading and sums.silent:
            silent = counted(sums.silent, "start")
            judgement = Judgement("undecided", f"it turns on {silent} that reported no outcome")
        elif lesson in reworded:
            judgement = Judgement("undecided", f"{TOO_LITTLE_EVIDENCE} since it was reworded")
        else:
            judgement = Judgement("undecided", TOO_LITTLE_EVIDENCE)
        judgements[lesson] = judgement
    return judgements


def reporting_rates(sums: Sums) -> ReportingRates | None:
    """Return how much of each arm has reported, or None while an arm is empty."""
    if not (sums.given and sums.withheld):
        return None
    return ReportingRates(
        given=(sums.confirmed_given + sums.failed_given) / sums.given,
        withheld=(sums.confirmed_withheld + sums.failed_withheld) / sums.withheld,
    )


def _unequal_reporting(sums: Sums) -> str:
    """Return a doubt if one arm reports more of its outcomes than chance explains."""
    rates = reporting_rates(sums)
    if rates is None or _leads_whatever_is_unreported(sums):
        return ""
    tasks = sums.given + sums.withheld
    overall = (tasks - sums.waiting - sums.silent) / tasks
    deviation = math.sqrt(overall * (1 - overall) * (1 / sums.given + 1 / sums.withheld))
    if abs(rates.given - rates.withheld) <= _BEYOND_CHANCE * deviation:
        return ""
    return (
        "the arms report outcomes at different rates: "
        f"{rates.given:.0%} with it and {rates.withheld:.0%} without"
    )


def _leads_whatever_is_unreported(sums: Sums) -> bool:
    """Whether one arm would still be ahead if every missing outcome went against it.

    Without this, a long trial would lose a clear verdict to a gap of a point or two.
    """
    worst_given = sums.confirmed_given / sums.given
    best_given = 1 - sums.failed_given / sums.given
    worst_withheld = sums.confirmed_withheld / sums.withheld
    best_withheld = 1 - sums.failed_withheld / sums.withheld
    return worst_given > best_withheld or worst_withheld > best_given


def _lost_records(sums: Sums, has_lead: bool) -> str:
    """Return a doubt if starts seem to be missing, or if lost failures could explain a lead."""
    if _is_lopsided(sums.surplus, sums.weight):
        return _why_lopsided(sums)
    if not has_lead:
        return ""
    if (sums.x + sums.x_if_lost) / sums.x < _LEAST_SHARE_OF_LEAD:
        return f"it turns on {sums.waiting:,.0f} starts that have no outcome yet"
    if sums.surplus_confirmed * sums.x <= 0:
        return (
            "the arm that looks better has no more confirmed starts, so failures may have been lost"
        )
    return ""


def _is_lopsided(surplus: float, weight: float) -> bool:
    return abs(surplus) > _BEYOND_CHANCE * math.sqrt(weight)


def _why_lopsided(sums: Sums) -> str:
    """Say why one arm has too few counted tasks: its starts are missing, or they still wait."""
    arm = "given" if sums.surplus < 0 else "withheld"
    if _is_lopsided(sums.surplus + sums.surplus_waiting, sums.weight + sums.weight_waiting):
        return (
            f"the two arms' sizes differ beyond chance: records may be missing where it was {arm}"
        )
    # That doubt already says it, with figures.
    if _unequal_reporting(sums):
        return ""
    return f"more starts have no outcome yet where it was {arm}"
