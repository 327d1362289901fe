"""Adding up what every start was given and drawn for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from akinator.knowledge.environment import spelled
from akinator.store.queries.starts import Carried
from akinator.trials.draws import ALL
from akinator.trials.e_values import Baseline, Sums, added, one_task
from akinator.trials.tasks import Task, TaskResult, attempt_result, task_result

_RAREST = 1e-6  # a coin more lopsided than this is no coin
_BASELINE_DIGITS = 5  # rounded, so that many tasks share one cached result of `one_task`

# Adding up a batch while it is still in the CPU's cache took 0.8 s for 1.2 million draws, and
# adding them all at the end took 2.7 s.
_STARTS_A_BATCH = 1000

# A wording is the digest of a lesson's statement. These two stand in where a start has none.
_NO_DIGESTS = ""  # the start's line has no digests at all
_UNSTATED = "?"  # it has some, but none for this lesson

# By wording and lesson, what each task adds.
_Parts = defaultdict[str, defaultdict[str, list[Sums]]]


class _CategoryCounts(Struct):
    """How the tasks of one category have ended so far."""

    tasks: int = 0
    confirmed: int = 0
    failed: int = 0

    def baseline(self) -> Baseline:
        if not self.tasks:
            return Baseline()
        confirmed = round(self.confirmed / self.tasks, _BASELINE_DIGITS)
        not_failed = round((self.tasks - self.failed) / self.tasks, _BASELINE_DIGITS)
        return Baseline(confirmed, not_failed)

    def count(self, result: TaskResult) -> None:
        if result != "waiting":
            self.tasks += 1
            self.confirmed += result == "confirmed"
            self.failed += result == "failed"


class _JudgedStart(Struct, gc=False):
    """How a start and its task ended. The starts of one task share `drawn`."""

    result: str
    task_result: TaskResult
    baseline: Baseline
    drawn: set[tuple[str, str | None]] | None  # each lesson and digest; None if there is no retry


class Tally(Struct):
    """The trials' sums and the plain counts, over all the tasks that were added."""

    sums: dict[str, dict[str, Sums]] = {}  # by lesson and wording
    given: dict[str, dict[str, dict[str, int]]] = {}  # starts by environment, result and lesson
    categories: dict[str, _CategoryCounts] = {}

    def add(self, tasks: Sequence[Task], carried: Iterable[Carried], lapsed: str) -> None:
        """Take in tasks that began after all those taken in so far.

        :param carried: What their starts carried. That of any other start is passed over.
        :param lapsed: The time up to which a start is no longer waited for.
        """
        judged_starts = self._judge(tasks, lapsed)
        parts: _Parts = defaultdict(lambda: defaultdict(list))
        given: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for count, start in enumerate(carried, 1):
            judged = judged_starts.get(start.id)
            if judged is None:
                continue
            if start.knowledge:
                given[spelled(start.env), judged.result].update(start.knowledge)
            if start.trial:
                _collect_draws(parts, start, judged)
            if count % _STARTS_A_BATCH == 0:
                self._add_parts(parts)
        self._add_parts(parts)
        for (env, result), counts in given.items():
            by_result = self.given.setdefault(env, {})
            counts.update(by_result.get(result, {}))
            by_result[result] = counts

    def current(self, digests: Mapping[str, str]) -> dict[str, Sums]:
        """Return each lesson's trial under the wording that it has now."""
        reworded = self.reworded(digests)
        trials = {}
        for lesson, by_wording in self.sums.items():
            wordings = set(by_wording)
            if lesson in reworded:
                # Draws of unstated wording go too: some writers state it only for the given arm.
                wordings &= {_NO_DIGESTS, digests[lesson]}
            trials[lesson] = added([by_wording[wording] for wording in sorted(wordings)])
        return trials

    def reworded(self, digests: Mapping[str, str]) -> set[str]:
        """Return the lessons that were drawn for under another wording than they have now."""
        return {
            lesson
            for lesson in self.sums.keys() & digests.keys()
            if self.sums[lesson].keys() - {_NO_DIGESTS, _UNSTATED, digests[lesson]}
        }

    def _judge(self, tasks: Sequence[Task], lapsed: str) -> dict[str, _JudgedStart]:
        """Return how each start ended, and count each task in its category."""
        judged = {}
        for task in tasks:
            name = task[0].category.casefold()
            if name not in self.categories:
                self.categories[name] = _CategoryCounts()
            category = self.categories[name]
            result = task_result(task, lapsed)
            # The bets are fair only if the baseline is taken before the task is counted in it.
            baseline = category.baseline()
            category.count(result)
            drawn: set[tuple[str, str | None]] | None = set() if len(task) > 1 else None
            for start in task:
                own_result = attempt_result(start, task)
                judged[start.id] = _JudgedStart(own_result, result, baseline, drawn)
        return judged

    def _add_parts(self, parts: _Parts) -> None:
        """Move the parts into the sums."""
        for wording, by_lesson in parts.items():
            for lesson, lesson_parts in by_lesson.items():
                by_wording = self.sums.setdefault(lesson, {})
                if wording in by_wording:
                    lesson_parts.append(by_wording[wording])
                by_wording[wording] = added(lesson_parts)
        parts.clear()


def _collect_draws(parts: _Parts, start: Carried, judged: _JudgedStart) -> None:
    """Note what a start's task adds to the trial of each lesson that was drawn for it."""
    if start.data.trial == ALL:
        start = _as_one_draw(start)
    missing_wording = _UNSTATED if start.digests else _NO_DIGESTS
    last_chance = None
    for lesson, chance in _first_draws(start, judged).items():
        if not _RAREST < chance < 1 - _RAREST:
            continue
        # There may be millions of draws, and those of one start nearly always share their chance.
        if chance != last_chance:
            if_given = one_task(True, chance, judged.task_result, judged.baseline)
            if_withheld = one_task(False, chance, judged.task_result, judged.baseline)
            last_chance = chance
        wording = start.digests.get(lesson, missing_wording)
        parts[wording][lesson].append(if_given if lesson in start.knowledge else if_withheld)


def _as_one_draw(start: Carried) -> Carried:
    """Return a start whose lessons shared one coin as if it had drawn for one lesson, `all`."""
    trial = {ALL: min(start.trial.values())}
    if start.knowledge.isdisjoint(start.trial):
        return Carried(start.id, trial=trial)
    return Carried(start.id, knowledge=frozenset([ALL]), trial=trial)


def _first_draws(start: Carried, judged: _JudgedStart) -> Mapping[str, float]:
    """Return the start's draws, less those that it repeats from an earlier start of its task."""
    if judged.drawn is None:
        return start.trial
    first_draws = {}
    for lesson, chance in start.trial.items():
        draw = (lesson, start.digests.get(lesson))
        if draw not in judged.drawn:
            judged.drawn.add(draw)
            first_draws[lesson] = chance
    return first_draws
