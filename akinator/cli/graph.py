"""The command `graph`."""

from typing import Annotated, Literal

import typer

from akinator.cli import diagrams, trees
from akinator.cli.output import echo, echo_json, note
from akinator.cli.parsing import Json, id_argument
from akinator.cli.session import ledger, none_found

_NOTHING_TO_DRAW = (
    "No rules or failures yet. Add one with `akinator rule add` or `akinator failure add`."
)


def graph(
    ctx: typer.Context,
    record: Annotated[str, id_argument("Show this record's lineage instead.", metavar="[ID]")] = "",
    format: Annotated[
        Literal["tree", "dot", "mermaid", "json"],
        typer.Option(metavar="FORMAT", help="tree, dot, mermaid or json."),
    ] = "tree",
    json: Json = False,
) -> None:
    """Show the rules and their chains: failure, rule, failure, successor.

    Example: `akinator graph 07 --format mermaid`
    """
    found = ledger(ctx).graph(record)
    if json or format == "json":
        echo_json(found)
    elif format == "dot":
        echo(*diagrams.dot(found))
    elif format == "mermaid":
        echo(*diagrams.mermaid(found))
    elif record:
        trees.echo_rows(trees.lineage(found))
    elif found.nodes:
        trees.echo_rows(trees.overview(found))
    else:
        note(none_found(ctx, _NOTHING_TO_DRAW))
