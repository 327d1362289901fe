"""Building the Typer application, with only the commands that a command line can reach."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from akinator.cli.commands import GROUPS, PANELS
from akinator.cli.output import echo
from akinator.cli.parsing import Command, Group

COMMANDS = {
    name: (panel, home) for panel, commands in PANELS.items() for name, home in commands.items()
}


def _version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        echo(f"akinator {version('akinator-ledger')}")
        raise typer.Exit


def _akinator(
    root: Annotated[
        str, typer.Option(metavar="DIR", help="The ledger's folder. Also AKINATOR_ROOT.")
    ] = "",
    role: Annotated[
        str,
        typer.Option(
            "--as",
            metavar="ROLE",
            help="owner, supervisor (the default) or worker. Also AKINATOR_ROLE.",
        ),
    ] = "",
    now: Annotated[
        str, typer.Option(metavar="TIME", help="Act as at this time. Also AKINATOR_NOW.")
    ] = "",
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_version)
    ] = False,
) -> None:
    """A knowledge ledger on plain files: rules, the failures behind them, and the decisions that rest on them.

    Try `akinator conflicts` in any repository that has rules for coding agents.
    """


def function_of(name: str) -> Callable[..., Any]:
    module, function = COMMANDS[name][1].split(":")
    found: Callable[..., Any] = getattr(import_module(f"akinator.cli.{module}"), function)
    return found


def named_by(words: Sequence[str]) -> str | None:
    return next(
        (name for name in (" ".join(words[:2]), " ".join(words[:1])) if name in COMMANDS), None
    )


def single(name: str) -> typer.Typer:
    """One command as an application of its own."""
    app = typer.Typer(add_completion=False, rich_markup_mode="markdown")
    app.command(name, cls=Command)(function_of(name))
    return app


def whole(first_word: str = "") -> typer.Typer:
    """All commands, or one group's, for help, completion and mistyped names."""
    app = typer.Typer(
        cls=Group, callback=_akinator, no_args_is_help=True, rich_markup_mode="markdown"
    )
    groups: dict[str, typer.Typer] = {}
    for name, (panel, _) in COMMANDS.items():
        first, _, second = name.partition(" ")
        if first_word in GROUPS and first != first_word:
            continue
        if not second:
            app.command(name, cls=Command, rich_help_panel=panel)(function_of(name))
        elif first in GROUPS:
            if first not in groups:
                groups[first] = typer.Typer(cls=Group, help=GROUPS[first], no_args_is_help=True)
                app.add_typer(groups[first], name=first, rich_help_panel=panel)
            groups[first].command(second, cls=Command)(function_of(name))
    return app
