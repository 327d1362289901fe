"""graph."""

from typing import Annotated, Literal

import typer

from akinator.cli import diagrams, trees
from akinator.cli.output import echo, echo_json, note
from akinator.cli.parsing import Json, id_argument
from akinator.cli.session import ledger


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
    elif format != "tree":
        echo(*(diagrams.dot if format == "dot" else diagrams.mermaid)(found))
    elif found.nodes:
        echo(*(trees.lineage if record else trees.overview)(found))
    else:
        note(
            "No rules or failures yet. Add one with `akinator rule add` or `akinator failure add`."
        )
