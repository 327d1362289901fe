"""evolve and supersede."""

from typing import Annotated

import typer

from akinator.cli.orient import debt_lines
from akinator.cli.output import echo, echo_json, echo_recorded, echo_typed, note
from akinator.cli.parsing import Adr, Json, Why, id_option, ids_argument
from akinator.cli.session import ledger, none_found
from akinator.model.errors import Refusal


def evolve(
    ctx: typer.Context,
    rules: Annotated[
        list[str] | None,
        ids_argument("A rule, or two that conflict.", "rule", metavar="[RULE [RULE]]"),
    ] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Write the successor as a draft.")] = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="Accept the cost, until the next failure.")
    ] = False,
    why: Why = "",
    json: Json = False,
) -> None:
    """Put what a rule protects and what it cost on one page. Alone, list the rules that await this.

    Example: `akinator evolve 07`
    """
    rules = rules or []
    if (keep and (draft or len(rules) != 1)) or (why and not keep):
        raise Refusal(
            "--keep goes with one rule and --why, and not with --draft",
            "See `akinator evolve --help`.",
        )
    if keep:
        echo_recorded(ledger(ctx).keep_rule(rules[0], why=why))
    elif draft:
        echo_recorded(ledger(ctx).draft_successor(rules))
    elif rules:
        brief = ledger(ctx).evolve(*rules)
        echo_json(brief) if json else echo_typed(brief.text)
    elif json:
        echo_json(ledger(ctx).awaiting_evolution())
    elif awaiting := ledger(ctx).awaiting_evolution():
        echo(*(line for debt in awaiting for line in debt_lines(debt.id, debt.text, debt.commands)))
    else:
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
