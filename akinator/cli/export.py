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

    By default a rule goes into AGENTS.md, and into a tool's folder only if that tool would
    otherwise lack it. Claude Code loads AGENTS.md from version 2.1.277, and only if there is no
    CLAUDE.md or that file has the line `@AGENTS.md`. Copilot's code review may not load it, so use
    `--to agents copilot` for that. VS Code loads several of these places, and may get a rule twice.
    Give `--check` the same `--to`.

    It leaves out files that git ignores, Copilot files that are for the reviewer alone, ADRs that
    were only found and have no scope, playbook rules, on-request rules, and guides such as
    CLAUDE.md. The index of lessons takes at most 4 KiB and leaves out those on trial, so export
    again when a trial starts or stops.

    It refuses to replace a file that lacks its mark, and to remove anything while a rule file
    cannot be read. You may move the block within AGENTS.md. A formatter's changes are not drift,
    but mdformat needs its frontmatter plugin.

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
