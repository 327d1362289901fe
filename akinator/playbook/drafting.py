"""Draft a condition that holds on some readings and not on others, with no model.

A conjunction of thresholds is a box around the wanted readings, so each unwanted one has to lie beyond one of its
sides. The draft takes few sides, each far from what it shuts out, and puts each threshold in the middle of its gap.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.playbook.conditions import Features
from akinator.playbook.spec import Spec

SHORT = 4  # thresholds in a condition that is still easy to read
_NOISE = 0.01  # a gap under this share of the values' size is no gap
_CLEAR = 0.4  # a side may shut out a reading if it does so at least this well, next to the best side for it,
_PLAIN = 0.75  # or by a gap this wide, next to the spread of the wanted readings


class _Side(NamedTuple):
    """The wanted readings all have `sign * value >= edge`, where the value is a feature or a ratio of two."""

    feature: str
    baseline: str
    sign: int
    edge: float
    size: float
    scale: float

    def gap(self, reading: Features) -> float:
        value = _value(reading, self.feature, self.baseline)
        gap = 0.0 if value is None else self.edge - self.sign * value
        return gap if gap > _NOISE * self.size else 0.0


class Draft(NamedTuple):
    """`stuck` holds the positions of the unwanted readings that nothing shuts out. Then there is no `when`."""

    when: str
    stuck: tuple[int, ...] = ()


def draft(
    wanted: Sequence[Features], unwanted: Sequence[Features], spec: Spec, diagnosis: str
) -> Draft:
    sides = list(_sides(wanted, unwanted, spec))
    clarity = [
        {side: gap / side.scale for side in sides if (gap := side.gap(it))} for it in unwanted
    ]
    symptom = _symptom(sides, spec, diagnosis)
    for share in (_CLEAR, 0.0):
        gaps = _cover(unwanted, clarity, share, symptom)
        if len(gaps) <= SHORT:
            break
    if not gaps and sides:  # nothing stands out and nothing contradicts: ask for what the cases had
        check = spec.recovery.get(diagnosis)
        side = min(
            sides,
            key=lambda it: (not check or it.feature != check.reading, spec.features[it.feature]),
        )
        gaps = {side: 2 * (spec.margin * side.size or 0.1)}
    reads = {name for side in gaps for name in (side.feature, side.baseline) if name}
    stuck = tuple(at for at, it in enumerate(unwanted) if not clarity[at] and reads <= it.keys())
    return Draft("", stuck) if stuck else Draft(_spell(gaps, wanted[0], spec))


def _value(reading: Features, feature: str, baseline: str) -> float | None:
    if feature not in reading or (baseline and not reading.get(baseline)):
        return None
    value = reading[feature] / reading[baseline] if baseline else float(reading[feature])
    return value if abs(value) < 1e300 else None


def _sides(wanted: Sequence[Features], unwanted: Sequence[Features], spec: Spec) -> Iterator[_Side]:
    """A ratio carries over to other entities, a level less so, and a baseline only says which entity it was."""
    axes = [(reading, baseline, 1) for reading, baseline in spec.baselines.items()]
    axes += [
        (name, "", 8 if name in spec.baselines.values() else 3 if name in spec.baselines else 1)
        for name in spec.features
    ]
    for feature, baseline, handicap in axes:
        values = [value for it in wanted if (value := _value(it, feature, baseline)) is not None]
        if len(values) < len(wanted) or (baseline and len({it[baseline] > 0 for it in wanted}) > 1):
            continue
        seen = values + [
            value for it in unwanted if (value := _value(it, feature, baseline)) is not None
        ]
        size = max(map(abs, values))
        scale = (
            handicap * (max(values) - min(values) + 0.05 * size + 0.1 * (max(seen) - min(seen)))
            or 1.0
        )
        yield _Side(feature, baseline, 1, min(values), size, scale)
        yield _Side(feature, baseline, -1, -max(values), size, scale)


def _symptom(sides: list[_Side], spec: Spec, diagnosis: str) -> dict[_Side, float]:
    """The side that shuts out an entity at its own normal. History seldom has one, since it opens no situation."""
    check = spec.recovery.get(diagnosis)
    away = {side: gap for side in sides if side.baseline and (gap := side.edge - side.sign) > 0.05}
    best = max(
        away, key=lambda it: (bool(check and it.feature == check.reading), away[it]), default=None
    )
    return {best: away[best]} if best else {}


def _cover(
    unwanted: Sequence[Features],
    clarity: list[dict[_Side, float]],
    share: float,
    first: dict[_Side, float],
) -> dict[_Side, float]:
    """Choose sides, greedily, until every reading is shut out. Returns each side with its gap."""
    able = {
        at: {side: how for side, how in found.items() if how >= min(share * best, _PLAIN)}
        for at, found in enumerate(clarity)
        if (best := max(found.values(), default=0))
    }
    chosen = list(first)
    left = [sides for sides in able.values() if sides.keys().isdisjoint(chosen)]
    while left:
        worth: dict[_Side, list[float]] = {}
        for sides in left:
            for side, how in sides.items():
                worth.setdefault(side, []).append(how)
        chosen.append(max(worth, key=lambda it: (len(worth[it]), min(worth[it]))))
        left = [sides for sides in left if chosen[-1] not in sides]
    gaps = dict(first)
    for at, sides in able.items():
        side = max((it for it in chosen if it in sides), key=sides.__getitem__)
        gaps[side] = min(gaps.get(side, math.inf), side.gap(unwanted[at]))
    return {side: gaps[side] for side in chosen if side in gaps}


def _spell(gaps: dict[_Side, float], sample: Features, spec: Spec) -> str:
    guards, terms = [], []
    for side, gap in gaps.items():
        name = f"features.{side.feature}"
        if spec.features[side.feature]:
            terms.append(f"{name} == {'true' if sample[side.feature] else 'false'}")
            continue
        if side.baseline:
            guards.append(
                f"features.{side.baseline} {'>' if sample[side.baseline] > 0 else '<'} 0.0"
            )
            name += f" / features.{side.baseline}"
        terms.append(
            f"{name} {'>' if side.sign > 0 else '<'} {_round(side.sign * (side.edge - gap / 2), gap / 5)!r}"
        )
    return " && ".join([*dict.fromkeys(guards), *terms])


def _round(middle: float, slack: float) -> float:
    """The roundest number within `slack` of `middle`."""
    rounded = (round(middle, places) for places in range(-math.ceil(math.log10(slack)) - 1, 330))
    return next((it for it in rounded if abs(it - middle) <= slack), middle) + 0.0
