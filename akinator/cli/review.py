"""The command `review`."""

import sys
from typing import Annotated

import typer

from akinator.cli.output import echo_json, echo_markdown, is_terminal
from akinator.cli.parsing import Json
from akinator.cli.review_page import page
from akinator.cli.session import ledger


def review(
    ctx: typer.Context,
    base: Annotated[
        str | None,
        typer.Argument(
            metavar="[BASE]", help="The branch to merge into. By default, the default branch."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Print what is at stake in this branch: rules, past failures and changes to the ledger.

    The output is Markdown for a pull request. It compares the work tree, committed or not, with the
    merge base. What it needs of that base is kept in git's directory under `akinator/past`, which
    is safe to delete.

    Example: `akinator review origin/main`
    """
    found = ledger(ctx).review(base)
    if as_json:
        echo_json(found)
    else:
        echo_markdown(page(found, can_fold=not is_terminal(sys.stdout)))
