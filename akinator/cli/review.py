"""check and review."""

import sys
from typing import Annotated

import typer

from akinator.cli import findings
from akinator.cli.output import echo, echo_json, echo_markdown, note
from akinator.cli.parsing import Json
from akinator.cli.session import ledger
from akinator.formats.new_text import choice
from akinator.model.errors import Refusal

_FORMATS = ("text", "json", "github", "sarif")


def check(
    ctx: typer.Context,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="REF",
            help="Report only what is new since the merge base with REF, and what was lost.",
        ),
    ] = None,
    layout: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="text, json, github or sarif.")
    ] = "text",
    as_json: Json = False,
) -> None:
    """Find broken records and links, dead enforcement, empty scopes and secrets. Warnings alone exit 0.

    Example: `akinator check --since origin/main --format github`
    """
    layout = choice(layout, _FORMATS, "format")
    if as_json and layout not in ("text", "json"):
        raise Refusal(f"--json and --format {layout} ask for different output", "Keep one.")
    found = ledger(ctx).check(since=since)
    if as_json or layout == "json":
        echo_json(found)
    elif layout == "sarif":
        echo_json(findings.as_sarif(found, ledger(ctx).root_in_repository()))
    elif layout == "github":  # not through `echo`, which disarms workflow commands
        root = ledger(ctx).root_in_repository()
        sys.stdout.writelines(findings.as_annotation(it, root) + "\n" for it in found)
        note(findings.summary(found, since))
    else:
        if found:
            echo(*map(findings.as_text, found))
        note(findings.summary(found, since))
    if any(it.severity == "error" for it in found):
        raise typer.Exit(1)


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
    """Print, as Markdown for a pull request, what this branch does to the ledger and which rules govern it.

    Example: `akinator review origin/main`
    """
    from akinator.cli.review_page import page

    found = ledger(ctx).review(base)
    if as_json:
        echo_json(found)
    else:
        echo_markdown(page(found))
