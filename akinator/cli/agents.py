"""The commands that a coding agent runs: `hook` and `mcp`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from akinator.cli.session import open_ledger, session_of
from akinator.model.choices import AgentName
from akinator.model.errors import Refusal


def hook(
    ctx: typer.Context,
    agent: Annotated[
        AgentName | None,
        typer.Option("--agent", help="The agent that calls. Without it, the event tells."),
    ] = None,
) -> None:
    """Answer one event of a coding agent's hook from stdin. `init --hooks` sets it up.

    An answer has under 10,000 characters, and what does not fit comes with the next access to a
    file that it governs. So does a rule that is added or reworded during the conversation. A file
    gets the rules of every ledger above it in its own work tree.

    The hook waits at most a second for another command that is writing. It keeps each
    conversation's state in git's directory for 60 days.

    Codex hears a file's rules at the first edit, and not on a read. Gemini CLI, Cursor and Copilot
    CLI hear them only after the tool has run. Cursor and Copilot CLI hear a prompt's lessons with
    the next tool's result. Gemini CLI does not get the briefing again after a compaction.

    Example: `akinator hook < event.json`
    """
    from akinator.hook import main

    session = session_of(ctx)
    raise typer.Exit(main(agent, root=session.root, now=session.now))


def mcp(ctx: typer.Context) -> None:
    """Serve the ledger to an agent over MCP, on stdio, as a worker unless `--as` says otherwise.

    It serves the project that `--root` or the client names, as with CLAUDE_PROJECT_DIR, or else the
    one that it is started in. It ignores AKINATOR_ROLE. Every call sees the files as they are then.
    An answer has at most 16,000 characters, and says if it was cut.

    A worker's tools withhold words that no supervisor has reviewed. A refusal's list of nearest
    names can still hold the id of such a failure.

    Example: `claude mcp add akinator -- akinator mcp`
    """
    if find_spec("mcp") is None:
        raise Refusal(
            "the MCP server needs the `mcp` extra", "Install it: pip install 'akinator-ledger[mcp]'"
        )
    from akinator.ledger.vetted import VettedLedger
    from akinator.mcp_server.project import project_root
    from akinator.mcp_server.server import build

    session = session_of(ctx)
    if session.role is None:
        session.role = "worker"
    refusal = None
    try:
        session.root = session.root or project_root()
    except Refusal as outside_any_project:
        # A client seldom shows why a server ended, but it does show a tool's error.
        refusal = outside_any_project
    build(open_ledger(ctx, VettedLedger), refusal).run()
