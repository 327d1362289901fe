"""The thresholds that drafted conditions are made of, and their spelling in CEL."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from akinator.playbook.conditions import Features
from akinator.playbook.situations import LARGEST_READING
from akinator.playbook.spec import Spec

ABOVE = 1
BELOW = -1
# A condition with more thresholds than this is too long to review.
MOST_TERMS = 5
# A gap under this share of the values' size is noise.
NOISE = 0.01

# A ratio carries over to other entities, a level that has a baseline less so, and a baseline only
# says which entity it was.
_NO_HANDICAP = 1
_LEVEL_HANDICAP = 3
_BASELINE_HANDICAP = 8

# To be a round number, a threshold may leave the middle of its gap by one part in this many.
_GAP_PARTS = 5
# No float has more decimal places.
_MOST_PLACES = 330
# A flag counts as 0 or 1.
_BETWEEN_FLAGS = 0.5

_COMPARISON = r"features\.(\w+)(?: / features\.(\w+))? ([<>]) (-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)"
_FLAG_TEST = r"features\.(\w+) == (true|false)"


class Axis(NamedTuple):
    """What a threshold can be put on: a feature, or its ratio to its baseline."""

    feature: str
    baseline: str = ""

    def value(self, reading: Features) -> float | None:
        """Return where a reading lies on this axis, if it lies anywhere."""
        if self.feature not in reading:
            return None
        value = float(reading[self.feature])
        if self.baseline:
            if not reading.get(self.baseline):
                return None
            value /= reading[self.baseline]
        if abs(value) >= LARGEST_READING:
            return None
        return value

    def values(self, readings: Iterable[Features]) -> list[float]:
        return [value for value in map(self.value, readings) if value is not None]

    def handicap(self, spec: Spec) -> int:
        """Return how many times better than another axis this one must do, to be chosen."""
        if self.baseline:
            return _NO_HANDICAP
        if self.feature in spec.baselines.values():
            return _BASELINE_HANDICAP
        if self.feature in spec.baselines:
            return _LEVEL_HANDICAP
        return _NO_HANDICAP


class Term(NamedTuple):
    """A test that a value lies strictly `ABOVE` or `BELOW` a threshold, as `sign` says."""

    axis: Axis
    sign: int
    threshold: float

    def opposite(self) -> "Term":
        return Term(self.axis, -self.sign, self.threshold)

    def excludes(self, other: "Term") -> bool:
        """Return whether no value passes both tests."""
        if self.axis != other.axis or self.sign == other.sign:
            return False
        return self.sign * self.threshold >= self.sign * other.threshold


# A condition that holds where all of its terms do.
Box = tuple[Term, ...]


def axes(spec: Spec) -> Iterator[Axis]:
    """Yield each ratio to a baseline, and then each feature."""
    yield from (Axis(feature, baseline) for feature, baseline in spec.baselines.items())
    yield from map(Axis, spec.features)


def are_apart(first: Box, second: Box) -> bool:
    """Return whether no reading, seen or not, can lie in both boxes."""
    return any(one.excludes(other) for one in first for other in second)


def may_overlap(first_when: str, second_when: str) -> bool:
    """Return whether two conditions may both hold. Those that are not boxes may."""
    return not are_apart(box_of(first_when), box_of(second_when))


def term_in_gap(axis: Axis, sign: int, edge: float, gap: float, spec: Spec) -> Term:
    """Return a term with a round threshold, mid-way from `edge` to a value `gap` beyond it.

    :param edge: The least `sign * value` that must pass.
    """
    if not axis.baseline and spec.is_flag(axis.feature):
        return Term(axis, sign, _BETWEEN_FLAGS)
    middle = sign * (edge - gap / 2)
    return Term(axis, sign, _roundest(middle, gap / _GAP_PARTS))


def spell(box: Box, sample: Features, spec: Spec) -> str:
    """Return a box as CEL. `sample` is any reading inside it, for the signs of its baselines."""
    guards = []
    tests = []
    for (feature, baseline), sign, threshold in box:
        quantity = f"features.{feature}"
        if spec.is_flag(feature):
            tests.append(f"{quantity} == {str(sign == ABOVE).lower()}")
            continue
        if baseline:
            # The runtime reads a missing number as 0.0, and would divide by it.
            guards.append(_comparison(f"features.{baseline}", sample[baseline], 0.0))
            quantity += f" / features.{baseline}"
        tests.append(_comparison(quantity, sign, threshold))
    return " && ".join(dict.fromkeys([*guards, *tests]))


def box_of(when: str) -> Box:
    """Return the box that `spell` wrote, without its guards. Any other condition has no terms."""
    terms = []
    for test in " ".join(when.split()).split(" && "):
        term = _term_of(test)
        if term is None:
            return ()
        terms.append(term)
    divisors = {Axis(term.axis.baseline) for term in terms}
    return tuple(term for term in terms if term.threshold or term.axis not in divisors)


def _term_of(test: str) -> Term | None:
    if flag := re.fullmatch(_FLAG_TEST, test):
        sign = ABOVE if flag[2] == "true" else BELOW
        return Term(Axis(flag[1]), sign, _BETWEEN_FLAGS)
    if comparison := re.fullmatch(_COMPARISON, test):
        feature, baseline, operator, threshold = comparison.groups("")
        sign = ABOVE if operator == ">" else BELOW
        return Term(Axis(feature, baseline), sign, float(threshold))
    return None


def _comparison(quantity: str, direction: float, threshold: float) -> str:
    operator = ">" if direction > 0 else "<"
    return f"{quantity} {operator} {threshold!r}"


def _roundest(middle: float, slack: float) -> float:
    """Return the roundest number within `slack` of `middle`."""
    if not slack:
        return middle
    fewest_places = -math.ceil(math.log10(slack)) - 1
    for places in range(fewest_places, _MOST_PLACES):
        rounded = round(middle, places)
        if abs(rounded - middle) <= slack:
            # Adding zero turns -0.0 into 0.0.
            return rounded + 0.0
    return middle
