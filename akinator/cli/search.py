"""The command `search`."""

from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, note
from akinator.cli.parsing import Json
from akinator.cli.session import ledger, none_found
from akinator.cli.styles import joined, paint, paint_status
from akinator.model.results import clipped

_LONGEST_TITLE = 100


def search(
    ctx: typer.Context,
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="Words, or a whole sentence.")],
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, max=10000, help="The most files, and log records.")
    ] = 20,
    as_json: Json = False,
) -> None:
    """Search rules, failures, knowledge and the log.

    It takes the first 32 words, in any English inflection. Files that hold them all come first,
    then files that hold some, and then log records. In Chinese, Japanese, Korean, Thai, Lao, Khmer
    and Burmese, characters that are typed together must stand together.

    Example: `akinator search "row lock"`
    """
    found = ledger(ctx).search(" ".join(words), limit=limit)
    if as_json:
        echo_json(found.hits)
    elif found.hits:
        for hit in found.hits:
            title = clipped(hit.title, _LONGEST_TITLE)
            echo(joined("  ", [paint(hit.id, "cyan"), title, paint_status(hit.status)]).rstrip())
            if hit.passage:
                echo("    " + paint(hit.passage, "dim"))
    else:
        note(none_found(ctx, "Nothing matches."))
    if found.omitted:
        note(f"{found.omitted:,} more match. Raise --limit to see them.")
