"""Cases as the rows of a table, in which the cases that pass a threshold are quick to count.

A set of rows is an integer with one bit for each. To intersect and count two sets of 3,000 rows
then takes 0.3 µs, against 60 µs with `set`, and a draft does it some 100,000 times.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate

from akinator.playbook.cases import PlaybookCase
from akinator.playbook.spec import Spec
from akinator.playbook.terms import ABOVE, Axis, Box, Term, axes

Rows = int

# A column keeps this many ready-made sets, so that its memory grows only in step with its length.
_CHECKPOINTS = 256


class Column:
    """The cases' values on one axis.

    :ivar values: Each row's value, if it has one.
    :ivar ascending: The values that there are, in order.
    """

    def __init__(self, values: list[float | None]) -> None:
        self.values = values
        ranked = sorted((value, row) for row, value in enumerate(values) if value is not None)
        self.ascending = [value for value, _ in ranked]
        self._rows_by_rank = [row for _, row in ranked]
        self._step = len(ranked) // _CHECKPOINTS + 1
        starts = range(0, len(ranked), self._step)
        steps = (_as_rows(self._rows_by_rank[start : start + self._step]) for start in starts)
        self._lowest_by_step = list(accumulate(steps, initial=0))

    def passing(self, term: Term) -> Rows:
        """Return the rows whose value passes a term."""
        if term.sign == ABOVE:
            failing = self._lowest(bisect_right(self.ascending, term.threshold))
            return self._lowest_by_step[-1] & ~failing
        return self._lowest(bisect_left(self.ascending, term.threshold))

    def values_in(self, rows: Iterable[int]) -> list[float]:
        return [value for row in rows if (value := self.values[row]) is not None]

    def _lowest(self, count: int) -> Rows:
        steps = count // self._step
        rest = self._rows_by_rank[steps * self._step : count]
        return self._lowest_by_step[steps] | _as_rows(rest)


class CaseTable:
    """The cases of one kind, in event order."""

    def __init__(self, cases: Sequence[PlaybookCase], spec: Spec) -> None:
        self.cases = cases
        self.spec = spec
        self.all_rows = _first(len(cases))
        self.columns = {axis: Column(self._values_on(axis)) for axis in axes(spec)}
        self._row_by_id = {case.id: row for row, case in enumerate(cases)}
        self.passing = cache(self._passing)

    def until(self, at: int) -> Rows:
        """Return the rows of the cases up to an event time."""
        return _first(bisect_right(self.cases, at, key=lambda case: case.situation.at))

    def rows_of(self, cases: Iterable[PlaybookCase]) -> Rows:
        return _as_rows(self._row_by_id[case.id] for case in cases)

    def cases_in(self, rows: Rows) -> list[PlaybookCase]:
        return [self.cases[row] for row in numbers_of(rows)]

    def inside(self, box: Box) -> Rows:
        """Return the rows that pass every term."""
        rows = self.all_rows
        for term in box:
            rows &= self.passing(term)
        return rows

    def _passing(self, term: Term) -> Rows:
        return self.columns[term.axis].passing(term)

    def _values_on(self, axis: Axis) -> list[float | None]:
        readings = [case.situation.features for case in self.cases]
        if not axis.baseline:
            return list(map(axis.value, readings))
        # A ratio is guarded by its baseline's sign, so the rarer sign never passes.
        is_positive = [reading.get(axis.baseline, 0) > 0 for reading in readings]
        usual = 2 * sum(is_positive) >= len(readings)
        return [
            axis.value(reading) if positive == usual else None
            for reading, positive in zip(readings, is_positive, strict=True)
        ]


def numbers_of(rows: Rows) -> list[int]:
    """Return the number of each row in a set, in order."""
    return [row for row, digit in enumerate(reversed(f"{rows:b}")) if digit == "1"]


def _first(count: int) -> Rows:
    return (1 << count) - 1


def _as_rows(numbers: Iterable[int]) -> Rows:
    return sum(1 << row for row in numbers)
