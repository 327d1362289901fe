"""The command `import git`."""

from typing import Annotated

import typer

from akinator.cli.output import echo_json, note
from akinator.cli.parsing import Json
from akinator.cli.session import ledger
from akinator.cli.styles import paint
from akinator.cli.tables import echo_table
from akinator.importers.git.importing import GitImport, ImportedFailure
from akinator.model import ids
from akinator.model.results import command, counted


def import_git(
    ctx: typer.Context,
    since: Annotated[
        str, typer.Option(metavar="REF", help="Read only the commits after this one.")
    ] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the failures, and write nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Record the failures that commit messages state.

    These are a revert with a reason, `Fixes: SHA`, and "regression from" or "introduced in" a
    commit or pull request. Nothing is added twice.

    In JSON, each of the new `failures` has its `id`, `title`, `file`, `kind`, `quote`, `trigger`,
    `date`, `paths`, `commits` and `came_back`.

    Example: `akinator import git --since v1.0`
    """
    imported = ledger(ctx).import_git(since=since, dry_run=dry_run)
    if as_json:
        echo_json(imported)
        return
    if imported.failures:
        cells = [
            (paint(failure.id, "magenta"), failure.date, _kind(failure), failure.title)
            for failure in imported.failures
        ]
        echo_table(("FAILURE", "DATE", "KIND", "TITLE"), cells)
    note(*_summary(imported), *imported.notes)


def _kind(failure: ImportedFailure) -> str:
    if failure.came_back:
        return f"{failure.kind}, came back"
    return failure.kind


def _summary(imported: GitImport) -> list[str]:
    """Return what was done, and what to do next."""
    record, mark = ("Would record", "Would mark") if imported.dry_run else ("Recorded", "Marked")
    new = counted(len(imported.failures), "new failure")
    lines = [f"{record} {new} from {counted(imported.commits_read, 'commit')}."]
    if imported.already_recorded:
        lines[0] += f" The ledger had {imported.already_recorded:,} already."
    lines += [f"{mark} {failure_id}: its change came back." for failure_id in imported.marked]
    if imported.left_out:
        lines.append(
            f"Left out {counted(len(imported.left_out), 'commit')} with a revert or blame and no "
            "stated fault. `--json` lists them, and `failure add --commit` records one."
        )
    if imported.failures and not imported.dry_run:
        latest = command("show", ids.short(imported.failures[-1].id))
        lines.append(f"Read the latest with: {latest}")
        lines.append("To be rid of one for good: akinator failure dismiss FAILURE")
    if not imported.failures and not imported.already_recorded:
        lines.append('Any fix can give a rule: akinator rule add "<title>" --from COMMIT')
    return lines
