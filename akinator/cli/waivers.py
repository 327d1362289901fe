"""The command `waive`."""

from typing import Annotated

import typer

from akinator.cli.output import echo_recorded
from akinator.cli.parsing import Why
from akinator.cli.session import ledger


def waive(
    ctx: typer.Context,
    place: Annotated[
        str, typer.Argument(metavar="FILE:LINE", help="The line, as `check` names it.")
    ],
    why: Why,
) -> None:
    """Let a violation or a stale statement stand, until its line changes.

    Example: `akinator waive AGENTS.md:12 --why "The release script writes that file"`
    """
    echo_recorded(ledger(ctx).waive(place, why=why))
