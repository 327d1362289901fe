"""dashboard and dashboard-data."""

from pathlib import Path
from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, note, paint
from akinator.cli.session import ledger


def dashboard(
    ctx: typer.Context,
    output: Annotated[
        str,
        typer.Option(
            metavar="FILE", help="Where to write it. Only an earlier dashboard is ever replaced."
        ),
    ] = "akinator-dashboard.html",
) -> None:
    """Write the ledger as one HTML page that works offline.

    Example: `akinator dashboard --output site/ledger.html`
    """
    from akinator.dashboard.page import write

    shown = write(ledger(ctx), Path(output))
    echo(output)
    note(*(f"{paint('warning:', 'yellow')} {it}" for it in shown.warnings))
    if cuts := [f"{it.total - it.shown:,} of {it.total:,} {it.what}" for it in shown.left_out]:
        note(f"Left out: {', '.join(cuts)}.")


def data(
    ctx: typer.Context,
    json: Annotated[
        bool, typer.Option("--json", help="Accepted for symmetry: the output is always JSON.")
    ] = False,
) -> None:
    """Print all that the dashboard shows, as JSON.

    Example: `akinator dashboard-data | jq .ooda.debt.signals`
    """
    echo_json(ledger(ctx).dashboard_data())
