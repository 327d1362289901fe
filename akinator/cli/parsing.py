"""The kinds of parameter that commands share: ids, choices and `KEY=VALUE` pairs."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

from akinator.ledger import Ledger
from akinator.model.errors import LedgerError, Refusal

# The metavar of a parameter that takes several ids, with spaces or commas between them.
IDS = "ID..."


def split_ids(values: Iterable[str] | None) -> list[str]:
    """Return the ids in words that may each hold several, with commas between them."""
    parts = ",".join(values or ()).split(",")
    return [part.strip() for part in parts if part.strip()]


def pairs(values: Iterable[str] | None, option: str) -> dict[str, str]:
    """Return an option's `KEY=VALUE` words as a mapping."""
    mapping = {}
    for word in values or ():
        key, equals_sign, value = word.partition("=")
        if not key.strip() or not equals_sign:
            raise Refusal(f"{option} takes KEY=VALUE", "Put = between each key and its value.")
        mapping[key.strip()] = value.strip()
    return mapping


def choice_option(flag: str, help: str, metavar: str) -> Any:
    """Return an option for a `Literal` that the ledger checks, and Typer does not.

    So the command line and the API take the same spellings, and refuse with the same message.
    """
    return typer.Option(flag, metavar=metavar, help=help, parser=str)


def id_argument(help: str, *types: str, metavar: str = "ID") -> Any:
    """Return an argument for one id, which the shell completes from records of these types."""
    return typer.Argument(
        metavar=metavar, help=help, autocompletion=_completer(types), show_default=False
    )


def ids_argument(help: str, *types: str, metavar: str = IDS) -> Any:
    """Return an argument for several ids, with spaces or commas between them."""
    return typer.Argument(
        metavar=metavar, help=help, autocompletion=_completer(types), callback=split_ids
    )


def id_option(flag: str, help: str, *types: str, metavar: str = "ID") -> Any:
    """Return an option for one id or, with the metavar `IDS`, for several."""
    return typer.Option(
        flag, metavar=metavar, help=help, autocompletion=_completer(types), show_default=False
    )


def _completer(types: tuple[str, ...]) -> Callable[[str], list[tuple[str, str]]]:
    def complete(incomplete: str) -> list[tuple[str, str]]:
        # Someone is waiting at the prompt, where neither a wait nor an error can be shown.
        try:
            with Ledger(patient=False, on_gaps=None) as ledger:
                return ledger.ids(incomplete, types)
        except LedgerError:
            return []

    return complete


Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Why = Annotated[str, typer.Option("--why", metavar="TEXT", help="The reason, for the log.")]
Adr = Annotated[
    str, typer.Option("--adr", metavar="FILE", help="The decision record that explains it.")
]
Refs = Annotated[
    list[str] | None, id_option("--refs", "The records that it is about.", metavar=IDS)
]
