"""The commands `observe`, `decide`, `act`, `outcome` and `correct`."""

from typing import Annotated

import typer

from akinator.cli.output import echo_recorded, note
from akinator.cli.parsing import (
    IDS,
    Refs,
    Why,
    choice_option,
    id_argument,
    id_option,
    pairs,
    split_ids,
)
from akinator.cli.session import ledger
from akinator.cli.styles import paint_status
from akinator.model.choices import OutcomeResult
from akinator.model.errors import Refusal

_CAN_BE_RESTED_ON = ("knowledge", "rule", "problem", "failure")
_JUDGED_HELP = (
    "What it judges; a work's name means its latest start."
    " With --exec: one ID, then -- and the command."
)


def observe(
    ctx: typer.Context,
    text: Annotated[str, typer.Argument(help="What you saw.")],
    key: Annotated[
        str, typer.Option(metavar="KEY", help="A name shared by observations of the same thing.")
    ] = "",
    refs: Refs = None,
) -> None:
    """Record something that you saw.

    Example: `akinator observe "The backfill is slow again" --key backfill-slow`
    """
    echo_recorded(ledger(ctx).observe(text, key=key, refs=refs or ()))


def decide(
    ctx: typer.Context,
    text: Annotated[str, typer.Argument(help="What was decided. It comes first, or after `--`.")],
    on: Annotated[
        list[str] | None,
        id_option(
            "--on",
            "What it rests on: accepted knowledge, rules in force, problems, failures.",
            *_CAN_BE_RESTED_ON,
            metavar=IDS,
        ),
    ] = None,
    refs: Refs = None,
    decision_class: Annotated[
        str, typer.Option("--class", metavar="CLASS", help="Its class.")
    ] = "general",
    approved_by: Annotated[
        str,
        id_option(
            "--approved-by", "The owner's standing rule that grants a guarded class.", "knowledge"
        ),
    ] = "",
    why: Why = "",
) -> None:
    """Record a decision, and the knowledge that it rests on.

    Example: `akinator decide "Batch the backfill" --on 07 failure/backfill-blocked`
    """
    decided = ledger(ctx).decide(
        text, on=on or (), refs=refs or (), cls=decision_class, approved_by=approved_by, why=why
    )
    echo_recorded(decided)


def act(
    ctx: typer.Context,
    text: Annotated[str, typer.Argument(help="What was done.")],
    decision: Annotated[
        str, id_option("--decision", "The decision that it carries out.", "decision")
    ] = "",
    refs: Refs = None,
) -> None:
    """Record something that was done. It stays within its decision's refs.

    Example: `akinator act "Ran the batched backfill" --decision d-4f7k2m9qx1bc`
    """
    echo_recorded(ledger(ctx).act(text, decision=decision, refs=refs or ()))


def outcome(
    ctx: typer.Context,
    words: Annotated[list[str], id_argument(_JUDGED_HELP, "act", metavar=IDS)],
    result: Annotated[
        OutcomeResult | None,
        choice_option("--result", "confirmed, failed, acknowledged or unknown.", "RESULT"),
    ] = None,
    run: Annotated[
        bool, typer.Option("--exec", help="Run the command, and let its exit code decide.")
    ] = False,
    text: Annotated[str, typer.Option("--note", metavar="TEXT", help="What happened.")] = "",
    cost: Annotated[
        list[str] | None, typer.Option(metavar="K=N...", help="What it cost, such as tokens=900.")
    ] = None,
) -> None:
    """Record how something turned out. Only `confirmed` means fixed and verified.

    Of a record's outcomes, confirmed or failed counts over the other results, then anyone's over a
    worker's, and then the latest.

    `--exec` runs the command with no shell, and exits with its code. Exit 0 is confirmed, but for a
    worker it is unknown unless the command is a named check. An interrupted or killed command is
    unknown, and any other code is failed. The outcome keeps the command, its seconds and its last
    30 lines of output, with secrets redacted.

    Example: `akinator outcome fix-backfill --exec -- pytest -q`
    """
    if run == bool(result):
        raise Refusal(
            "an outcome takes one of --result and --exec",
            "Give --result RESULT, or --exec -- COMMAND.",
        )
    spent = pairs(cost, "--cost")
    if result:
        echo_recorded(ledger(ctx).outcome(split_ids(words), result=result, note=text, cost=spent))
        return
    judged, *command = words
    if not command:
        raise Refusal(
            "--exec has no command to run", "Put it after --, as in `--exec -- pytest -q`."
        )
    verdict = ledger(ctx).outcome_of_command(split_ids([judged]), command, note=text, cost=spent)
    judgement = paint_status(verdict.result) + f" for {', '.join(verdict.judged)}."
    note(f"Recorded {verdict.id}: " + judgement, *verdict.notes)
    raise typer.Exit(verdict.code)


def correct(
    ctx: typer.Context,
    record: Annotated[
        str, id_argument("The decision, or other log record, that was wrong.", "decision")
    ],
    why: Why,
) -> None:
    """Withdraw a decision or a ruling. It stays in the log, marked as corrected.

    Example: `akinator correct d-4f7k2m9qx1bc --why "It was not noise after all"`
    """
    echo_recorded(ledger(ctx).correct(record, why=why))
