"""The command `check`."""

import sys
from typing import Annotated

import typer

from akinator.cli import findings
from akinator.cli.exits import ExitCode
from akinator.cli.output import echo, echo_json, note
from akinator.cli.parsing import Json
from akinator.cli.pre_commit import commit_to_compare
from akinator.cli.session import ledger, none_found, tell_what_was_read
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
    output_format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="text, json, github or sarif.")
    ] = "text",
    as_json: Json = False,
) -> None:
    """Find broken records and links, dead enforcement, empty scopes and secrets.

    Warnings alone exit 0.

    Example: `akinator check --since origin/main --format github`
    """
    output_format = choice(output_format, _FORMATS, "format")
    if as_json and output_format not in ("text", "json"):
        raise Refusal(f"--json and --format {output_format} ask for different output", "Keep one.")
    since = commit_to_compare(since)
    found = ledger(ctx).check(since=since)
    if as_json or output_format == "json":
        echo_json(found)
    elif output_format == "sarif":
        echo_json(findings.as_sarif(found, ledger(ctx).root_in_repository()))
    elif not found:
        note(none_found(ctx, findings.summary(found, since)))
    elif output_format == "github":
        root = ledger(ctx).root_in_repository()
        # `echo` would disarm these lines, as it does any that reads as a workflow command.
        sys.stdout.writelines(findings.as_annotation(finding, root) + "\n" for finding in found)
        note(findings.summary(found, since))
    else:
        echo(*map(findings.as_text, found))
        note(findings.summary(found, since))
    if not as_json and output_format in ("text", "github"):
        tell_what_was_read(ctx)
    if any(finding.severity == "error" for finding in found):
        raise typer.Exit(ExitCode.FINDINGS)
