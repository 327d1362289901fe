"""Finding a box that holds many wanted cases and few unwanted ones.

Terms are added greedily by information gain, and then swapped or dropped for as long as that makes
the box worth more. Unlike `drafting`, this may leave wanted cases out and let unwanted ones in.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.playbook.learning.case_table import CaseTable, Rows, numbers_of
from akinator.playbook.terms import (
    ABOVE,
    BELOW,
    MOST_TERMS,
    NOISE,
    Axis,
    Box,
    Term,
    are_apart,
    term_in_gap,
)

# On each axis, thresholds are tried at about this many of the wanted values.
_STEPS = 24
# A term must gain this share of the wanted cases, within these limits. One that gains less mostly
# steps around a case that the model got wrong.
_TERM_COST_SHARE = 0.05
_LEAST_TERM_COST = 0.5
_MOST_TERM_COST = 4.5
# A greedy first term is often not the best, so the search starts from this many.
_STARTS = 3
# A gap is wide if it is this share of the spread of the wanted values next to it.
_WIDE_GAP = 0.5


class Goal(NamedTuple):
    """What a box is to hold.

    :ivar penalty: How many wanted cases it is worth to shut out one unwanted case.
    :ivar taken: The boxes that it must lie apart from.
    """

    wanted: Rows
    unwanted: Rows
    penalty: float
    taken: Sequence[Box]


class _Gap(NamedTuple):
    """The room between the wanted values in a box and the nearest that one term shuts out.

    :ivar inside: Those wanted values, each times the term's sign.
    """

    inside: list[float]
    width: float


class BoxSearch:
    """One search, over thresholds that lie next to the wanted values."""

    def __init__(self, table: CaseTable, goal: Goal) -> None:
        self._table = table
        self._goal = goal
        wanted = numbers_of(goal.wanted)
        self._term_cost = min(
            max(_TERM_COST_SHARE * len(wanted), _LEAST_TERM_COST), _MOST_TERM_COST
        )
        # Of equally good terms the first wins, so the best axes come first.
        by_handicap = sorted(table.columns, key=lambda axis: axis.handicap(table.spec))
        terms = [term.opposite() for box in goal.taken for term in box]
        for axis in by_handicap:
            terms += _thresholds(table, axis, wanted)
        self._rows_by_term = {term: table.passing(term) for term in terms}
        self._excluding = {
            box: {term for term in terms if are_apart((term,), box)} for box in goal.taken
        }

    def best(self) -> Box:
        """Return the best box that was found, with round thresholds."""
        starts = self._most_informative((), _STARTS)
        boxes = [self._improved(self._grown((term,))) for term in starts]
        box = max([self._kept_apart(()), *boxes], key=self._worth)
        for position in range(len(box)):
            box = self._centred(box, position)
        return box

    def has_wide_gaps(self, box: Box) -> bool:
        """Return whether all that a box shuts out lies far from the wanted cases in it."""
        for position in range(len(box)):
            gap = self._gap(box, position)
            if gap is None:
                continue
            spread = max(gap.inside) - min(gap.inside)
            if gap.width <= max(_WIDE_GAP * spread, NOISE * max(map(abs, gap.inside))):
                return False
        return True

    def _worth(self, box: Box) -> float:
        inside = self._table.inside(box)
        wanted = (inside & self._goal.wanted).bit_count()
        unwanted = (inside & self._goal.unwanted).bit_count()
        return wanted - self._goal.penalty * unwanted - self._term_cost * len(box)

    def _grown(self, box: Box) -> Box:
        """Add terms while any is informative and there is room, and then keep the box apart."""
        while len(box) < MOST_TERMS and (terms := self._most_informative(box, 1)):
            box += (terms[0],)
        box = self._kept_apart(box)
        while len(box) > MOST_TERMS:
            box = max(filter(self._is_apart, _each_without_one(box)), key=self._worth)
        return box

    def _most_informative(self, box: Box, count: int) -> list[Term]:
        """Return the terms with the most information gain, each on another axis."""
        inside = self._table.inside(box)
        wanted = inside & self._goal.wanted
        unwanted = inside & self._goal.unwanted
        if not wanted or not unwanted:
            return []
        purity_before = _log_purity(wanted.bit_count(), unwanted.bit_count())
        gains = {}
        for term, rows in self._rows_by_term.items():
            if kept := (rows & wanted).bit_count():
                purity = _log_purity(kept, (rows & unwanted).bit_count())
                if purity > purity_before:
                    gains[term] = kept * (purity - purity_before)
        best_by_axis: dict[Axis, Term] = {}
        for term in sorted(gains, key=gains.__getitem__, reverse=True):
            best_by_axis.setdefault(term.axis, term)
            if len(best_by_axis) == count:
                break
        return list(best_by_axis.values())

    def _is_apart(self, box: Box) -> bool:
        return all(are_apart(box, taken) for taken in self._goal.taken)

    def _kept_apart(self, box: Box) -> Box:
        """Add, for each taken box that this one meets, the least costly opposite of its terms."""
        for taken in self._goal.taken:
            if not are_apart(box, taken):
                box = max(((*box, term.opposite()) for term in taken), key=self._worth)
        return box

    def _improved(self, box: Box) -> Box:
        """Drop, swap or add one term at a time, until none of these helps."""
        while True:
            shorter = _each_without_one(box)
            options = [box, *filter(self._is_apart, shorter)]
            options += [self._with_best_term(rest) for rest in shorter]
            if len(box) < MOST_TERMS:
                options.append(self._with_best_term(box))
            best = max(filter(self._is_apart, options), key=self._worth)
            if self._worth(best) <= self._worth(box):
                return box
            box = best

    def _with_best_term(self, box: Box) -> Box:
        """Return a box with the one more term that makes it worth most, and keeps it apart."""
        options = self._rows_by_term
        for taken in self._goal.taken:
            if not are_apart(box, taken):
                options = {
                    term: rows for term, rows in options.items() if term in self._excluding[taken]
                }
        inside = self._table.inside(box)
        wanted = inside & self._goal.wanted
        unwanted = inside & self._goal.unwanted
        penalty = self._goal.penalty
        worths = [
            (rows & wanted).bit_count() - penalty * (rows & unwanted).bit_count()
            for rows in options.values()
        ]
        if not worths:
            return box
        return (*box, list(options)[worths.index(max(worths))])

    def _centred(self, box: Box, position: int) -> Box:
        """Move one threshold to the middle of its gap, unless the box would then meet another."""
        gap = self._gap(box, position)
        if gap is None:
            return box
        axis, sign, _ = box[position]
        term = term_in_gap(axis, sign, min(gap.inside), gap.width, self._table.spec)
        moved = (*box[:position], term, *box[position + 1 :])
        return moved if self._is_apart(moved) else box

    def _gap(self, box: Box, position: int) -> _Gap | None:
        """Return a term's gap, or None if it shuts out no unwanted case that the others let in."""
        table = self._table
        term = box[position]
        column = table.columns[term.axis]
        inside = table.inside(box)
        shut_out = table.inside(_each_without_one(box)[position]) & ~inside
        wanted = column.values_in(numbers_of(inside & self._goal.wanted))
        unwanted = column.values_in(numbers_of(shut_out & self._goal.unwanted))
        if not wanted or not unwanted:
            return None
        signed = [term.sign * value for value in wanted]
        return _Gap(signed, min(signed) - max(term.sign * value for value in unwanted))


def _each_without_one(box: Box) -> list[Box]:
    return [box[:position] + box[position + 1 :] for position in range(len(box))]


def _log_purity(wanted: int, unwanted: int) -> float:
    return math.log(wanted / (wanted + unwanted))


def _thresholds(table: CaseTable, axis: Axis, wanted: list[int]) -> Iterator[Term]:
    """Yield terms that just let in one of the wanted values, from above or from below."""
    column = table.columns[axis]
    values = sorted(column.values_in(wanted))
    ascending = column.ascending
    for rank in _ranks_to_try(len(values)):
        value = values[rank]
        lower = bisect_left(ascending, value)
        if lower:
            yield term_in_gap(axis, ABOVE, value, value - ascending[lower - 1], table.spec)
        higher = bisect_right(ascending, value)
        if higher < len(ascending):
            yield term_in_gap(axis, BELOW, -value, ascending[higher] - value, table.spec)


def _ranks_to_try(count: int) -> list[int]:
    """Return ranks that lie closest together at both ends, where a box's sides mostly are."""
    if count <= _STEPS:
        return list(range(count))
    shares = ((1 - math.cos(math.pi * step / _STEPS)) / 2 for step in range(_STEPS + 1))
    return sorted({round(share * (count - 1)) for share in shares})
