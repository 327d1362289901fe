"""Two runs of the same work, side by side."""

from collections import defaultdict
from difflib import get_close_matches

from msgspec import Struct

from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.queries.starts import Starts
from akinator.trials.paired import paired
from akinator.trials.tasks import Task, lapse, task_result, tasks

_RATE_DIGITS = 4
_COST_DIGITS = 2

_RUNS_NAMED = 5


class ResultGroup(Struct, frozen=True):
    """The tasks with one result, and the mean of each cost over those that report it."""

    tasks: int
    cost: dict[str, float]


class TrackRecord(Struct, frozen=True):
    """How some tasks went. `rate` is the share confirmed among those that are not waiting."""

    tasks: int
    confirmed: int
    rate: float | None
    results: dict[str, ResultGroup]


class Run(Struct, frozen=True):
    """How a run went, in all and in each category."""

    name: str
    total: TrackRecord
    categories: dict[str, TrackRecord]


class Change(Struct, frozen=True):
    """Work whose result changed, with its last start in the second run and what it was given."""

    work: str
    category: str
    start: str
    knowledge: list[str]


class Comparison(Struct, frozen=True):
    """Two runs, paired by work. `unpaired` lacks a start or a result in one of them."""

    runs: tuple[Run, Run]
    pairs: int
    wins: list[Change]
    regressions: list[Change]
    p: float
    unpaired: list[str]


def compare(ctx: Context, run_a: str, run_b: str) -> Comparison:
    """Pair two runs by work. Wins and regressions are those of the second."""
    if run_a.strip() == run_b.strip():
        raise Refusal(f"both runs are {run_a!r}", "Name two different runs.")
    first = _tasks_by_work(ctx, run_a.strip())
    second = _tasks_by_work(ctx, run_b.strip())
    lapsed = lapse(ctx.now())
    passed_first = _passed(first, lapsed)
    passed_second = _passed(second, lapsed)
    changes = paired(passed_first, passed_second)
    all_work = first.keys() | second.keys()
    paired_work = passed_first.keys() & passed_second.keys()
    return Comparison(
        runs=(_run(run_a, first, lapsed), _run(run_b, second, lapsed)),
        pairs=changes.pairs,
        wins=[_change(ctx, second[work]) for work in changes.wins],
        regressions=[_change(ctx, second[work]) for work in changes.regressions],
        p=changes.p,
        unpaired=sorted(all_work - paired_work),
    )


def _tasks_by_work(ctx: Context, run: str) -> dict[str, Task]:
    """Return a run's tasks, or raise Refusal if it has none."""
    starts = Starts(ctx.index)
    by_work = {task[0].what: task for task in tasks(starts.of_run(run))}
    if by_work:
        return by_work
    cause = f"no start belongs to the run {run!r}"
    runs = starts.runs()
    if nearest := get_close_matches(run, runs):
        raise Refusal(cause, f"Nearest: {', '.join(nearest)}.")
    if runs:
        raise Refusal(cause, f"The runs include {', '.join(runs[:_RUNS_NAMED])}.")
    raise Refusal(
        cause,
        "Name a run when you start its work.",
        terminal_remedy="Name a run with `akinator start WORK --run NAME`.",
    )


def _result(task: Task, lapsed: str) -> str:
    """Return `confirmed`, `failed` or `waiting`. A task that never reported counts as failed."""
    result = task_result(task, lapsed)
    return "failed" if result == "silent" else result


def _passed(by_work: dict[str, Task], lapsed: str) -> dict[str, bool]:
    """Return whether each piece of work was confirmed, leaving out what is still waited for."""
    results = {work: _result(task, lapsed) for work, task in by_work.items()}
    return {work: result == "confirmed" for work, result in results.items() if result != "waiting"}


def _change(ctx: Context, task: Task) -> Change:
    given: list[str] = []
    for entry in ctx.log.with_ids(start.id for start in task):
        given += entry.knowledge
    return Change(task[0].what, task[0].category, task[-1].id, list(dict.fromkeys(given)))


def _run(name: str, by_work: dict[str, Task], lapsed: str) -> Run:
    by_category: defaultdict[str, list[Task]] = defaultdict(list)
    for task in by_work.values():
        by_category[task[0].category.casefold()].append(task)
    categories = {
        category: _track_record(by_category[category], lapsed) for category in sorted(by_category)
    }
    return Run(name, _track_record(list(by_work.values()), lapsed), categories)


def _track_record(chosen: list[Task], lapsed: str) -> TrackRecord:
    by_result: dict[str, list[Task]] = {"confirmed": [], "failed": [], "waiting": []}
    for task in chosen:
        by_result[_result(task, lapsed)].append(task)
    confirmed = len(by_result["confirmed"])
    judged = confirmed + len(by_result["failed"])
    rate = round(confirmed / judged, _RATE_DIGITS) if judged else None
    groups = {result: _group(alike) for result, alike in by_result.items() if alike}
    return TrackRecord(len(chosen), confirmed, rate, groups)


def _group(chosen: list[Task]) -> ResultGroup:
    amounts: defaultdict[str, list[float]] = defaultdict(list)
    for task in chosen:
        for name, amount in _cost(task).items():
            amounts[name].append(amount)
    means = {}
    for name, reported in sorted(amounts.items()):
        means[name] = round(sum(reported) / len(reported), _COST_DIGITS)
    return ResultGroup(len(chosen), means)


def _cost(task: Task) -> dict[str, float]:
    """Return what a task cost. Unless an outcome says otherwise, its attempts are its starts."""
    cost: defaultdict[str, float] = defaultdict(float)
    for start in task:
        for outcome in start.outcomes:
            for name, amount in (outcome.cost or {}).items():
                # An outcome that judges several starts is shared among them.
                cost[name] += amount / len(outcome.refs)
    attempts = sum(not start.data.resumes for start in task)
    return {"attempts": attempts, **cost}
