"""The commands `conflicts`, `conflicts dismiss` and `conflicts confirm`."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import typer

from akinator.cli.exits import ExitCode
from akinator.cli.output import echo, echo_json, echo_recorded, note
from akinator.cli.parsing import Adr, Json, Why, id_argument
from akinator.cli.pre_commit import commit_to_compare
from akinator.cli.session import ledger, none_found, tell_what_was_read
from akinator.cli.styles import Printable, Styled, joined, paint
from akinator.conflicts.report import POSSIBLE_LISTED, Conflict, Report, grouped
from akinator.conflicts.sides import Side
from akinator.formats.markdown.lead_ins import lead_in
from akinator.model.results import clipped, counted

_GROUPS_SHOWN = 100
_REPEATS_SHOWN = 6
_FINDINGS_SHOWN = 6
_LONGEST_REASON = 300
_LONGEST_HEADING = 60
_LONGEST_MANDATE = 600
_OPTION_WIDTH = len("To narrow a scope:")
_NO_RULES = (
    "There are no rules to compare. akinator reads rules/, AGENTS.md, CLAUDE.md, ADRs,",
    "and coding agents' rule files. Start one with `akinator rule add TITLE --mandate TEXT`.",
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
    """Find rules that contradict each other on the same files, or `dismiss` a pair.

    Exits with 1 if there are any. Where many mandates clash, each is listed against a few others,
    and the next comes up once one is settled.

    Example: `akinator conflicts --since origin/main`
    """
    if possible and limit is None:
        limit = POSSIBLE_LISTED
    since = commit_to_compare(since)
    report = ledger(ctx).conflicts(since=since, possible=limit or 0)
    if as_json:
        echo_json(report.conflicts + report.possible)
        note(*_weaker_matches(report))
    elif report.conflicts or report.possible:
        echo(*_report(report, since))
    else:
        echo(none_found(ctx, joined("\n", _report(report, since))))
    note(*_not_compared(report))
    if not as_json:
        tell_what_was_read(ctx)
    if report.conflicts:
        raise typer.Exit(ExitCode.FINDINGS)


def dismiss(
    ctx: typer.Context,
    one: Annotated[str, id_argument("One of the two rules.", "rule", metavar="A")],
    other: Annotated[str, id_argument("The other.", "rule", metavar="B")],
    why: Why,
    adr: Adr = "",
    match: Annotated[str, typer.Option(metavar="KEY", help="Only this one of their matches.")] = "",
) -> None:
    """Record that two rules can live together. It lapses when either mandate or scope changes.

    Example: `akinator conflicts dismiss 07 09 --why "The backfill runs while writes are stopped"`
    """
    echo_recorded(ledger(ctx).dismiss(one, other, why=why, adr=adr, match=match))


def confirm(
    ctx: typer.Context,
    one: Annotated[str, id_argument("One of the two rules.", "rule", metavar="A")],
    other: Annotated[str, id_argument("The other.", "rule", metavar="B")],
    why: Why,
    match: Annotated[
        str, typer.Option(metavar="KEY", help="Which one, if they have several.")
    ] = "",
) -> None:
    """Make a weaker match a conflict. It lapses when either mandate or scope changes.

    Example: `akinator conflicts confirm 07 09 --why "Both are about the same queue"`
    """
    echo_recorded(ledger(ctx).confirm_conflict(one, other, why=why, match=match))


def _report(report: Report, since: str | None) -> Iterator[Printable]:
    """Yield the lines of the whole report."""
    if not report.rules:
        yield from _NO_RULES
        return
    groups = report.groups
    matches_between = Counter(match.rules for match in report.conflicts + report.possible)
    for group in groups[:_GROUPS_SHOWN]:
        first = group[0]
        yield from _group(group, paint(f"Conflict {first.group}", "red"))
        yield from _options(first, alone=matches_between[first.rules] == 1)
        yield ""
    if len(groups) > _GROUPS_SHOWN:
        yield f"… and {len(groups) - _GROUPS_SHOWN:,} more, which --json lists.\n"
    for group in grouped(report.possible):
        first = group[0]
        yield from _group(group, paint(f"Possible {first.group}", "yellow"))
        yield from _options(first, alone=False)
        yield ""
    yield _summary(report, len(groups), since)
    yield from _weaker_matches(report)


def _summary(report: Report, groups: int, since: str | None) -> Styled:
    """Return a line such as "1 conflict in 9 rules with 31 mandates."."""
    line = paint("No conflicts", "green")
    if groups:
        line = paint(counted(groups, "conflict"), "red")
    if since:
        line += f" new since {since}"
    if len(report.conflicts) > groups:
        line += f" ({len(report.conflicts):,} pairs of mandates)"
    line += f" in {counted(report.rules, 'rule')} with {counted(report.mandates, 'mandate')}"
    if report.dismissed:
        line += f"; {report.dismissed:,} dismissed"
    return line + "."


def _weaker_matches(report: Report) -> Iterator[Printable]:
    """Yield the line that counts the weaker matches, if there are any."""
    if not report.possible_count:
        return
    total = counted(report.possible_count, "weaker match", "weaker matches")
    listed = len(report.possible)
    if not listed:
        yield f"{total}: see `akinator conflicts --possible`."
    elif listed < report.possible_count:
        verb = "is" if listed == 1 else "are"
        yield f"{total}, of which {listed} {verb} listed: see --limit."
    else:
        yield f"{total}."


def _not_compared(report: Report) -> Iterator[Printable]:
    for finding in report.findings[:_FINDINGS_SHOWN]:
        place = f"{finding.file}:{finding.line}"
        yield paint("not compared:", "yellow") + f" {place}: {finding.message}"
    more = len(report.findings) - _FINDINGS_SHOWN
    if more > 0:
        yield f"… and {more:,} more, which `akinator check` lists."


def _group(group: list[Conflict], title: Styled) -> Iterator[Printable]:
    """Yield the strongest pair of a disagreement, and then the other mandates that it involves."""
    first = group[0]
    yield title + ": " + paint(clipped(first.reason, _LONGEST_REASON), "bold")
    for side in first.mandates:
        yield from _quote(side)
    yield "  " + paint("Both govern", "dim") + f" {_governed(first)}"

    involved = dict.fromkeys(side for conflict in group for side in conflict.mandates)
    repeats = [side for side in involved if side not in first.mandates]
    if repeats:
        yield paint("  The same disagreement also involves:", "dim")
    for side in repeats[:_REPEATS_SHOWN]:
        yield from _quote(side)
    if len(repeats) > _REPEATS_SHOWN:
        yield f"  … and {len(repeats) - _REPEATS_SHOWN:,} more, which --json lists."


def _governed(conflict: Conflict) -> str:
    """Return a path in both scopes, or say that neither rule has a scope."""
    if any(side.scope for side in conflict.mandates):
        return conflict.example_path
    return "the whole repository"


def _quote(side: Side) -> Iterator[Printable]:
    """Yield a mandate with its place. The heading is shown too, since it can turn it round."""
    heading = ""
    if lead_in("", side.heading):
        heading = f"  under “{clipped(side.heading, _LONGEST_HEADING)}”"
    yield "  " + paint(f"{side.file}:{side.line}", "cyan") + paint(heading, "dim")
    yield f"    {clipped(side.text, _LONGEST_MANDATE)}"


def _options(conflict: Conflict, *, alone: bool) -> Iterator[Printable]:
    """Yield the ways to settle a conflict. A weaker match can be confirmed or dismissed."""
    # It imports the glob libraries, which a clean report does without.
    from akinator.conflicts.options import confirmation, dismissal, options

    if conflict.tier == "possible":
        yield _option_line(*confirmation(conflict))
        yield _option_line(*dismissal(conflict, alone=alone))
        return
    if conflict.within_one_file:
        yield _option_line("resolve it", "edit one of the two lines")
    for option in options(conflict, alone=alone):
        yield _option_line(option.name, option.command)


def _option_line(name: str, action: str) -> Styled:
    label = f"To {name}:".ljust(_OPTION_WIDTH)
    return "  " + paint(label, "dim") + f" {action}"
