"""The one parser of list options, and the parameters that commands share."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from akinator.cli.session import GLOBAL_OPTIONS, Session
from akinator.ledger import Ledger
from akinator.model.errors import LedgerError, Refusal

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Why = Annotated[str, typer.Option("--why", metavar="TEXT", help="The reason, for the log.")]
Adr = Annotated[
    str, typer.Option("--adr", metavar="FILE", help="The decision record that explains it.")
]
IDS = "ID..."


def _hide_python_types(parameters: Iterable[Any]) -> None:
    """Typer's help shows `<bool>` beside a flag and `<list[str]>` beside an argument, and has no setting for it."""
    for parameter in parameters:
        if not isinstance(parameter, TyperOption):
            parameter.metavar = _typed_as(parameter)
        elif not parameter.is_flag:
            continue
        parameter.display_type_rich = lambda ctx: None


def _typed_as(argument: Any) -> str:
    return str(argument.metavar or argument.name.upper())


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _hide_python_types(self.get_params(ctx))
        super().format_help(ctx, formatter)


class Command(TyperCommand):
    """An option whose metavar ends in `...` takes `--on a b` as well as `--on a --on b`; one of `ID...`, also `a,b`."""

    _open_list: TyperOption | None = None  # the list option that a further word would belong to

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = {
            name: it for it in self.params if isinstance(it, TyperOption) for name in it.opts
        }
        spelled_out: list[str] = []
        rest = list(reversed(args))
        while rest:
            word = rest.pop()
            name, is_joined, value = word.partition("=")
            option = options.get(name)
            if word == "--":
                spelled_out += [word, *reversed(rest)]
                break
            if name in GLOBAL_OPTIONS and (is_joined or rest):
                ctx.find_object(Session).options[name] = value if is_joined else rest.pop()
            elif option and (option.metavar or "").endswith("..."):
                values = [value] if is_joined else []
                while rest and (rest[-1] == "-" or not rest[-1].startswith("-")):
                    values.append(rest.pop())
                values = split_ids(values) if option.metavar == IDS else values
                if not values and not ctx.resilient_parsing:
                    raise Refusal(
                        f"{name} needs at least one value", "Give one, or leave the option out."
                    )
                self._open_list = None if rest else option
                spelled_out += [part for it in values for part in (name, it)] or [name]
            elif option and not option.is_flag and not is_joined and rest:
                spelled_out += [word, rest.pop()]
            else:
                spelled_out.append(word)
        return super().parse_args(ctx, spelled_out)

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        if self._open_list and not incomplete.startswith("-"):
            return self._open_list.shell_complete(ctx, incomplete)
        return super().shell_complete(ctx, incomplete)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Arguments first, as they must be typed when a list option follows."""
        return [
            *(_typed_as(it) for it in self.params if not isinstance(it, TyperOption)),
            "[OPTIONS]",
        ]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _hide_python_types(self.get_params(ctx))
        super().format_help(ctx, formatter)


def split_ids(values: Iterable[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def pairs(values: Iterable[str] | None, option: str) -> dict[str, str]:
    """`K=V` words as a mapping."""
    found = {}
    for word in values or ():
        name, has_value, value = word.partition("=")
        if not (name.strip() and has_value):
            raise Refusal(f"{option} takes KEY=VALUE", "Put = between each key and its value.")
        found[name.strip()] = value.strip()
    return found


def _completer(types: tuple[str, ...]) -> Any:
    def complete(incomplete: str) -> list[tuple[str, str]]:
        try:
            with Ledger(patient=False, on_gaps=None) as ledger:
                return ledger.ids(incomplete, types)
        except LedgerError:
            return []

    return complete


def id_argument(help: str, *types: str, metavar: str = "ID") -> Any:
    """One id, which the shell completes from records of these types."""
    return typer.Argument(
        metavar=metavar, help=help, autocompletion=_completer(types), show_default=False
    )


def ids_argument(help: str, *types: str, metavar: str = IDS) -> Any:
    def split(value: list[str] | None) -> list[str]:
        return split_ids(value or ())

    return typer.Argument(
        metavar=metavar, help=help, autocompletion=_completer(types), callback=split
    )


def id_option(name: str, help: str, *types: str, metavar: str = "ID") -> Any:
    """An option that takes one id or, with the metavar `IDS`, several."""
    return typer.Option(
        name, metavar=metavar, help=help, autocompletion=_completer(types), show_default=False
    )


Refs = Annotated[
    list[str] | None, id_option("--refs", "The records that it is about.", metavar=IDS)
]
