"""The commands that a coding agent runs: `hook` and `mcp`."""

from importlib.util import find_spec

import typer

from akinator.cli.session import open_ledger, session_of
from akinator.model.errors import Refusal


def hook(ctx: typer.Context) -> None:
    """Answer one event of a coding agent's hook from stdin. `init --hooks` sets it up.

    Example: `akinator hook < event.json`
    """
    from akinator.hook import main

    session = session_of(ctx)
    raise typer.Exit(main(root=session.root, now=session.now))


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

    session = session_of(ctx)
    if session.role is None:
        session.role = "worker"
    build(open_ledger(ctx, VettedLedger)).run()
