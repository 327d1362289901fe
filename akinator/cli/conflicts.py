"""conflicts and conflicts dismiss."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, echo_recorded, note, paint
from akinator.cli.parsing import Json, Why, id_argument
from akinator.cli.session import ledger
from akinator.conflicts.report import POSSIBLE_LISTED, Conflict, Report, grouped
from akinator.conflicts.sides import Side
from akinator.model.results import clipped, counted

_QUOTES_SHOWN = 6
_GROUPS_SHOWN = 100
_NO_RULES = (
    "There are no rules to compare. akinator reads rules/, AGENTS.md, CLAUDE.md, and the rule files of",
    "Claude Code, Cursor and Copilot. Start one with `akinator rule add TITLE --mandate TEXT`.",
)


def conflicts(
    ctx: typer.Context,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="REF", help="Only what is new since the merge base with this git ref."
        ),
    ] = None,
    possible: Annotated[
        bool, typer.Option("--possible", help="Also list the weaker matches, strongest first.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help=f"List this many weaker matches, not {POSSIBLE_LISTED}."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find rules that contradict each other on the same files. Exits with 1 if there are any.

    Example: `akinator conflicts --since origin/main`
    """
    report = ledger(ctx).conflicts(
        since=since, possible=limit or (POSSIBLE_LISTED if possible else 0)
    )
    if as_json:
        echo_json(report.conflicts + report.possible)
        note(*_weaker(report))
    else:
        echo(*_report(report, since))
    for finding in report.findings[:_QUOTES_SHOWN]:
        note(f"{paint('not compared:', 'yellow')} {finding.file}:{finding.line}: {finding.message}")
    if len(report.findings) > _QUOTES_SHOWN:
        note(f"… and {len(report.findings) - _QUOTES_SHOWN:,} more, which `akinator check` lists.")
    if report.conflicts:
        raise typer.Exit(1)


def dismiss(
    ctx: typer.Context,
    one: Annotated[str, id_argument("One of the two rules.", "rule", metavar="A")],
    other: Annotated[str, id_argument("The other.", "rule", metavar="B")],
    why: Why,
    adr: Annotated[
        str, typer.Option(metavar="FILE", help="The decision record that explains it.")
    ] = "",
    match: Annotated[str, typer.Option(metavar="KEY", help="Only this one of their matches.")] = "",
) -> None:
    """Record that two rules can live together. It lapses when either mandate or scope changes.

    Example: `akinator conflicts dismiss 07 09 --why "The backfill runs while writes are stopped"`
    """
    echo_recorded(ledger(ctx).dismiss(one, other, why=why, adr=adr, match=match))


def _report(report: Report, since: str | None) -> Iterator[str]:
    if not report.rules:
        yield from _NO_RULES
        return
    groups = report.groups
    between = Counter(it.rules for it in report.conflicts + report.possible)
    for group in groups[:_GROUPS_SHOWN]:
        yield from _group(
            group, paint(f"Conflict {group[0].group}", "red"), alone=between[group[0].rules] == 1
        )
    if len(groups) > _GROUPS_SHOWN:
        yield f"… and {len(groups) - _GROUPS_SHOWN:,} more, which --json lists.\n"
    for group in grouped(report.possible):
        yield from _group(group, paint(f"Possible {group[0].group}", "yellow"), alone=False)

    found = counted(len(groups), "conflict") if groups else "No conflicts"
    pairs = (
        f" ({len(report.conflicts):,} pairs of mandates)"
        if len(report.conflicts) > len(groups)
        else ""
    )
    read = f"{counted(report.rules, 'rule')} with {counted(report.mandates, 'mandate')}"
    dismissed = f"; {report.dismissed:,} dismissed" if report.dismissed else ""
    new = f" new since {since}" if since else ""
    yield f"{paint(found, 'red' if groups else 'green')}{new}{pairs} in {read}{dismissed}."
    yield from _weaker(report)


def _weaker(report: Report) -> list[str]:
    total, listed = (
        counted(report.possible_count, "weaker match", "weaker matches"),
        len(report.possible),
    )
    if not report.possible_count:
        return []
    if not listed:
        return [f"{total}: see `akinator conflicts --possible`."]
    return [
        f"{total}."
        if listed == report.possible_count
        else f"{total}, of which {listed} are listed: see --limit."
    ]


def _group(group: list[Conflict], title: str, *, alone: bool) -> Iterator[str]:
    from akinator.conflicts.options import options

    first = group[0]
    yield f"{title}: {paint(clipped(first.reason, 300), 'bold')}"
    for quote in first.mandates:
        yield from _quote(quote)
    yield f"  {paint('Both govern', 'dim')} {first.example_path}"
    if repeats := list(
        dict.fromkeys(
            it for conflict in group for it in conflict.mandates if it not in first.mandates
        )
    ):
        yield paint("  The same disagreement also involves:", "dim")
        for quote in repeats[:_QUOTES_SHOWN]:
            yield from _quote(quote)
        if len(repeats) > _QUOTES_SHOWN:
            yield f"  … and {len(repeats) - _QUOTES_SHOWN:,} more, which --json lists."
    offered = options(first, alone=alone)
    if first.mandates[0].file == first.mandates[1].file and first.tier == "conflict":
        yield f"  {paint('To resolve it:'.ljust(18), 'dim')} edit one of the two lines"
    for name, line in offered if first.tier == "conflict" else offered[-1:]:
        yield f"  {paint(f'To {name}:'.ljust(18), 'dim')} {line}"
    yield ""


def _quote(quote: Side) -> Iterator[str]:
    """The heading is shown too, since it can turn a sentence into its opposite."""
    heading = (
        ""
        if quote.heading.lower() in ("", "mandatory rules")
        else f"  under “{clipped(quote.heading, 60)}”"
    )
    yield f"  {paint(f'{quote.file}:{quote.line}', 'cyan')}{paint(heading, 'dim')}"
    yield f"    {clipped(quote.text, 600)}"
