"""The commands `dashboard` and `dashboard-data`."""

from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, note, warn
from akinator.cli.session import ledger, session_of


def dashboard(
    ctx: typer.Context,
    file: Annotated[
        str,
        typer.Option(
            "--output",
            metavar="FILE",
            help="Where to write it. Only an earlier dashboard is ever replaced.",
        ),
    ] = "akinator-dashboard.html",
) -> None:
    """Write the ledger as one HTML page that works offline.

    On the page, the keys 1 to 6 go to a tab, and `/` searches. `j` and `k` move through the
    records, and Enter opens one. `w` widens the side panel, and Esc closes it. `t` switches between
    light and dark.

    Example: `akinator dashboard --output site/ledger.html`
    """
    shown = ledger(ctx).write_dashboard(file)
    echo(file, wraps=False)
    # The page's warnings name what could not be read, so the session need not say it again.
    session_of(ctx).gaps.clear()
    for warning in shown.warnings:
        warn(warning)
    for cut in shown.left_out:
        note(f"The page has {cut.shown:,} of {cut.total:,} {cut.what}. For the rest: {cut.command}")


def data(
    ctx: typer.Context,
    as_json: Annotated[
        bool, typer.Option("--json", help="Accepted for symmetry: the output is always JSON.")
    ] = False,
) -> None:
    """Print all that the dashboard shows, as JSON.

    Example: `akinator dashboard-data | jq .ooda.debt.signals`
    """
    echo_json(ledger(ctx).dashboard_data())
