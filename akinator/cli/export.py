"""The command `export`."""

from typing import TYPE_CHECKING, Annotated

import typer

from akinator.cli.exits import ExitCode
from akinator.cli.output import echo, echo_json, note
from akinator.cli.parsing import Json
from akinator.cli.session import ledger
from akinator.cli.styles import paint
from akinator.model.results import command, counted
from akinator.sources.registry import EXPORT_TARGETS

if TYPE_CHECKING:
    from akinator.export.exporting import Export

_TO_HELP = f"Give every rule to each of: {', '.join(EXPORT_TARGETS)}, agents."
_MENDED = {"missing": "wrote", "outdated": "updated", "stale": "removed"}
_STATE_WIDTH = len("outdated")


def export(
    ctx: typer.Context,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if a file has drifted.")
    ] = False,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="TOOL...", help=_TO_HELP),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write the rules in force for Claude Code, Cursor, Copilot and AGENTS.md.

    Example: `akinator export --check`
    """
    targets = to or []
    operation = ledger(ctx).check_export if check else ledger(ctx).export
    done = operation(to=targets)
    if as_json:
        echo_json(done)
    elif check:
        _print_drift(done, targets)
    else:
        _print_mended(done)
    if check and done.drift:
        raise typer.Exit(ExitCode.FINDINGS)


def _print_drift(done: "Export", targets: list[str]) -> None:
    for drift in done.drift:
        echo(paint(drift.state.ljust(_STATE_WIDTH), "red") + f" {drift.file}")
    if not done.drift:
        _note_current(done)
        return
    again = command("export", "--to", *targets) if targets else command("export")
    note(*done.notes, f"{counted(len(done.drift), 'file')} drifted from the rules. Run `{again}`.")


def _print_mended(done: "Export") -> None:
    for drift in done.drift:
        echo(paint(_MENDED[drift.state].ljust(_STATE_WIDTH), "dim") + f" {drift.file}")
    if not done.drift:
        _note_current(done)
        return
    note(*done.notes, f"Exported {counted(done.rules, 'rule')}.")


def _note_current(done: "Export") -> None:
    note(*done.notes, f"The export of {counted(done.rules, 'rule')} is current.")
