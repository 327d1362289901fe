"""observe, decide, act and correct."""

from typing import Annotated

import typer

from akinator.cli.output import echo_recorded
from akinator.cli.parsing import IDS, Refs, Why, id_argument, id_option
from akinator.cli.session import ledger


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
            *("knowledge", "rule", "problem", "failure"),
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
