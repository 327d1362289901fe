"""The commands `problem add`, `set`, `resolve` and `list`."""

from typing import Annotated

import typer

from akinator.cli.output import echo_json, echo_recorded, note
from akinator.cli.parsing import Json, Refs, choice_option, id_argument
from akinator.cli.session import ledger, none_found
from akinator.cli.styles import paint_status
from akinator.cli.tables import echo_table
from akinator.model.choices import ProblemStatus
from akinator.model.times import date_of

ProblemId = Annotated[str, id_argument("The problem.", "problem")]
_STATUS = choice_option("--status", "open, mitigating, verifying or resolved.", "STATUS")


def add(
    ctx: typer.Context,
    title: Annotated[str, typer.Argument(help="The problem in one line.")],
    key: Annotated[
        list[str] | None, typer.Option(metavar="KEY...", help="The observations that it explains.")
    ] = None,
    refs: Refs = None,
    severity: Annotated[
        str, typer.Option(metavar="WORD", help="How bad it is, in your own scale.")
    ] = "",
) -> None:
    """Open a problem.

    Example: `akinator problem add "The backfill is slow" --key backfill-slow`
    """
    echo_recorded(
        ledger(ctx).add_problem(title, keys=key or (), refs=refs or (), severity=severity)
    )


def change(
    ctx: typer.Context, problem: ProblemId, status: Annotated[ProblemStatus, _STATUS]
) -> None:
    """Change a problem's status.

    Example: `akinator problem set p-7hq2m9x4kc1d --status verifying`
    """
    note(*ledger(ctx).set_problem(problem, status=status).notes)


def resolve(
    ctx: typer.Context,
    problem: ProblemId,
    fix: Annotated[
        str, typer.Option(metavar="TEXT", help="What fixed it. This becomes the decision.")
    ],
    confirmed: Annotated[bool, typer.Option("--confirmed", help="The fix was verified.")] = False,
    lesson: Annotated[
        str, typer.Option(metavar="TEXT", help="What it taught, as a candidate lesson.")
    ] = "",
) -> None:
    """Record the decision, the outcome and the status at once. Prints the decision's id.

    Example: `akinator problem resolve p-7hq2m9x4kc1d --fix "Lock by batch" --confirmed`
    """
    echo_recorded(ledger(ctx).resolve_problem(problem, fix=fix, confirmed=confirmed, lesson=lesson))


def problems(
    ctx: typer.Context,
    status: Annotated[ProblemStatus | None, _STATUS] = None,
    as_json: Json = False,
) -> None:
    """List problems.

    Example: `akinator problem list --status open`
    """
    rows = ledger(ctx).problems(status=status)
    if as_json:
        echo_json(rows)
    elif rows:
        cells = [(row.id, paint_status(row.status), date_of(row.at), row.title) for row in rows]
        echo_table(("PROBLEM", "STATUS", "OPENED", "TITLE"), cells)
    else:
        note(none_found(ctx, "No problems."))
