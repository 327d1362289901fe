"""outcome."""

from typing import Annotated, cast

import typer

from akinator.cli import output
from akinator.cli.parsing import IDS, id_argument, pairs, split_ids
from akinator.cli.session import ledger
from akinator.model.choices import OutcomeResult
from akinator.model.errors import Refusal

_RECORDS = "What it judges; a work's name means its latest start. With --exec: one ID, then -- and the command."


def outcome(
    ctx: typer.Context,
    words: Annotated[list[str], id_argument(_RECORDS, "act", metavar=IDS)],
    result: Annotated[
        str,
        typer.Option(
            "--result", metavar="RESULT", help="confirmed, failed, acknowledged or unknown."
        ),
    ] = "",
    run: Annotated[
        bool, typer.Option("--exec", help="Run the command, and let its exit code decide.")
    ] = False,
    note: Annotated[str, typer.Option(metavar="TEXT", help="What happened.")] = "",
    cost: Annotated[
        list[str] | None, typer.Option(metavar="K=N...", help="What it cost, such as tokens=900.")
    ] = None,
) -> None:
    """Record how something turned out. Only `confirmed` means fixed and verified.

    Example: `akinator outcome fix-backfill --exec -- pytest -q`
    """
    if run == bool(result):
        raise Refusal(
            "an outcome takes one of --result and --exec",
            "Give --result RESULT, or --exec -- COMMAND.",
        )
    spent = pairs(cost, "--cost")
    if result:
        return output.echo_recorded(
            ledger(ctx).outcome(
                split_ids(words), result=cast(OutcomeResult, result), note=note, cost=spent
            )
        )
    verdict = ledger(ctx).outcome_of_command(split_ids(words[:1]), words[1:], note=note, cost=spent)
    output.note(
        f"Recorded {verdict.id}: {output.status(verdict.result)} for {', '.join(verdict.judged)}.",
        *verdict.notes,
    )
    raise typer.Exit(verdict.code)
