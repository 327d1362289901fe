"""Which situations count as one piece of evidence.

Forty windows of one long fault are forty situations, but a rule is right or wrong on all at once.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from akinator.playbook.cases import PlaybookCase
from akinator.playbook.spec import Spec

# Neighbours are alike if they are this many times as often nearer than farther, and chance would
# need this many standard deviations to do that.
_ODDS_OF_NEARER = 2
_DEVIATIONS = 3


class _Neighbours(NamedTuple):
    """The positions of two situations of an entity, the later inside a settle window."""

    earlier: int
    later: int


def independent_groups(cases: Sequence[PlaybookCase], spec: Spec) -> list[list[PlaybookCase]]:
    """Group cases that are in event order, so that each group is independent of the others.

    The answers to one situation are one group. So is a run of situations on an entity, each inside
    the settle window of the one before, if such neighbours have much the same readings.
    """
    first_looks: dict[str, PlaybookCase] = {}
    for case in cases:
        first_looks.setdefault(case.occasion, case)
    looks = list(first_looks.values())
    group_by_occasion = {occasion: occasion for occasion in first_looks}
    neighbours = _neighbours(looks, spec)
    if neighbours and _are_alike(neighbours, looks, spec):
        for earlier, later in neighbours:
            group_by_occasion[looks[later].occasion] = group_by_occasion[looks[earlier].occasion]

    groups = defaultdict(list)
    for case in cases:
        groups[group_by_occasion[case.occasion]].append(case)
    return list(groups.values())


def _neighbours(looks: list[PlaybookCase], spec: Spec) -> list[_Neighbours]:
    window = max(spec.settle.values(), default=0)
    positions_by_entity = defaultdict(list)
    for position, look in enumerate(looks):
        positions_by_entity[look.situation.entity].append(position)
    return [
        _Neighbours(earlier, later)
        for positions in positions_by_entity.values()
        for earlier, later in pairwise(positions)
        if looks[later].situation.at - looks[earlier].situation.at < window
    ]


def _are_alike(neighbours: list[_Neighbours], looks: list[PlaybookCase], spec: Spec) -> bool:
    """Return whether neighbours are nearer on some feature than situations far apart in time."""
    readings = [look.situation.features for look in looks]
    if all(readings[earlier] == readings[later] for earlier, later in neighbours):
        return True
    for feature in spec.features:
        values = [reading.get(feature, math.nan) for reading in readings]
        if _are_nearer(neighbours, values):
            return True
    return False


def _are_nearer(neighbours: list[_Neighbours], values: list[float]) -> bool:
    """Return the result of a sign test. A missing value is NaN, and counts for neither side."""
    nearer = 0
    farther = 0
    for earlier, later in neighbours:
        distant = (later + len(values) // 2) % len(values)
        to_neighbour = abs(values[later] - values[earlier])
        to_distant = abs(values[later] - values[distant])
        nearer += to_neighbour < to_distant
        farther += to_neighbour > to_distant
    is_significant = nearer - farther > _DEVIATIONS * math.sqrt(nearer + farther)
    return is_significant and nearer > _ODDS_OF_NEARER * farther
