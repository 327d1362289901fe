"""What akinator's commands accept beyond Typer's own: list options, and global options anywhere."""

from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from akinator.cli.coercion import coerced_on_demand
from akinator.cli.exits import WrongUsage
from akinator.cli.parsing import IDS, split_ids
from akinator.cli.session import session_of
from akinator.model.errors import Refusal


class Subcommand(TyperCommand):
    """A command whose list options take several words.

    An option whose metavar ends in `...` takes `--on a b` as well as `--on a --on b`. One whose
    metavar is `ID...` also takes `a,b`.
    """

    # The list option at the end of the line, to which one more word would belong.
    _open_list: TyperOption | None = None

    def get_params(self, ctx: Any) -> list[Any]:
        return coerced_on_demand(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        session_of(ctx).spellings = {
            str(parameter.name): spelling(parameter) for parameter in self.params
        }
        self.params = [*self.params, *_global_options_among(args, ctx)]
        words = list(self._with_lists_spelled_out(args, is_completing=ctx.resilient_parsing))
        try:
            return super().parse_args(ctx, words)
        except typer.TyperException as error:
            # Typer puts each of a missing option's choices on a line of its own.
            cause = error.format_message().replace("\n\t", " ")
            raise WrongUsage(cause, ctx.command_path) from None

    def _with_lists_spelled_out(self, args: list[str], *, is_completing: bool) -> Iterator[str]:
        """Yield the words with `--on a b` as `--on a --on b`, which is all that Typer knows."""
        options = self._options_by_flag()
        remaining = deque(args)
        while remaining and remaining[0] != "--":
            word = remaining.popleft()
            flag, equals_sign, _ = word.partition("=")
            option = options.get(flag)
            if option and _is_list(option):
                values = _take_values(option, word, remaining)
                if not remaining:
                    self._open_list = option
                yield from _repeated(flag, values, is_completing=is_completing)
                continue
            yield word
            takes_next_word = option and not option.is_flag and not equals_sign
            if takes_next_word and remaining:
                # It is a value, even if it looks like a list option or like `--`.
                yield remaining.popleft()
        yield from remaining

    def _options_by_flag(self) -> dict[str, TyperOption]:
        options = [parameter for parameter in self.params if isinstance(parameter, TyperOption)]
        return {flag: option for option in options for flag in option.opts}

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        if self._open_list and not incomplete.startswith("-"):
            return self._open_list.shell_complete(ctx, incomplete)
        return super().shell_complete(ctx, incomplete)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Put the arguments first, as they must be typed when a list option follows."""
        arguments = [found for found in self.params if not isinstance(found, TyperOption)]
        return [*map(spelling, arguments), "[OPTIONS]"]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        hide_python_types(self.get_params(ctx))
        super().format_help(ctx, formatter)


def _global_options_among(args: list[str], ctx: Any) -> Iterator[TyperOption]:
    """Yield the application's options that are typed after the command, for it to parse.

    The others are left out, or Typer would suggest `--now` for a misplaced `--why`.
    """
    typed = {word.partition("=")[0] for word in args}
    for option in ctx.find_root().command.params:
        if not option.is_flag and option.opts[0] in typed:
            hidden_from_help = copy(option)
            hidden_from_help.hidden = True
            yield hidden_from_help


def _is_list(option: TyperOption) -> bool:
    return (option.metavar or "").endswith("...")


def _take_values(option: TyperOption, word: str, remaining: deque[str]) -> list[str]:
    """Return a list option's values: any after `=`, and the words up to the next option."""
    values = word.split("=", 1)[1:]
    while remaining and not _is_option(remaining[0]):
        values.append(remaining.popleft())
    if option.metavar == IDS:
        return split_ids(values)
    return values


def _is_option(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _repeated(flag: str, values: list[str], *, is_completing: bool) -> list[str]:
    """Return each value after its own copy of the flag."""
    if values:
        return [word for value in values for word in (flag, value)]
    if is_completing:
        return [flag]
    raise Refusal(f"{flag} needs at least one value", "Give one, or leave the option out.")


def spelling(parameter: Any) -> str:
    """Return a parameter as it is typed, such as `RULE`, `--json` or `--why TEXT`."""
    value = str(parameter.metavar or parameter.name.upper())
    if not isinstance(parameter, TyperOption):
        return value
    if parameter.is_flag:
        return parameter.opts[0]
    return f"{parameter.opts[0]} {value}"


def hide_python_types(parameters: Iterable[Any]) -> None:
    """Keep `<bool>` and `<list[str]>` out of the help. Typer has no setting for that."""
    for parameter in parameters:
        is_argument = not isinstance(parameter, TyperOption)
        if is_argument:
            parameter.metavar = spelling(parameter)
        if is_argument or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
