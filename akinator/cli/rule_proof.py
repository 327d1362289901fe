"""The command `rule test`."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, warn
from akinator.cli.parsing import Json, id_argument
from akinator.cli.session import ledger
from akinator.cli.styles import Printable, Style, Styled, paint
from akinator.model import limits
from akinator.model.results import clipped, counted
from akinator.rules.proving import SHORT_COMMIT, FailureProof, RuleProof
from akinator.rules.violations import quoted
from akinator.rules.waived_cases import WaivedCase

_LABEL_WIDTH = len("not proven  ")
_MOST_COMMITS = 10
_MOST_LINES = 50
_QUOTED_CHARACTERS = 80
_FREED_WORDS = {True: "freed", False: "still forbidden", None: "line is gone"}


def test(
    ctx: typer.Context,
    rule: Annotated[str, id_argument("The rule, which may be a draft.", "rule", metavar="RULE")],
    last: Annotated[
        int, typer.Option(metavar="N", help="How many commits to look at.")
    ] = limits.TESTED_COMMITS,
    as_json: Json = False,
) -> None:
    """Try a rule's patterns on its failure's fix, on past commits and on today's files.

    `proven` means that the rule fires just before the commit that fixed its failure, and not after
    it. `blocked` lists the recent commits that it would have stopped, leaving out merges.
    `existing` lists today's violations that are not waived, and `unproven` the patterns that
    matched nowhere.

    These are also the names in JSON. For a successor, `stops_first_failure` and `waived` say
    whether it still stops the first failure, and which waived cases it frees. The exit code is 0
    whatever it finds.

    Example: `akinator rule test 07 --last 200`
    """
    proof = ledger(ctx).test_rule(rule, last=last)
    if as_json:
        echo_json(proof)
    else:
        echo(paint(proof.rule, "cyan") + f"  {proof.title}", *_page(proof))
    for text in proof.notes:
        warn(text)


def _page(proof: RuleProof) -> Iterator[Printable]:
    yield from map(_failure_line, proof.failures)
    if not proof.failures:
        yield _labelled("not proven", "It names no failure that introduced it.", "yellow")
    if proof.stops_first_failure is True:
        yield _labelled("first", f"It still stops {proof.failures[0].failure}.", "green")
    if proof.stops_first_failure is False:
        yield _labelled("first", f"It does not stop {proof.failures[0].failure}.", "red")
    for pattern in proof.unproven:
        text = f"{quoted(pattern)} has never matched. Check its spelling, language and scope."
        yield _labelled("unproven", text, "yellow")
    yield from _waived(proof.waived)

    yield _labelled("blocked", f"{len(proof.blocked):,} of {counted(proof.commits, 'commit')}")
    commits = [
        f"{each.id[:SHORT_COMMIT]} {each.date} {clipped(each.subject, _QUOTED_CHARACTERS)}"
        for each in proof.blocked
    ]
    yield from _listed(commits, _MOST_COMMITS)

    yield _labelled("existing", counted(len(proof.existing), "violation"))
    lines = [
        f"{each.file}:{each.line}: {clipped(each.text, _QUOTED_CHARACTERS)}"
        for each in proof.existing
    ]
    yield from _listed(lines, _MOST_LINES)


def _failure_line(proof: FailureProof) -> Styled:
    if proof.untested:
        return _labelled("not proven", f"{proof.failure}: {proof.untested}.", "yellow")
    fix = f"{proof.fix[:SHORT_COMMIT]}, the fix of {proof.failure}"
    if proof.proven:
        return _labelled("proven", f"It fires before {fix}, and not after.", "green")
    if not proof.in_scope:
        return _labelled("not proven", f"Its scope has no file that {fix}, changed.", "yellow")
    if not proof.before:
        return _labelled("not proven", f"It fires in no file that {fix}, changed.", "yellow")
    text = f"It fires on {counted(proof.before, 'line')} before {fix}, and on {proof.after} after."
    return _labelled("not proven", text, "yellow")


def _waived(cases: Sequence[WaivedCase]) -> Iterator[Printable]:
    if not cases:
        return
    freed = sum(case.freed is True for case in cases)
    yield _labelled("waived", f"It frees {freed} of {counted(len(cases), 'waived case')}.")
    lines = [
        f"{case.file}:{case.line}: {_FREED_WORDS[case.freed]} "
        f"({clipped(case.why, _QUOTED_CHARACTERS)})"
        for case in cases
    ]
    yield from _listed(lines, _MOST_LINES)


def _labelled(label: str, text: str, style: Style = "bold") -> Styled:
    return paint(label.ljust(_LABEL_WIDTH), style) + text


def _listed(lines: list[str], most: int) -> Iterator[Printable]:
    indent = " " * _LABEL_WIDTH
    for line in lines[:most]:
        yield indent + line.replace("\n", "\\n")
    if len(lines) > most:
        yield paint(f"{indent}… and {len(lines) - most:,} more, which --json lists", "dim")
