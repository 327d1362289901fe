"""The commands for coding agents: `export`, `hook` and `mcp`."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from akinator.cli.output import echo, echo_json, note, paint
from akinator.cli.parsing import Json
from akinator.cli.session import ledger, open_ledger
from akinator.model.errors import Refusal
from akinator.model.results import command, counted
from akinator.sources.registry import EXPORT_TARGETS

if TYPE_CHECKING:
    from akinator.export.exporting import Export

_TO_HELP = f"Give every rule to each of: {', '.join(EXPORT_TARGETS)}, agents."
_MENDED = {"missing": "wrote", "outdated": "updated", "stale": "removed"}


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
        raise typer.Exit(1)


def _print_drift(done: "Export", targets: list[str]) -> None:
    for drift in done.drift:
        echo(f"{paint(f'{drift.state:8}', 'red')} {drift.file}")
    if not done.drift:
        _note_current(done)
        return
    again = command("export", "--to", *targets) if targets else command("export")
    note(*done.notes, f"{counted(len(done.drift), 'file')} drifted from the rules. Run `{again}`.")


def _print_mended(done: "Export") -> None:
    for drift in done.drift:
        echo(f"{paint(f'{_MENDED[drift.state]:8}', 'dim')} {drift.file}")
    if not done.drift:
        _note_current(done)
        return
    note(*done.notes, f"Exported {counted(done.rules, 'rule')}.")


def _note_current(done: "Export") -> None:
    note(*done.notes, f"The export of {counted(done.rules, 'rule')} is current.")


def hook(ctx: typer.Context) -> None:
    """Answer one event of a coding agent's hook from stdin. `init --hooks` sets it up.

    Example: `akinator hook < event.json`
    """
    from akinator.hook import main

    options = ctx.obj.options
    raise typer.Exit(main(root=options.get("--root"), now=options.get("--now")))


def mcp(ctx: typer.Context) -> None:
    """Serve the ledger to an agent over MCP, on stdio, as a worker unless `--as` says otherwise.

    Example: `claude mcp add akinator -- akinator mcp`
    """
    if find_spec("mcp") is None:
        raise Refusal(
            "the MCP server needs the `mcp` extra", "Install it: pip install 'akinator-ledger[mcp]'"
        )
    from akinator.ledger.vetted import VettedLedger
    from akinator.mcp_server.server import build

    ctx.obj.options.setdefault("--as", "worker")
    build(open_ledger(ctx, VettedLedger)).run()
