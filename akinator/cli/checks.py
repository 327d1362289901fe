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
from akinator.model.findings import Finding
from akinator.model.results import counted

_FORMATS = ("text", "json", "github", "sarif")
_SHALLOW = (
    "This clone is shallow, so what was removed or reverted before its first commit "
    "was not judged. For the whole history: git fetch --unshallow"
)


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
    possible: Annotated[
        bool, typer.Option("--possible", help="List the stale statements that are doubtful too.")
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Print a patch for `git apply` that mends what it can.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Find forbidden code, stale statements, broken records, dead enforcement and secrets.

    Warnings alone exit 0. Paths start at the ledger's root in text and JSON. In GitHub's
    annotations, SARIF 2.1.0 and a patch, they start at the top of the repository.

    Example: `akinator check --since origin/main --format github`
    """
    output_format = _chosen_format(output_format, as_json=as_json, diff=diff)
    since = commit_to_compare(since)
    everything = ledger(ctx).check(since=since, possible=True)
    found = [finding for finding in everything if possible or not finding.possible]
    doubts = findings.doubts(everything, are_listed=possible)
    if diff or output_format in ("json", "sarif"):
        _print_document(ctx, found, output_format)
        note(*doubts)
    else:
        _print_lines(ctx, found, output_format)
        summary = findings.summary(found, since)
        note(summary if found else none_found(ctx, summary))
        note(*doubts)
        if any(finding.edit for finding in found):
            note("For a patch: akinator check --diff")
        if any(finding.mandate for finding in found):
            note('To let one violation stand: akinator waive FILE:LINE --why "<reason>"')
        tell_what_was_read(ctx, with_skills=True)
    if ledger(ctx).is_shallow_clone():
        note(_SHALLOW)
    if any(finding.severity == "error" for finding in found):
        raise typer.Exit(ExitCode.FINDINGS)


def _chosen_format(typed: str, *, as_json: bool, diff: bool) -> str:
    output_format = choice(typed, _FORMATS, "format")
    if as_json and output_format not in ("text", "json"):
        raise Refusal(f"--json and --format {output_format} ask for different output", "Keep one.")
    if as_json:
        output_format = "json"
    if diff and output_format != "text":
        raise Refusal(f"--diff prints a patch, which is not {output_format}", "Ask for one.")
    return output_format


def _print_document(ctx: typer.Context, found: list[Finding], output_format: str) -> None:
    """Print the findings for a program to read: as JSON, as SARIF, or else as a patch."""
    if output_format == "json":
        echo_json(found)
    elif output_format == "sarif":
        echo_json(findings.as_sarif(found, ledger(ctx).root_in_repository()))
    else:
        _print_patch(ctx, found)


def _print_lines(ctx: typer.Context, found: list[Finding], output_format: str) -> None:
    if not found:
        return
    if output_format == "github":
        root = ledger(ctx).root_in_repository()
        # `echo` would disarm these lines, as it does any that reads as a workflow command.
        sys.stdout.writelines(findings.as_annotation(finding, root) + "\n" for finding in found)
    else:
        echo(*map(findings.as_text, found))


def _print_patch(ctx: typer.Context, found: list[Finding]) -> None:
    patch = ledger(ctx).patch(found)
    if patch and sys.stdout.isatty():
        echo(*patch.decode(errors="replace").splitlines(), wraps=False)
    else:
        # Git needs every byte as it is, and `echo` would make a carriage return visible.
        sys.stdout.buffer.write(patch)
    mended = sum(bool(finding.edit) for finding in found)
    note(f"The patch mends {mended} of {counted(len(found), 'finding')}.")
