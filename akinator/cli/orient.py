"""The commands `orient` and `orient-noise`."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, echo_recorded
from akinator.cli.parsing import Why, ids_argument
from akinator.cli.session import ledger, none_found
from akinator.cli.styles import Styled, joined, paint
from akinator.model.debts import Debt
from akinator.model.results import clipped

_MOST_SHOWN = 10
_LONGEST_NAME = 120
_LONGEST_TEXT = 400


def orient(
    ctx: typer.Context,
    show_all: Annotated[
        bool, typer.Option("--all", help="Every item, not the first ten of each kind.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the recurring signals alone, as JSON.")
    ] = False,
) -> None:
    """List what needs attention, each item with commands that would settle it.

    A signal recurs when one key has three unexplained observations, from two writers, on two days
    or from test reports, or when a failure or an overcome error was seen twice. A fixed incident is
    listed for 30 days, unless the owner resolved it.

    Work is stuck when it has failed three times with the same note. A success is suspect when its
    category has only failed since, three times or more, against its earlier record. Missing
    outcomes are listed when at least three, and half, of the last 50 starts lack one.

    Example: `akinator orient`
    """
    if as_json:
        echo_json(ledger(ctx).signals())
        return
    groups = ledger(ctx).orient().by_heading()
    blocks = [_block(heading, debts, is_whole=show_all) for heading, debts in groups.items()]
    if blocks:
        echo(joined("\n\n", blocks))
    else:
        echo(none_found(ctx, "Nothing needs attention."))


def _block(heading: str, debts: list[Debt], *, is_whole: bool) -> Styled:
    shown = debts if is_whole else debts[:_MOST_SHOWN]
    lines = [paint(f"{heading} ({len(debts)})", "bold")]
    for debt in shown:
        lines += debt_lines(debt.id, debt.text, debt.commands, margin="  ")
    if len(shown) < len(debts):
        lines.append(paint(f"  … and {len(debts) - len(shown)} more: akinator orient --all", "dim"))
    return joined("\n", lines)


def debt_lines(name: str, text: str, commands: Sequence[str], margin: str = "") -> Iterator[Styled]:
    """Yield an item's line, and a line for each command that would settle it."""
    label = margin + paint(clipped(name, _LONGEST_NAME), "cyan") + "  "
    yield label + clipped(text, _LONGEST_TEXT)
    for command in commands:
        yield f"{margin}    " + paint(command, "dim")


def noise(
    ctx: typer.Context,
    records: Annotated[
        list[str],
        ids_argument(
            "Observations, failures or resolved problems.", "observation", "failure", "problem"
        ),
    ],
    why: Why,
) -> None:
    """Rule that something is not worth a lesson, as far as it has been seen.

    Example: `akinator orient-noise o-9x4kc1d7hq2m --why "A flaky runner, since replaced"`
    """
    echo_recorded(ledger(ctx).mark_noise(records, why=why))
