"""The commands `graph` and `show`."""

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
    output_format: Annotated[
        Literal["tree", "dot", "mermaid", "json"],
        typer.Option("--format", metavar="FORMAT", help="tree, dot, mermaid or json."),
    ] = "tree",
    as_json: Json = False,
) -> None:
    """Show the rules and their chains: failure, rule, failure, successor.

    One record's lineage is bounded, and what is left out is counted, under `folded` in JSON. An
    imported failure that is tied to no rule is only counted, as `imported_left_out`.

    Example: `akinator graph 07 --format mermaid`
    """
    found = ledger(ctx).graph(record)
    if as_json or output_format == "json":
        echo_json(found)
    elif output_format == "dot":
        echo(*diagrams.dot(found), wraps=False)
    elif output_format == "mermaid":
        echo(*diagrams.mermaid(found), wraps=False)
    elif record:
        trees.echo_rows(trees.lineage(found))
    elif found.nodes or found.imported_left_out:
        trees.echo_rows(trees.overview(found))
    else:
        note(none_found(ctx, _NOTHING_TO_DRAW))


def show(
    ctx: typer.Context, record: Annotated[str, id_argument("Any record.")], as_json: Json = False
) -> None:
    """Show one record, with what it cites in those records' own words.

    Example: `akinator show d-4f7k2m9qx1bc`
    """
    # `graph` does without the modules that this imports.
    from akinator.cli.record_page import echo_record

    shown = ledger(ctx).show(record)
    if as_json:
        echo_json(shown)
    else:
        echo_record(shown)
