"""trial, effect and compare."""

from typing import TYPE_CHECKING, Annotated

import typer

from akinator.cli.output import Style, echo, echo_json, echo_recorded, echo_table, note, paint
from akinator.cli.parsing import Json, id_argument, ids_argument
from akinator.cli.session import ledger
from akinator.model.results import clipped, counted

if TYPE_CHECKING:
    from akinator.trials.comparison import TrackRecord
    from akinator.trials.effect import Effect
    from akinator.trials.recurrence import Recurrence

_STYLES: dict[str, Style] = {"helps": "green", "harms": "red", "undecided": "dim"}
_ASSOCIATION = "association only, not an effect"


def trial(
    ctx: typer.Context,
    records: Annotated[
        list[str], ids_argument("The lessons, or `all` for the briefing's as a whole.", "knowledge")
    ],
    stop: Annotated[
        bool, typer.Option("--stop", help="End the trial. What it measured stays.")
    ] = False,
) -> None:
    """Measure lessons by withholding each from half of the starts, on a fair coin.

    Example: `akinator trial k-4f7k2m9qx1bc`
    """
    echo_recorded(ledger(ctx).stop_trial(records) if stop else ledger(ctx).trial(records))


def effect(
    ctx: typer.Context,
    record: Annotated[
        str, id_argument("One lesson, or `all`, in detail.", "knowledge", metavar="[ID]")
    ] = "",
    as_json: Json = False,
) -> None:
    """Show whether lessons help or harm. Without a trial there are only counts.

    Example: `akinator effect`
    """
    rows = ledger(ctx).effect(record)
    if as_json:
        return echo_json(rows)
    if not rows:
        return note("There is no accepted knowledge to measure.")
    if record:
        return _echo_detail(rows[0])
    if tried := [it for it in rows if _was_tried(it)]:
        echo(paint("Measured by trial", "bold"))
        echo_table(
            ("id", "verdict", "points (90%)", "given", "withheld", "statement"),
            map(_trial_cells, tried),
        )
        echo(
            *(
                f"{it.id} is undecided: {it.reason}."
                for it in tried
                if it.reason not in ("", "too little evidence")
            ),
            "",
        )
    if lessons := [it for it in rows if it.id != "all"]:
        echo(paint(f"Counts: {_ASSOCIATION}", "bold"))
        header = (
            "id",
            "starts",
            "confirmed",
            "failed",
            "environments",
            "signal before/since",
            "statement",
        )
        echo_table(header, map(_count_cells, lessons))
    return note(
        "Add an id for its counts by environment."
        if tried
        else "To measure an effect: akinator trial ID"
    )


def _was_tried(row: "Effect") -> bool:
    return row.on_trial or bool(row.withheld or row.waiting or row.interval)


def _points(row: "Effect") -> str:
    if row.effect is None or row.interval is None:
        return "-"
    return f"{row.effect * 100:+.0f} ({row.interval[0] * 100:+.0f} to {row.interval[1] * 100:+.0f})"


def _trial_cells(row: "Effect") -> list[str]:
    verdict = paint(row.verdict, _STYLES[row.verdict])
    return [
        row.id,
        verdict,
        _points(row),
        f"{row.given:,}",
        f"{row.withheld:,}",
        clipped(row.statement, 60),
    ]


def _count_cells(row: "Effect") -> list[str]:
    counts, signal = row.association, row.association.recurrence
    outcomes = (counts.outcomes.get(result, 0) for result in ("confirmed", "failed"))
    numbers = (f"{it:,}" for it in (counts.starts, *outcomes, len(counts.environments)))
    return [
        row.id,
        *numbers,
        f"{signal.before}/{signal.since}" if signal else "-",
        clipped(row.statement, 50),
    ]


def _echo_detail(row: "Effect") -> None:
    echo(f"{paint(row.id, 'bold')}  {row.statement}", "")
    echo(f"Verdict: {paint(row.verdict, _STYLES[row.verdict])}{row.reason and f' ({row.reason})'}")
    if _was_tried(row):
        arms = f"given to {row.given:,}, withheld from {row.withheld:,}, {row.waiting:,} waiting for an outcome"
        echo(f"Trial:   {arms}{'' if row.on_trial else '; stopped'}")
    if row.interval:
        echo(
            f"Effect:  {_points(row)} points of work confirmed, with its 90% interval; e-value {row.e_value:.3g}"
        )
    if row.id == "all":
        return
    counts = row.association
    echo(
        "",
        paint(f"Counts: {_ASSOCIATION}", "bold"),
        f"Given to {counted(counts.starts, 'start')}{_of(counts.outcomes)}",
    )
    if any(counts.environments):
        echo(
            *(
                f"  in {env or 'no named environment'}{_of(own)}"
                for env, own in counts.environments.items()
            )
        )
    if counts.recurrence:
        echo(_signal(counts.recurrence))


def _of(outcomes: dict[str, int]) -> str:
    parts = [
        f"{count:,} {'with no outcome' if name == 'none' else name}"
        for name, count in sorted(outcomes.items())
    ]
    return f": {', '.join(parts)}" if parts else ""


def _signal(it: "Recurrence") -> str:
    before = f"{counted(it.before, 'time')} in the {it.days:g} days before it was written"
    return f"Its signal ({', '.join(it.keys)}) was seen {before}, and {counted(it.since, 'time')} since."


def compare(
    ctx: typer.Context,
    run_a: Annotated[str, typer.Argument(help="The earlier run.")],
    run_b: Annotated[str, typer.Argument(help="The later run.")],
    as_json: Json = False,
) -> None:
    """Pair two runs by work: rates, costs, wins, regressions and the exact McNemar p.

    Example: `akinator compare monday tuesday`
    """
    found = ledger(ctx).compare(run_a, run_b)
    if as_json:
        return echo_json(found)
    rows = [_record_cells("(all)", run.name, run.total) for run in found.runs]
    if any(names := sorted({name for run in found.runs for name in run.categories})):
        for name in names:
            own = [run for run in found.runs if name in run.categories]
            rows += [_record_cells(name or "(none)", run.name, run.categories[name]) for run in own]
    echo_table(("category", "run", "confirmed", "mean cost when confirmed", "when failed"), rows)
    changes = (
        f"{counted(len(found.wins), 'win')} and {counted(len(found.regressions), 'regression')}"
    )
    echo("", f"{changes} in {counted(found.pairs, 'pair')}; exact McNemar p = {found.p:.2g}")
    if found.wins:
        echo(f"{paint('Wins:', 'green')} {clipped(', '.join(it.work for it in found.wins), 600)}")
    for it in found.regressions:
        echo(
            f"{paint('Regression:', 'red')} {it.work} ({it.start}) was given {', '.join(it.knowledge) or 'nothing'}"
        )
    if found.unpaired:
        echo(
            f"Not paired, for lack of a start or a result: {clipped(', '.join(found.unpaired), 600)}"
        )
    return None


def _record_cells(category: str, run: str, record: "TrackRecord") -> list[str]:
    def cost(result: str) -> str:
        means = record.results[result].cost if result in record.results else {}
        return " ".join(f"{name}={mean:.10g}" for name, mean in means.items()) or "-"

    waiting = record.results["waiting"].tasks if "waiting" in record.results else 0
    rate = "" if record.rate is None else f" ({record.rate:.0%})"
    share = f"{record.confirmed:,}/{record.tasks - waiting:,}{rate}{f', {waiting:,} waiting' if waiting else ''}"
    return [category, run, share, cost("confirmed"), cost("failed")]
