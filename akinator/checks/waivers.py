"""Which findings stand waived. A waiver holds on to the text of a line, and not to its number."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from akinator.model import ids
from akinator.model.findings import Finding
from akinator.store import worktree
from akinator.store.context import Context

WAIVER = "waiver"


class LineMark(msgspec.Struct, frozen=True):
    """What tells a line from the rest of its file, wherever it moves.

    The log holds these, so the way in which they are made must never change. It is the `nth` of
    `copies` lines with the same `text`. `around` is the digest of its two neighbours.
    """

    text: str
    around: str
    nth: int
    copies: int


class Waiver(msgspec.Struct, frozen=True):
    """The `data` of a waiver in the log. `line` is where the line was then."""

    file: str
    line: int
    mark: LineMark
    findings: list[str]


class WaivedFinding(NamedTuple):
    """A finding, and the id of the decision that lets it stand."""

    finding: Finding
    decision: str


def finding_key(finding: Finding) -> str:
    """Return what a waiver calls a finding, so that it covers no later one on the same line."""
    return f"{finding.code} {finding.name}"


def unwaived(ctx: Context, findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings that no waiver covers."""
    findings = list(findings)
    covered = {each.finding for each in waived(ctx, findings)}
    return [finding for finding in findings if finding not in covered]


def waived(ctx: Context, findings: Iterable[Finding]) -> Iterator[WaivedFinding]:
    """Yield the findings that a waiver covers. Only one that has a `name` can be waived."""
    by_file = defaultdict(list)
    for finding in findings:
        if finding.name:
            by_file[finding.file].append(finding)
    if not by_file:
        return
    waivers = _standing(ctx)
    # A file that is gone may have been renamed, so its lines are looked for in every file.
    gone = {waiver.file for waiver in waivers.values() if not worktree.exists(ctx, waiver.file)}
    for file, in_file in by_file.items():
        files = gone | {file}
        here = {decision: waiver for decision, waiver in waivers.items() if waiver.file in files}
        if not here:
            continue
        marks = line_marks(ctx, file)
        for decision, waiver in here.items():
            line = _line_now(waiver.mark, marks)
            for finding in in_file:
                if finding.line == line and finding_key(finding) in waiver.findings:
                    yield WaivedFinding(finding, decision)


def line_marks(ctx: Context, file: str) -> dict[int, LineMark]:
    """Return the mark of each line that is not blank, by its number. Indentation is left out."""
    lines = worktree.read(ctx, file).decode("utf-8-sig", errors="replace").split("\n")
    texts = {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}
    copies = defaultdict(list)
    for number, text in texts.items():
        copies[text].append(number)
    in_order = ["", *texts.values(), ""]
    marks = {}
    for position, (number, text) in enumerate(texts.items(), 1):
        marks[number] = LineMark(
            text=ids.digest(text),
            around=ids.digest(in_order[position - 1], in_order[position + 1]),
            nth=copies[text].index(number) + 1,
            copies=len(copies[text]),
        )
    return marks


def _line_now(then: LineMark, marks: dict[int, LineMark]) -> int | None:
    """Return the number that a line has now, or None if it changed or a copy hides it."""
    alike = {number: mark for number, mark in marks.items() if mark.text == then.text}
    in_same_place = [number for number, mark in alike.items() if mark.around == then.around]
    if len(in_same_place) == 1:
        return in_same_place[0]
    for number, mark in alike.items():
        if mark.copies == then.copies and mark.nth == then.nth:
            return number
    return None


def _standing(ctx: Context) -> dict[str, Waiver]:
    """Return the waivers that nobody has withdrawn, by their ids."""
    waivers = {}
    for ruling in ctx.log.rulings(WAIVER):
        try:
            waivers[ruling.id] = msgspec.convert(ruling.data, Waiver)
        except msgspec.ValidationError:
            # Anyone may have written the line, in any shape.
            continue
    return waivers
