"""The commands `init`, `sync` and `scrub`."""

from typing import Annotated

import typer

from akinator.cli.output import echo, note
from akinator.cli.session import ledger
from akinator.cli.stdin import with_stdin_read
from akinator.model.choices import AgentName
from akinator.model.results import counted


def init(
    ctx: typer.Context,
    hooks: Annotated[
        bool,
        typer.Option("--hooks", help="Also add the hook for each coding agent with files here."),
    ] = False,
    agents: Annotated[
        list[AgentName] | None,
        typer.Option("--agent", help="Add the hook for this agent. Repeat it for several."),
    ] = None,
) -> None:
    """Set a repository up. Optional, unless git ignores the ledger's files.

    Folders named solutions, learnings, lessons, lessons-learned or gotchas are turned on as notes,
    unless they look like a course or test data. If a settings file already runs the hook in another
    way, such as `uv run akinator hook`, new events use that command too.

    Example: `akinator init --hooks --agent codex`
    """
    if steps := ledger(ctx).init(hooks=hooks, agents=agents or []):
        note(*steps)
    else:
        note("Everything is already set up.")


def sync(ctx: typer.Context) -> None:
    """Copy the outbox's starts, outcomes and workers' records into this tree.

    It also brings in the files that workers proposed in other work trees, unless this branch
    deleted them. Run it again after you edit such a file. An acceptance travels only by git.

    Example: `akinator sync`
    """
    synced = ledger(ctx).sync()
    note(f"Copied {counted(synced.copied, 'line')} into the log.")
    for file in synced.proposals:
        note(f"Wrote {file}, which a worker proposed.")
    if synced.released:
        note(f"Released {counted(synced.released, 'line')} that the default branch now holds.")
    note(*synced.notes)


def scrub(
    ctx: typer.Context,
    secrets: Annotated[
        list[str],
        typer.Argument(metavar="SECRET...", help="The texts, or `-` for one a line on stdin."),
    ],
) -> None:
    """Remove a secret from akinator's own copies, and list the files that still hold it.

    It matches in any letter case, and also as a file's name would spell it. A secret needs six
    characters. A name keeps only the first 48 characters of a title, so if one cuts the secret
    short, scrub that part too. Exits with 1 while any file holds it.

    Example: `akinator scrub hunter2zq9`
    """
    remaining = ledger(ctx).scrub(list(filter(None, with_stdin_read(secrets)))).remaining
    if not remaining:
        note("It is in none of akinator's copies, and in no file that git sees in a work tree.")
        note("Commits, ignored files and other clones were not searched.")
        return
    echo(*remaining, wraps=False)
    note("These still hold it, in their text or name. Edit or rename them, then scrub again.")
    raise typer.Exit(1)
