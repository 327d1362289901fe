"""The commands `trial` and `effect`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, echo_recorded, note
from akinator.cli.parsing import Json, id_argument, ids_argument
from akinator.cli.session import ledger, none_found
from akinator.cli.styles import Printable, Style, Styled, paint
from akinator.cli.tables import echo_table
from akinator.model.results import clipped, counted
from akinator.trials.association import Association
from akinator.trials.draws import ALL
from akinator.trials.effect import Effect
from akinator.trials.recurrence import Recurrence
from akinator.trials.verdicts import TOO_LITTLE_EVIDENCE

_VERDICT_STYLES: dict[str, Style] = {"helps": "green", "harms": "red", "undecided": "dim"}
_COUNTS_HEADING = paint("Counts: association only, not an effect", "bold")
_TRIAL_HEADER = ("id", "verdict", "points (90%)", "given", "withheld", "statement")
_COUNTS_HEADER = (
    "id",
    "starts",
    "confirmed",
    "failed",
    "environments",
    "signal before/since",
    "statement",
)
_LONGEST_TRIED_STATEMENT = 60
_LONGEST_COUNTED_STATEMENT = 50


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

    While `all` is on trial, the trials of single lessons pause. `trial all --stop` ends that trial
    or, if it is not running, every other.

    Example: `akinator trial k-4f7k2m9qx1bc`
    """
    if stop:
        echo_recorded(ledger(ctx).stop_trial(records))
    else:
        echo_recorded(ledger(ctx).trial(records))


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
        echo_json(rows)
    elif not rows:
        note(none_found(ctx, "There is no accepted knowledge to measure."))
    elif record:
        echo(*_detail(rows[0]))
    else:
        _echo_overview(rows)


def _echo_overview(rows: list[Effect]) -> None:
    """Print what trials measured and then, kept apart from that, what was only counted."""
    tried = [row for row in rows if row.was_tried]
    if tried:
        echo(paint("Measured by trial", "bold"))
        echo_table(_TRIAL_HEADER, map(_trial_cells, tried))
        for row in tried:
            if row.reason not in ("", TOO_LITTLE_EVIDENCE):
                echo(f"{row.id} is undecided: {row.reason}.")
        echo("")
    if lessons := [row for row in rows if row.id != ALL]:
        echo(_COUNTS_HEADING)
        echo_table(_COUNTS_HEADER, map(_count_cells, lessons))
    if tried:
        note("Add an id for its counts by environment.")
    else:
        note("To measure an effect: akinator trial ID")


def _verdict(row: Effect) -> Styled:
    return paint(row.verdict, _VERDICT_STYLES[row.verdict])


def _points(row: Effect) -> str:
    """Return an effect and its interval in percentage points, such as `+12 (+3 to +21)`."""
    if row.effect is None or row.interval is None:
        return "-"
    low, high = row.interval
    return f"{row.effect * 100:+.0f} ({low * 100:+.0f} to {high * 100:+.0f})"


def _trial_cells(row: Effect) -> list[Printable]:
    statement = clipped(row.statement, _LONGEST_TRIED_STATEMENT)
    return [row.id, _verdict(row), _points(row), f"{row.given:,}", f"{row.withheld:,}", statement]


def _count_cells(row: Effect) -> list[str]:
    counts = row.association
    signal = "-"
    if counts.recurrence:
        signal = f"{counts.recurrence.before}/{counts.recurrence.since}"
    return [
        row.id,
        f"{counts.starts:,}",
        f"{counts.outcomes.get('confirmed', 0):,}",
        f"{counts.outcomes.get('failed', 0):,}",
        f"{len(counts.environments):,}",
        signal,
        clipped(row.statement, _LONGEST_COUNTED_STATEMENT),
    ]


def _detail(row: Effect) -> Iterator[Printable]:
    """Yield all that is known of one lesson's effect."""
    yield paint(row.id, "bold") + f"  {row.statement}"
    yield ""
    verdict = "Verdict: " + _verdict(row)
    if row.reason:
        verdict += f" ({row.reason})"
    yield verdict
    if row.was_tried:
        yield f"Trial:   {_arms(row)}"
    if row.interval:
        measured = f"{_points(row)} points of work confirmed, with its 90% interval"
        yield f"Effect:  {measured}; e-value {row.e_value:.3g}"
    if row.id != ALL:
        yield ""
        yield from _counts(row.association)


def _arms(row: Effect) -> str:
    arms = f"given to {row.given:,}, withheld from {row.withheld:,}"
    arms += f", {row.waiting:,} waiting for an outcome"
    if not row.on_trial:
        arms += "; stopped"
    return arms


def _counts(counts: Association) -> Iterator[Printable]:
    yield _COUNTS_HEADING
    yield _with_outcomes(f"Given to {counted(counts.starts, 'start')}", counts.outcomes)
    if any(counts.environments):
        for environment, outcomes in counts.environments.items():
            yield _with_outcomes(f"  in {environment or 'no named environment'}", outcomes)
    if counts.recurrence:
        yield _signal(counts.recurrence)


def _with_outcomes(opening: str, outcomes: dict[str, int]) -> str:
    """Return a line such as `Given to 3 starts: 2 confirmed, 1 with no outcome`."""
    parts = []
    for result, count in sorted(outcomes.items()):
        if result == "none":
            parts.append(f"{count:,} with no outcome")
        else:
            parts.append(f"{count:,} {result}")
    if not parts:
        return opening
    return f"{opening}: {', '.join(parts)}"


def _signal(seen: Recurrence) -> str:
    before = f"{counted(seen.before, 'time')} in the {seen.days:g} days before it was written"
    since = f"{counted(seen.since, 'time')} since"
    return f"Its signal ({', '.join(seen.keys)}) was seen {before}, and {since}."
