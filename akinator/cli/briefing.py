"""The commands `start` and `plan`."""

import sys
from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, note, warn
from akinator.cli.parsing import Json, Refs, pairs
from akinator.cli.session import ledger
from akinator.cli.stdin import with_stdin_read
from akinator.model import limits

Env = Annotated[
    list[str] | None, typer.Option(metavar="K=V...", help="The environment. Also AKINATOR_ENV.")
]


def start(
    ctx: typer.Context,
    work: Annotated[str, typer.Argument(help="The work's name.")],
    path: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH...", help="The files or folders that it touches. Default: any."),
    ] = None,
    category: Annotated[
        str, typer.Option(metavar="NAME", help="Its category, which is matched whole.")
    ] = "",
    about: Annotated[
        str, typer.Option(metavar="TEXT", help="The task, to find the lessons that match it.")
    ] = "",
    env: Env = None,
    run: Annotated[str, typer.Option(metavar="NAME", help="The run that it is a part of.")] = "",
    refs: Refs = None,
    budget: Annotated[
        int, typer.Option(metavar="CHARS", help="The briefing's greatest length.")
    ] = limits.BRIEFING_CHARACTERS,
    resume: Annotated[
        bool, typer.Option("--resume", help="Continue work that has had its briefing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Start a piece of work: print its briefing, and record what it was given.

    Rules and knowledge each fill half of the budget first, and then either may take what the other
    left. A record that is too long is given as a pointer to `show`, and near-duplicates take one
    slot. Files that could not be read are named under the title.

    Without `--about`, notes must match the work's name, and the ledger's own lessons fill the room.
    The outcome of a resumed start counts for the start that it continues.

    AKINATOR_ENV holds pairs, as in `os=rocky9,image=2027-01`, and `--env` overrides them.

    Example: `akinator start fix-backfill --path src/quota/backfill.py`
    """
    briefing = ledger(ctx).start(
        work,
        paths=path or (),
        category=category,
        about=about,
        env=pairs(env, "--env"),
        run=run,
        refs=refs or (),
        budget=budget,
        resume=resume,
    )
    if as_json:
        echo_json(briefing)
    else:
        echo(briefing.text)
    note(*briefing.notes)
    if not sys.stdout.isatty():
        # The briefing goes to an agent, and its supervisor should hear its warnings too.
        for warning in briefing.warnings:
            warn(warning)


def plan(
    ctx: typer.Context,
    items: Annotated[
        list[str],
        typer.Argument(metavar="ITEM...", help="Names of work, or `-` for one a line on stdin."),
    ],
    easy_first: Annotated[
        bool, typer.Option("--easy-first", help="Categories with the best record first.")
    ] = False,
    category: Annotated[
        list[str] | None,
        typer.Option(metavar="ITEM=NAME...", help="For items that were never started."),
    ] = None,
    env: Env = None,
    as_json: Json = False,
) -> None:
    """Put work in the order that rules and lessons declare, and say which record moved which item.

    An item moves only if it has to wait. A cycle is refused, with each of its links. `--easy-first`
    reads the last 20,000 starts.

    Example: `akinator plan audit_rules_immutable audit_rules_sudo sshd_timeout`
    """
    names = with_stdin_read(items)
    categories = pairs(category, "--category")
    steps = ledger(ctx).plan(
        names, easy_first=easy_first, categories=categories, env=pairs(env, "--env")
    )
    if as_json:
        echo_json(steps)
        return
    echo(*(step.item for step in steps))
    for step in steps:
        if step.moved_by:
            note(f"{step.moved_by} moved {step.item} after {step.after}.")
