"""Drafting a condition that holds on some readings and not on others, with no model.

A conjunction of thresholds is a box around the wanted readings, so each unwanted reading has to
lie beyond one of its sides. The draft takes few sides, each far from what it shuts out, and puts
each threshold in the middle of its gap.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from akinator.playbook.conditions import Features
from akinator.playbook.spec import Spec
from akinator.playbook.terms import ABOVE, BELOW, NOISE, Axis, axes, spell, term_in_gap

# A condition with more thresholds than this is hard to read.
_SHORT = 4

# A gap's clarity is its width next to its side's scale. A side shuts a reading out clearly if it
# has this share of the best side's clarity, or else this clarity outright.
_SHARE_OF_BEST = 0.4
_AMPLE_CLARITY = 0.75

# A scale is the spread of the wanted values. A few of them can lie close together by chance, so
# these shares of their size, and of the spread of all values, are added.
_SCALE_FROM_SIZE = 0.05
_SCALE_FROM_ALL = 0.1

# A ratio this far from 1 is a symptom.
_OFF_NORMAL = 0.05
# The distance to a threshold, as a share or outright, where no margin or no size gives one.
_LEAST_ROOM = 0.1


class Draft(NamedTuple):
    """A condition or, where there is none, the positions of the unwanted readings in the way."""

    when: str
    stuck: tuple[int, ...] = ()


class _Side(NamedTuple):
    """One side of the box: every wanted reading has `sign * value >= edge`.

    :ivar size: The largest magnitude among the wanted values.
    """

    axis: Axis
    sign: int
    edge: float
    size: float
    scale: float

    def gap(self, reading: Features) -> float:
        """Return how far beyond this side a reading lies, or 0 if it is not clearly beyond."""
        value = self.axis.value(reading)
        if value is None:
            return 0.0
        gap = self.edge - self.sign * value
        if gap <= NOISE * self.size:
            return 0.0
        return gap


# The sides of a condition, each with the gap between it and the nearest reading that it shuts out.
_Gaps = dict[_Side, float]
# The sides that shut out one reading, each with how clearly.
_Clarity = dict[_Side, float]


def draft(
    wanted: Sequence[Features], unwanted: Sequence[Features], spec: Spec, diagnosis: str
) -> Draft:
    """Return a condition that holds on all the wanted readings and none of the unwanted."""
    sides = list(_sides(wanted, unwanted, spec))
    clarities = [_clarity(reading, sides) for reading in unwanted]
    troubled_feature = spec.recovery_reading(diagnosis)
    symptom = _symptom(sides, troubled_feature)
    gaps = _cover(unwanted, clarities, symptom, _SHARE_OF_BEST)
    if len(gaps) > _SHORT:
        # Letting any side do may need fewer of them.
        gaps = _cover(unwanted, clarities, symptom, share_of_best=0.0)
    if sides and not gaps:
        gaps = _any_threshold(sides, troubled_feature, spec)

    # A reading that lacks a feature of the condition never matches, and needs no side.
    reads = {side.axis.feature for side in gaps}
    reads |= {side.axis.baseline for side in gaps if side.axis.baseline}
    stuck = tuple(
        position
        for position, reading in enumerate(unwanted)
        if not clarities[position] and reads <= reading.keys()
    )
    if stuck:
        return Draft("", stuck)
    box = tuple(
        term_in_gap(side.axis, side.sign, side.edge, gap, spec) for side, gap in gaps.items()
    )
    return Draft(spell(box, wanted[0], spec))


def _sides(wanted: Sequence[Features], unwanted: Sequence[Features], spec: Spec) -> Iterator[_Side]:
    """Yield both sides of the box on each axis that all the wanted readings lie on."""
    for axis in axes(spec):
        values = axis.values(wanted)
        if len(values) < len(wanted):
            continue
        # A ratio is guarded by its baseline's sign, so that has to be the same in all.
        if axis.baseline and len({reading[axis.baseline] > 0 for reading in wanted}) > 1:
            continue
        all_values = values + axis.values(unwanted)
        size = max(map(abs, values))
        spread = _spread(values) + _SCALE_FROM_SIZE * size + _SCALE_FROM_ALL * _spread(all_values)
        scale = axis.handicap(spec) * spread or 1.0
        yield _Side(axis, ABOVE, min(values), size, scale)
        yield _Side(axis, BELOW, -max(values), size, scale)


def _spread(values: list[float]) -> float:
    return max(values) - min(values)


def _clarity(reading: Features, sides: list[_Side]) -> _Clarity:
    gaps = {side: side.gap(reading) for side in sides}
    return {side: gap / side.scale for side, gap in gaps.items() if gap}


def _symptom(sides: list[_Side], troubled_feature: str) -> _Gaps:
    """Return the side that shuts out an entity at its own normal, if there is one.

    The unwanted readings seldom ask for it, since a healthy entity opens no situation.
    """
    # At its normal every ratio is 1, and so `sign * value` is the sign.
    gaps = {side: side.edge - side.sign for side in sides if side.axis.baseline}
    symptoms = [side for side, gap in gaps.items() if gap > _OFF_NORMAL]
    if not symptoms:
        return {}
    on_trouble = [side for side in symptoms if side.axis.feature == troubled_feature]
    widest = max(on_trouble or symptoms, key=gaps.__getitem__)
    return {widest: gaps[widest]}


def _any_threshold(sides: list[_Side], troubled_feature: str, spec: Spec) -> _Gaps:
    """Ask for what the wanted readings had, where nothing stands out and nothing contradicts."""
    on_trouble = [side for side in sides if side.axis.feature == troubled_feature]
    on_numbers = [side for side in sides if not spec.is_flag(side.axis.feature)]
    side = [*on_trouble, *on_numbers, *sides][0]
    if spec.is_flag(side.axis.feature) and not side.size:
        # A flag that is never set is asked to be below its threshold.
        side = side._replace(sign=BELOW)
    room = (spec.margin or _LEAST_ROOM) * side.size or _LEAST_ROOM
    return {side: 2 * room}


def _cover(
    unwanted: Sequence[Features], clarities: list[_Clarity], symptom: _Gaps, share_of_best: float
) -> _Gaps:
    """Return the symptom, and few more sides that shut out every reading that can be."""
    options_by_position = {
        position: _clear_enough(clarity, share_of_best)
        for position, clarity in enumerate(clarities)
        if clarity
    }
    chosen = _choose_greedily(options_by_position.values(), list(symptom))

    # Each reading is left to its clearest side, so that it narrows no other side's gap.
    gaps = dict(symptom)
    for position, options in options_by_position.items():
        clearest = max((side for side in chosen if side in options), key=options.__getitem__)
        gaps[clearest] = min(gaps.get(clearest, math.inf), clearest.gap(unwanted[position]))
    return {side: gaps[side] for side in chosen if side in gaps}


def _clear_enough(clarity: _Clarity, share_of_best: float) -> _Clarity:
    least = min(share_of_best * max(clarity.values()), _AMPLE_CLARITY)
    return {side: how_clear for side, how_clear in clarity.items() if how_clear >= least}


def _choose_greedily(readings: Iterable[_Clarity], first: list[_Side]) -> list[_Side]:
    """Return the first sides, and then more until each reading has one of its own."""
    chosen = list(first)
    left = [options for options in readings if options.keys().isdisjoint(chosen)]
    while left:
        best = _most_useful(left)
        chosen.append(best)
        left = [options for options in left if best not in options]
    return chosen


def _most_useful(readings: list[_Clarity]) -> _Side:
    """Return the side that shuts out the most readings. Of equals, the one clearest at worst."""
    by_side = defaultdict(list)
    for options in readings:
        for side, how_clear in options.items():
            by_side[side].append(how_clear)
    return max(by_side, key=lambda side: (len(by_side[side]), min(by_side[side])))
