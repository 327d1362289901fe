"""The command `compare`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json
from akinator.cli.parsing import Json
from akinator.cli.session import ledger
from akinator.cli.styles import Printable, paint
from akinator.cli.tables import echo_table
from akinator.model.results import clipped, counted
from akinator.trials.comparison import Comparison, TrackRecord

_HEADER = ("category", "run", "confirmed", "mean cost when confirmed", "when failed")
_LONGEST_LIST = 600


def compare(
    ctx: typer.Context,
    run_a: Annotated[str, typer.Argument(help="The earlier run.")],
    run_b: Annotated[str, typer.Argument(help="The later run.")],
    as_json: Json = False,
) -> None:
    """Pair two runs by work: rates, costs, wins, regressions and the exact McNemar p.

    A win passed only in the second run, and a regression only in the first. Each regression comes
    with what it was given. The cost `attempts` is the number of starts, unless an outcome states
    it.

    Example: `akinator compare monday tuesday`
    """
    found = ledger(ctx).compare(run_a, run_b)
    if as_json:
        echo_json(found)
        return
    echo_table(_HEADER, _rows(found))
    echo("", *_changes(found))


def _rows(found: Comparison) -> Iterator[list[str]]:
    """Yield each run's totals and then, if any work has a category, each category's."""
    for run in found.runs:
        yield _cells("(all)", run.name, run.total)
    categories = sorted({category for run in found.runs for category in run.categories})
    if not any(categories):
        return
    for category in categories:
        for run in found.runs:
            if category in run.categories:
                yield _cells(category or "(none)", run.name, run.categories[category])


def _cells(category: str, run: str, record: TrackRecord) -> list[str]:
    costs = [_mean_cost(record, "confirmed"), _mean_cost(record, "failed")]
    return [category, run, _share_confirmed(record), *costs]


def _share_confirmed(record: TrackRecord) -> str:
    """Return a cell such as `3/4 (75%), 1 waiting`."""
    waiting = 0
    if "waiting" in record.results:
        waiting = record.results["waiting"].tasks
    share = f"{record.confirmed:,}/{record.tasks - waiting:,}"
    if record.rate is not None:
        share += f" ({record.rate:.0%})"
    if waiting:
        share += f", {waiting:,} waiting"
    return share


def _mean_cost(record: TrackRecord, result: str) -> str:
    group = record.results.get(result)
    if group is None or not group.cost:
        return "-"
    return " ".join(f"{name}={mean:.10g}" for name, mean in group.cost.items())


def _changes(found: Comparison) -> Iterator[Printable]:
    """Yield the test's result, and then the work that changed or could not be paired."""
    wins = counted(len(found.wins), "win")
    regressions = counted(len(found.regressions), "regression")
    paired = counted(found.pairs, "pair")
    yield f"{wins} and {regressions} in {paired}; exact McNemar p = {found.p:.2g}"
    if found.wins:
        yield paint("Wins:", "green") + f" {_listed([win.work for win in found.wins])}"
    for change in found.regressions:
        given = ", ".join(change.knowledge) or "nothing"
        yield paint("Regression:", "red") + f" {change.work} ({change.start}) was given {given}"
    if found.unpaired:
        yield f"Not paired, for lack of a start or a result: {_listed(found.unpaired)}"


def _listed(names: list[str]) -> str:
    return clipped(", ".join(names), _LONGEST_LIST)
