"""The commands `evolve` and `supersede`."""

from typing import Annotated

import typer

from akinator.cli.exits import WrongUsage
from akinator.cli.orient import debt_lines
from akinator.cli.output import echo, echo_json, echo_recorded, echo_typed, note
from akinator.cli.parsing import Adr, Json, Why, id_option, ids_argument
from akinator.cli.session import ledger, none_found


def evolve(
    ctx: typer.Context,
    rules: Annotated[
        list[str] | None,
        ids_argument("A rule, or two that conflict.", "rule", metavar="[RULE [RULE]]"),
    ] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Write the successor as a draft.")] = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="Accept the cost, until it costs more.")
    ] = False,
    why: Why = "",
    as_json: Json = False,
) -> None:
    """Put what a rule protects and what it cost on one page. Alone, list the rules that await
    this.

    Example: `akinator evolve 07`
    """
    rules = rules or []
    if keep:
        if draft or len(rules) != 1:
            raise _misplaced_keep()
        echo_recorded(ledger(ctx).keep_rule(rules[0], why=why))
    elif why:
        raise _misplaced_keep()
    elif draft:
        echo_recorded(ledger(ctx).draft_successor(rules))
    elif not rules:
        _print_awaiting(ctx, as_json=as_json)
    elif as_json:
        echo_json(ledger(ctx).evolve(*rules))
    else:
        echo_typed(ledger(ctx).evolve(*rules).text)


def _misplaced_keep() -> WrongUsage:
    cause = "--keep goes with one rule and --why, and not with --draft"
    return WrongUsage(cause, "akinator evolve")


def _print_awaiting(ctx: typer.Context, *, as_json: bool) -> None:
    awaiting = ledger(ctx).awaiting_evolution()
    if as_json:
        echo_json(awaiting)
        return
    for debt in awaiting:
        echo(*debt_lines(debt.id, debt.text, debt.commands))
    if not awaiting:
        note(none_found(ctx, "No rule awaits evolution."))


def supersede(
    ctx: typer.Context,
    old: Annotated[list[str], ids_argument("The rules to replace.", "rule", metavar="OLD...")],
    by: Annotated[
        str, id_option("--by", "Their successor. A draft is put in force.", "rule", metavar="NEW")
    ],
    why: Why = "",
    adr: Adr = "",
) -> None:
    """Replace rules with a successor. The old files stay.

    Example: `akinator supersede 07 --by 12`
    """
    note(*ledger(ctx).supersede(old, by=by, why=why, adr=adr).notes)
