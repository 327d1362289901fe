"""The Typer application. Its groups import a command's module only when the command is needed."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from akinator.cli.coercion import coerced_on_demand
from akinator.cli.commands import PANELS, CommandGroup, Handler
from akinator.cli.exits import report
from akinator.cli.grammar import Subcommand, hide_python_types
from akinator.cli.output import echo
from akinator.cli.session import session_of


class LazyGroup(TyperGroup):
    """A group that builds a command when Typer asks for it."""

    builders: dict[str, Callable[[], Any]]

    def get_params(self, ctx: Any) -> list[Any]:
        return coerced_on_demand(super().get_params(ctx))

    def list_commands(self, ctx: Any) -> list[str]:
        return list(self.builders)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.builders:
            # Typer looks among the commands that are built for the one that was meant.
            self.commands = {name: build() for name, build in self.builders.items()}
            return None
        return self.builders[cmd_name]()

    def format_help(self, ctx: Any, formatter: Any) -> None:
        hide_python_types(self.get_params(ctx))
        super().format_help(ctx, formatter)


class GroupWithDefault(LazyGroup):
    """A group that is a command too, as `conflicts` is beside `conflicts dismiss`."""

    default: Subcommand

    def make_context(
        self, info_name: str | None, args: list[str], parent: Any = None, **extra: Any
    ) -> Any:
        if self._is_for_group(args, is_completing=extra.get("resilient_parsing", False)):
            return super().make_context(info_name, args, parent, **extra)
        return self.default.make_context(info_name, args, parent, **extra)

    def _is_for_group(self, args: list[str], *, is_completing: bool) -> bool:
        """Tell whether the words name a command of the group, or ask which there are."""
        if not args:
            return is_completing
        return args[0] in self.builders or args[0] == "--help"


class Application(LazyGroup):
    """The outermost group."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, EOFError) as error:
            # Typer would exit with 1 for these two, and here 1 means findings.
            raise typer.Exit(report(error)) from None


def _remember(ctx: typer.Context, option: typer.CallbackParam, value: str | None) -> None:
    """Keep a global option's value in the session. Of two, the later one counts."""
    if value is not None:
        setattr(session_of(ctx), str(option.name), value)


def _global_option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, callback=_remember, expose_value=False)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        echo(f"akinator {version('akinator-ledger')}")
        raise typer.Exit


def _akinator(
    ctx: typer.Context,
    root: Annotated[
        str | None, _global_option("--root", "DIR", "The ledger's folder. Also AKINATOR_ROOT.")
    ] = None,
    role: Annotated[
        str | None,
        _global_option(
            "--as", "ROLE", "owner, supervisor (the default) or worker. Also AKINATOR_ROLE."
        ),
    ] = None,
    now: Annotated[
        str | None, _global_option("--now", "TIME", "Act as at this time. Also AKINATOR_NOW.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """A knowledge ledger on plain files: rules, the failures behind them, and the decisions that
    rest on them.

    `check` what your rules say, `import` failures from history, add a `rule` that stops a repeat,
    see the `graph`, `evolve` a rule that costs too much, and `decide` on what you know.

    Without a command, it shows what is most worth attention in this repository.
    """
    if ctx.invoked_subcommand is None:
        from akinator.cli import first_look

        first_look.show(ctx)


def application() -> Application:
    """Return the `akinator` command, with none of its commands imported yet."""
    app = typer.Typer(
        cls=Application,
        callback=_akinator,
        invoke_without_command=True,
        rich_markup_mode="markdown",
    )
    root = get_command(app)
    assert isinstance(root, Application)
    root.builders = {}
    for panel, entries in PANELS.items():
        for name, entry in entries.items():
            root.builders[name] = partial(_build, name, entry, panel)
    return root


def _build(name: str, entry: Handler | CommandGroup, panel: str) -> Subcommand | LazyGroup:
    if isinstance(entry, CommandGroup):
        group = _build_group(name, entry)
        group.rich_help_panel = panel
        return group
    return build_command(name, entry, panel)


def build_command(name: str, handler: Handler, panel: str | None = None) -> Subcommand:
    """Import a command's function, and have Typer make a command of it."""
    module = import_module(f"akinator.cli.{handler.module}")
    app = typer.Typer(add_completion=False, rich_markup_mode="markdown")
    app.command(name, cls=Subcommand, rich_help_panel=panel)(getattr(module, handler.function))
    command = get_command(app)
    assert isinstance(command, Subcommand)
    return command


def _build_group(name: str, entry: CommandGroup) -> LazyGroup:
    group: LazyGroup
    if entry.default:
        default = build_command(name, entry.default)
        group = GroupWithDefault(
            name=name,
            help=default.help,
            params=default.params,
            subcommand_metavar="[COMMAND]",
            rich_markup_mode="markdown",
        )
        group.default = default
    else:
        group = LazyGroup(
            name=name, help=entry.help, no_args_is_help=True, rich_markup_mode="markdown"
        )
    group.builders = {
        word: partial(build_command, word, handler) for word, handler in entry.commands.items()
    }
    return group
