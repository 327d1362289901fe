"""orient and orient-noise."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, echo_recorded, paint
from akinator.cli.parsing import Why, ids_argument
from akinator.cli.session import ledger
from akinator.model.debts import HEADINGS
from akinator.model.results import clipped

_MOST_SHOWN = 10


def orient(
    ctx: typer.Context,
    all: Annotated[
        bool, typer.Option("--all", help="Every item, not the first ten of each kind.")
    ] = False,
    json: Annotated[
        bool, typer.Option("--json", help="Print the recurring signals alone, as JSON.")
    ] = False,
) -> None:
    """List what needs attention, each item with commands that would settle it.

    Example: `akinator orient`
    """
    if json:
        return echo_json(ledger(ctx).signals())
    debt = ledger(ctx).orient()
    groups = {
        "Recurring signals": [
            (it.key, f"seen {it.count} times: {it.text}", it.commands) for it in debt.signals
        ],
        "Fixed incidents that taught nothing": [
            (it.id, it.title, it.commands) for it in debt.incidents
        ],
    }
    for kind, items in groupby(debt.other, key=lambda it: it.kind):
        groups[HEADINGS[kind]] = [(it.id, it.text, it.commands) for it in items]
    blocks = []
    for heading, rows in groups.items():
        shown = rows if all else rows[:_MOST_SHOWN]
        lines = [
            paint(f"{heading} ({len(rows)})", "bold"),
            *(f"  {line}" for row in shown for line in debt_lines(*row)),
        ]
        if len(rows) > len(shown):
            lines.append(
                paint(f"  … and {len(rows) - len(shown)} more: akinator orient --all", "dim")
            )
        blocks += ["\n".join(lines)] if rows else []
    return echo("\n\n".join(blocks) or "Nothing needs attention.")


def debt_lines(name: str, text: str, commands: Sequence[str]) -> Iterator[str]:
    yield f"{paint(clipped(name, 120), 'cyan')}  {clipped(text, 400)}"
    yield from (f"    {paint(command, 'dim')}" for command in commands)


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
