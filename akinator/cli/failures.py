"""The `failure` commands, and `caused`."""

from typing import TYPE_CHECKING, Annotated

import typer

from akinator.cli.output import echo_json, echo_recorded, note
from akinator.cli.parsing import Json, id_argument, id_option
from akinator.cli.session import ledger, none_found
from akinator.cli.styles import paint
from akinator.cli.tables import echo_table

if TYPE_CHECKING:
    from akinator.rules.failures.listing import FailureRow

FailureId = Annotated[
    str, id_argument("The failure, or the start of its id.", "failure", metavar="FAILURE")
]


def add(
    ctx: typer.Context,
    title: Annotated[
        str, typer.Argument(help="The failure in one line. The same title again is an occurrence.")
    ] = "",
    symptom: Annotated[str, typer.Option(metavar="TEXT", help="What was seen.")] = "",
    trigger: Annotated[str, typer.Option(metavar="TEXT", help="What set it off.")] = "",
    cause: Annotated[str, typer.Option(metavar="TEXT", help="Its root cause.")] = "",
    fix: Annotated[str, typer.Option(metavar="TEXT", help="What fixed it.")] = "",
    caused_by: Annotated[
        str, id_option("--caused-by", "The rule that caused it.", "rule", metavar="RULE")
    ] = "",
    problem: Annotated[str, id_option("--problem", "The problem that tracks it.", "problem")] = "",
    commit: Annotated[
        str, typer.Option(metavar="SHA", help="The fix or the revert. Git fills in the rest.")
    ] = "",
    paths: Annotated[
        list[str] | None, typer.Option("--path", metavar="PATH...", help="Where it happened.")
    ] = None,
) -> None:
    """Record a failure. It needs a title and `--symptom`, or else `--commit`.

    Example: `akinator failure add "Backfill blocked" --symptom "Timed out" --caused-by 07`
    """
    added = ledger(ctx).add_failure(
        title,
        symptom=symptom,
        trigger=trigger,
        cause=cause,
        fix=fix,
        caused_by=caused_by,
        problem=problem,
        commit=commit,
        paths=paths or (),
    )
    echo_recorded(added)


def seen(
    ctx: typer.Context,
    failure: FailureId,
    text: Annotated[
        str, typer.Option("--note", metavar="TEXT", help="What was seen this time.")
    ] = "",
) -> None:
    """Record that a failure happened again.

    Example: `akinator failure seen backfill-blocked`
    """
    echo_recorded(ledger(ctx).failure_seen(failure, note=text))


def merge(
    ctx: typer.Context,
    kept: Annotated[str, id_argument("The failure that remains.", "failure", metavar="A")],
    other: Annotated[str, id_argument("The failure that joins it.", "failure", metavar="B")],
) -> None:
    """Join two records of one failure. Both ids then name the first.

    Example: `akinator failure merge backfill-blocked backfill-timed-out`
    """
    echo_recorded(ledger(ctx).merge_failures(kept, other))


def dismiss(ctx: typer.Context, failure: FailureId) -> None:
    """Take an imported failure out of the ledger, so that no import adds it again.

    Example: `akinator failure dismiss cache-quotas`
    """
    echo_recorded(ledger(ctx).dismiss_failure(failure))


def failures(ctx: typer.Context, as_json: Json = False) -> None:
    """List failures, with how often each was seen.

    Example: `akinator failure list`
    """
    rows = ledger(ctx).failures()
    if as_json:
        echo_json(rows)
    elif rows:
        cells = [(paint(row.id, "magenta"), str(row.count), _title(row)) for row in rows]
        echo_table(("FAILURE", "SEEN", "TITLE"), cells)
    else:
        note(
            none_found(
                ctx,
                "No failures yet. Try `akinator failure add` or `akinator import git`.",
            )
        )


def _title(row: "FailureRow") -> str:
    if row.came_back:
        return f"{row.title} (came back)"
    return row.title


def caused(
    ctx: typer.Context,
    rule: Annotated[str, id_argument("The rule.", "rule", metavar="RULE")],
    failure: FailureId,
    undo: Annotated[bool, typer.Option("--undo", help="Take it back.")] = False,
) -> None:
    """Note that a rule caused a failure. Only the rule's `caused` field changes.

    Example: `akinator caused 07 backfill-blocked`
    """
    note(*ledger(ctx).caused(rule, failure, undo=undo).notes)
