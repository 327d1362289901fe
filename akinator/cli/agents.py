"""export, hook and mcp."""

from importlib.util import find_spec
from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, note, paint
from akinator.cli.parsing import Json
from akinator.cli.session import ledger, open_ledger
from akinator.model.errors import Refusal
from akinator.model.results import command, counted

_MENDED = {"missing": "wrote", "outdated": "updated", "stale": "removed"}


def export(
    ctx: typer.Context,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if a file has drifted.")
    ] = False,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="TOOL...", help="Only these: claude, cursor, copilot, agents."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write the rules in force for Claude Code, Cursor, Copilot and AGENTS.md.

    Example: `akinator export --check`
    """
    done = ledger(ctx).check_export(to=to or ()) if check else ledger(ctx).export(to=to or ())
    if as_json:
        echo_json(done)
    else:
        for drift in done.drift:
            word = drift.state if check else _MENDED[drift.state]
            echo(f"{paint(f'{word:8}', 'red' if check else 'dim')} {drift.file}")
        if not done.drift:
            summary = f"The export of {counted(done.rules, 'rule')} is current."
        elif check:
            again = command("export", *(["--to", *to] if to else []))
            summary = f"{counted(len(done.drift), 'file')} drifted from the rules. Run `{again}`."
        else:
            summary = f"Exported {counted(done.rules, 'rule')}."
        note(*done.notes, summary)
    if check and done.drift:
        raise typer.Exit(1)


def hook(ctx: typer.Context) -> None:
    """Answer one Claude Code hook event from stdin. `init --hooks` sets it up.

    Example: `akinator hook < event.json`
    """
    from akinator.hook import main

    options = ctx.obj.options
    raise typer.Exit(main(root=options.get("--root"), now=options.get("--now")))


def mcp(ctx: typer.Context) -> None:
    """Serve the ledger to an agent over MCP, on stdio. It acts as a worker unless `--as` says otherwise.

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
