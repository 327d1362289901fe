"""Adding up what every start was given and drawn for. There may be millions of draws, so each costs one addition."""

import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

from msgspec import Struct

from akinator.knowledge.environment import spelled
from akinator.store.queries.starts import Carried
from akinator.trials.draws import ALL
from akinator.trials.e_values import TERMS, Sums, terms
from akinator.trials.tasks import Task, score

_RAREST = 1e-6  # a coin more lopsided than this is no coin
_UNSTATED = "?"  # the wording of a lesson that a line's digests pass over
_UNIT = 2**32
_FIELDS = struct.Struct(f"<{TERMS}q")
_SIGNS = sum(1 << (64 * at + 63) for at in range(TERMS))

Draw = tuple[str, str | None]  # a lesson and its wording


class _Judged(Struct, gc=False):
    """A start's own result, and its task's y and m. A task with retries notes the draws that it has had."""

    result: str
    y: int | None
    m: float
    counted: set[Draw] | None


class Tally(Struct):
    sums: dict[str, dict[str, list[float]]] = {}  # by lesson and wording
    given: dict[str, dict[str, dict[str, int]]] = {}  # starts by environment, result and lesson
    categories: dict[str, tuple[int, int]] = {}  # tasks, and how many were confirmed

    def add(self, tasks: Sequence[Task], carried: Iterable[Carried], lapsed: str) -> None:
        """Take in tasks that began after all those taken in so far. What other starts carried is passed over."""
        judged = self._judged(tasks, lapsed)
        totals: defaultdict[str, int] = defaultdict(int)
        given: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for start in carried:
            if (it := judged.get(start.id)) and start.knowledge:
                given[spelled(start.env), it.result].update(start.knowledge)
            if it and start.trial:
                _add_draws(totals, start, it)
        for key, total in filter(itemgetter(1), totals.items()):
            lesson, _, digest = key.partition("\0")
            wordings = self.sums.setdefault(lesson, {})
            wordings[digest] = _added([_unpacked(total), wordings.get(digest, [0.0] * TERMS)])
        for (env, result), counts in given.items():
            by_result = self.given.setdefault(env, {})
            counts.update(by_result.get(result, {}))
            by_result[result] = counts

    def _judged(self, tasks: Sequence[Task], lapsed: str) -> dict[str, _Judged]:
        judged = {}
        for task in tasks:
            category, y = task[0].category.casefold(), score(task, lapsed)
            count, confirmed = self.categories.get(category, (0, 0))
            m = round(confirmed / count, 5) if count else 0.5  # so that tasks can share their terms
            counted: set[Draw] | None = set() if len(task) > 1 else None
            for start in task:
                judged[start.id] = _Judged(start.result, y, m, counted)
            if y is not None:
                self.categories[category] = (count + 1, confirmed + y)
        return judged

    def current(self, digests: Mapping[str, str]) -> dict[str, Sums]:
        """Each lesson's trial as it is worded now. A draw with no digest, or a lesson with none, is unchanged."""
        trials = {}
        for lesson, wordings in self.sums.items():
            former = (
                wordings.keys() - {"", _UNSTATED, digests[lesson]} if lesson in digests else set()
            )
            dropped = former and former | {_UNSTATED}
            total = _added(
                [
                    [0.0] * TERMS,
                    *(sums for digest, sums in wordings.items() if digest not in dropped),
                ]
            )
            trials[lesson] = Sums.of(total, is_restarted=bool(former))
        return trials


def _add_draws(totals: defaultdict[str, int], start: Carried, task: _Judged) -> None:
    trial, digests, given = start.trial, start.digests, start.knowledge
    if start.data.trial == ALL:
        trial, digests, given = (
            {ALL: min(trial.values())},
            {},
            frozenset([ALL] if given & trial.keys() else ()),
        )
    if task.counted is not None:
        trial = {it: p for it, p in trial.items() if (it, digests.get(it)) not in task.counted}
        task.counted.update((it, digests.get(it)) for it in trial)
    last_p = None
    for lesson, p in trial.items():
        if p != last_p:
            last_p, (if_withheld, if_given) = p, _arms(p, task.y, task.m)
        key = f"{lesson}\0{digests.get(lesson, _UNSTATED)}" if digests else lesson
        totals[key] += if_given if lesson in given else if_withheld


@lru_cache(maxsize=1 << 16)
def _arms(p: float, y: int | None, m: float) -> tuple[int, int]:
    """What a task adds to the sums if the lesson was withheld, and if it was given."""
    return (
        (_packed(terms(0, p, y, m)), _packed(terms(1, p, y, m)))
        if _RAREST < p < 1 - _RAREST
        else (0, 0)
    )


def _packed(values: Iterable[float]) -> int:
    """Fixed-point numbers side by side in one integer: adding two such integers adds each pair, exactly."""
    return (
        int.from_bytes(_FIELDS.pack(*[round(it * _UNIT) for it in values]), "little") ^ _SIGNS
    ) - _SIGNS


def _unpacked(total: int) -> list[float]:
    return [
        it / _UNIT
        for it in _FIELDS.unpack(((total + _SIGNS) ^ _SIGNS).to_bytes(_FIELDS.size, "little"))
    ]


def _added(vectors: Iterable[Sequence[float]]) -> list[float]:
    return list(map(sum, zip(*vectors, strict=True)))
