"""Two runs of the same work, side by side."""

from collections import Counter, defaultdict

from msgspec import Struct

from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.queries.starts import Starts
from akinator.trials.paired import paired
from akinator.trials.tasks import Task, lapse, score, tasks

_RESULTS = {1: "confirmed", 0: "failed", None: "waiting"}


class Group(Struct, frozen=True):
    """The tasks with one result, and the mean of each cost over those that report it."""

    tasks: int
    cost: dict[str, float]


class Record(Struct, frozen=True):
    """`rate` is the share confirmed among the tasks that are not waiting for an outcome."""

    tasks: int
    confirmed: int
    rate: float | None
    results: dict[str, Group]


class Run(Struct, frozen=True):
    name: str
    total: Record
    categories: dict[str, Record]


class Change(Struct, frozen=True):
    """Work whose result changed, with its last start in the second run and all that it was given there."""

    work: str
    category: str
    start: str
    knowledge: list[str]


class Comparison(Struct, frozen=True):
    """`unpaired` is the work that lacks a start or a result in one of the runs."""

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
    first, second, lapsed = _tasks(ctx, run_a.strip()), _tasks(ctx, run_b.strip()), lapse(ctx.now())
    passed = [
        {work: bool(y) for work, task in run.items() if (y := score(task, lapsed)) is not None}
        for run in (first, second)
    ]
    changes = paired(*passed)

    def change(work: str) -> Change:
        task = second[work]
        given = dict.fromkeys(
            it for start in ctx.log.with_ids(it.id for it in task) for it in start.knowledge
        )
        return Change(work, task[0].category, task[-1].id, list(given))

    return Comparison(
        runs=(_run(run_a, first, lapsed), _run(run_b, second, lapsed)),
        pairs=changes.pairs,
        wins=list(map(change, changes.wins)),
        regressions=list(map(change, changes.regressions)),
        p=changes.p,
        unpaired=sorted((first.keys() | second.keys()) - (passed[0].keys() & passed[1].keys())),
    )


def _tasks(ctx: Context, run: str) -> dict[str, Task]:
    starts = Starts(ctx.index)
    if found := {task[0].what: task for task in tasks(starts.of_run(run))}:
        return found
    from difflib import get_close_matches

    near = get_close_matches(run, starts.runs(), cutoff=0)
    remedy = (
        f"Nearest: {', '.join(near)}."
        if near
        else "Name a run with `akinator start WORK --run NAME`."
    )
    raise Refusal(f"no start belongs to the run {run!r}", remedy)


def _run(name: str, by_work: dict[str, Task], lapsed: str) -> Run:
    categories: defaultdict[str, list[Task]] = defaultdict(list)
    for task in by_work.values():
        categories[task[0].category.casefold()].append(task)
    records = {category: _record(categories[category], lapsed) for category in sorted(categories)}
    return Run(name, _record(list(by_work.values()), lapsed), records)


def _record(chosen: list[Task], lapsed: str) -> Record:
    by_result = {
        name: [task for task in chosen if score(task, lapsed) == y] for y, name in _RESULTS.items()
    }
    confirmed, judged = len(by_result["confirmed"]), len(chosen) - len(by_result["waiting"])
    groups = {name: _group(own) for name, own in by_result.items() if own}
    return Record(len(chosen), confirmed, round(confirmed / judged, 4) if judged else None, groups)


def _group(chosen: list[Task]) -> Group:
    costs = list(map(_cost, chosen))
    reports = Counter(name for cost in costs for name in cost)
    means = {
        name: round(sum(it.get(name, 0) for it in costs) / reports[name], 2)
        for name in sorted(reports)
    }
    return Group(len(chosen), means)


def _cost(task: Task) -> dict[str, float]:
    """An outcome that judges several starts is shared among them. Unless told, the attempts are the starts."""
    cost: defaultdict[str, float] = defaultdict(float)
    for outcome in (outcome for start in task for outcome in start.outcomes):
        for name, amount in (outcome.cost or {}).items():
            cost[name] += amount / len(outcome.refs)
    return {"attempts": sum(not start.data.resumes for start in task), **cost}
