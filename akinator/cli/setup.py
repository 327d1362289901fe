"""The commands `init`, `sync` and `scrub`."""

from typing import Annotated

import typer

from akinator.cli.output import note
from akinator.cli.session import ledger
from akinator.model.results import counted


def init(
    ctx: typer.Context,
    hooks: Annotated[
        bool, typer.Option("--hooks", help="Also add the hook to Claude Code's settings.")
    ] = False,
) -> None:
    """Set a repository up. Optional: every command works without it.

    Example: `akinator init --hooks`
    """
    if steps := ledger(ctx).init(hooks=hooks):
        note(*steps)
    else:
        note("Everything is already set up.")


def sync(ctx: typer.Context) -> None:
    """Copy the outbox's starts, outcomes and workers' records into this tree.

    Example: `akinator sync`
    """
    synced = ledger(ctx).sync()
    note(f"Copied {counted(synced.copied, 'line')} into the log.")
    for file in synced.proposals:
        note(f"Wrote {file}, which a worker proposed.")
    if synced.released:
        note(f"Released {counted(synced.released, 'line')} that the default branch now holds.")


def scrub(ctx: typer.Context) -> None:
    """Remove akinator's own copies of a secret that you took out of the ledger's files.

    Example: `akinator scrub`
    """
    ledger(ctx).scrub()
    note("The outbox and the indexes keep nothing that you took out. Git's history still may.")
