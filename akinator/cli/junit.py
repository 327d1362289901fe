"""The command `import junit`."""

from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, note
from akinator.cli.parsing import Json, id_option
from akinator.cli.session import ledger
from akinator.cli.styles import paint, paint_status
from akinator.model.results import counted


def junit(
    ctx: typer.Context,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="JUnit XML reports.")],
    start: Annotated[
        str, id_option("--start", "The start, or work, that they give an outcome.", "act")
    ] = "",
    as_json: Json = False,
) -> None:
    """Record the failing and flaky tests of JUnit reports. A report counts once.

    A test that passed on a retry is flaky. Surefire, gotestsum and pytest-rerunfailures show
    retries, and Jest does not. The outcome is failed if any test failed, unknown if none ran, and
    otherwise confirmed. If one report is broken, has a DOCTYPE or is too large, nothing is
    recorded.

    Example: `akinator import junit report.xml --start fix-backfill`
    """
    imported = ledger(ctx).import_junit(files, start=start)
    if as_json:
        echo_json(imported)
        note(*imported.notes)
        return
    new = [seen for seen in imported.observations if seen.is_new]
    for seen in new:
        ending = "flaky " if seen.flaky else "failed"
        echo(paint(seen.id, "cyan") + f"  {ending}  {seen.test}  {seen.message}".rstrip())
    note(imported.summary)
    if repeated := len(imported.observations) - len(new):
        note(f"The log already had {counted(repeated, 'observation')} from these reports.")
    if imported.outcome:
        note(f"Outcome {imported.outcome}: " + paint_status(imported.result) + ".")
    note(*imported.notes)
