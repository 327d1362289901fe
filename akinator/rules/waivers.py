"""Waivers as the log holds them. A waiver holds on to the text of a line, and not to its number."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

import msgspec

from akinator.model import ids
from akinator.model.entries import Entry
from akinator.model.patterns import VIOLATION_CODE, Violation
from akinator.patterns.decoding import plain_text
from akinator.store import worktree
from akinator.store.context import Context

WAIVER = "waiver"
_NO_TEXTS: Mapping[str, str] = {}


class LineMark(msgspec.Struct, frozen=True):
    """What tells a line from the rest of its file, wherever it moves.

    The log holds these, so the way in which they are made must never change. It is the `nth` of
    `copies` lines with the same `text`. `around` is the digest of its two neighbours.
    """

    text: str
    around: str
    nth: int
    copies: int


class Waiver(msgspec.Struct, frozen=True, omit_defaults=True):
    """The `data` of a waiver in the log. `line` is where the line was then.

    One that lets a violation stand also has the ids of the `rules`, and the line as `code`.
    """

    file: str
    line: int
    mark: LineMark
    findings: list[str]
    rules: list[str] = []
    code: str = ""


class StandingWaiver(NamedTuple):
    """A waiver that nobody has withdrawn, and the decision that holds it."""

    decision: Entry
    waiver: Waiver


class WaivedLine(NamedTuple):
    """A line as it is numbered today, and the key of one finding that may stand there."""

    file: str
    line: int
    key: str


def key(code: str, name: str) -> str:
    """Return what a waiver calls a finding, so that it covers no later one on the same line."""
    return f"{code} {name}"


def standing(ctx: Context) -> list[StandingWaiver]:
    """Return the waivers that nobody has withdrawn."""
    waivers = []
    for ruling in ctx.log.rulings(WAIVER):
        try:
            waivers.append(StandingWaiver(ruling, msgspec.convert(ruling.data, Waiver)))
        except msgspec.ValidationError:
            # Anyone may have written the line, in any shape.
            continue
    return waivers


def by_rule(ctx: Context) -> dict[str, list[StandingWaiver]]:
    """Return the waived violations of each rule that has any."""
    cases: dict[str, dict[tuple[str, LineMark], StandingWaiver]] = {}
    for each in sorted(standing(ctx), key=attrgetter("waiver.file", "waiver.line")):
        for rule_id in each.waiver.rules:
            # Two clones may have waived the same line.
            cases.setdefault(rule_id, {}).setdefault((each.waiver.file, each.waiver.mark), each)
    return {rule_id: list(found.values()) for rule_id, found in cases.items()}


def of_rule(ctx: Context, rule_id: str) -> list[StandingWaiver]:
    """Return the waived violations of one rule."""
    return by_rule(ctx).get(rule_id, [])


def waived_lines(
    ctx: Context, files: Iterable[str], texts: Mapping[str, str] = _NO_TEXTS
) -> dict[WaivedLine, str]:
    """Return what is waived in these files today, with the id of the decision for each.

    :param texts: The text to take for a file, in place of what the work tree holds.
    """
    waivers = standing(ctx)
    # A file that is gone may have been renamed, so its lines are looked for in every file.
    gone = {each.waiver.file for each in waivers if not worktree.exists(ctx, each.waiver.file)}
    found: dict[WaivedLine, str] = {}
    for file in files:
        here = [each for each in waivers if each.waiver.file == file or each.waiver.file in gone]
        if not here:
            continue
        marks = _marks_in(file, texts[file]) if file in texts else line_marks(ctx, file)
        for decision, waiver in here:
            if line := _covered_line(waiver, file, marks):
                for finding_key in waiver.findings:
                    found.setdefault(WaivedLine(file, line, finding_key), decision.id)
    return found


def _covered_line(waiver: Waiver, file: str, marks: dict[int, LineMark]) -> int | None:
    """Return the line that a waiver covers in its own file, or in one that may have replaced it."""
    line = line_now(waiver.mark, marks)
    if line is None or file == waiver.file or not waiver.rules:
        return line
    # Forbidden code such as `sleep(1)` is alike everywhere. Only its neighbours show that this is
    # the line that was waived, and not a new one.
    if marks[line].around == waiver.mark.around:
        return line
    return None


def not_waived(
    ctx: Context, violations: list[Violation], texts: Mapping[str, str] = _NO_TEXTS
) -> Iterator[Violation]:
    """Yield the violations that no waiver covers.

    :param texts: The text to take for a file, such as one that is about to be written.
    """
    if not violations:
        return
    covered = waived_lines(ctx, {violation.file for violation in violations}, texts)
    for each in violations:
        if WaivedLine(each.file, each.line, key(VIOLATION_CODE, each.pattern.value)) not in covered:
            yield each


def line_marks(ctx: Context, file: str) -> dict[int, LineMark]:
    """Return the mark of each line that is not blank, by its number. Indentation is left out."""
    return _marks_in(file, plain_text(worktree.read(ctx, file)))


def _marks_in(file: str, content: str) -> dict[int, LineMark]:
    from akinator.patterns import notebooks

    lines = dict(enumerate(content.split("\n"), 1))
    if notebooks.is_notebook(file):
        # The JSON of a cell's last line changes when another line is appended.
        lines |= notebooks.typed_lines(file, content)
    texts = {number: line.strip() for number, line in lines.items() if line.strip()}
    copies = Counter(texts.values())
    seen: Counter[str] = Counter()
    in_order = ["", *texts.values(), ""]
    marks = {}
    for position, (number, text) in enumerate(texts.items(), 1):
        seen[text] += 1
        marks[number] = LineMark(
            text=ids.digest(text),
            around=ids.digest(in_order[position - 1], in_order[position + 1]),
            nth=seen[text],
            copies=copies[text],
        )
    return marks


def line_now(then: LineMark, marks: dict[int, LineMark]) -> int | None:
    """Return the number that a line has now, or None if it changed or a copy hides it."""
    alike = {number: mark for number, mark in marks.items() if mark.text == then.text}
    in_same_place = [number for number, mark in alike.items() if mark.around == then.around]
    if len(in_same_place) == 1:
        return in_same_place[0]
    for number, mark in alike.items():
        if mark.copies == then.copies and mark.nth == then.nth:
            return number
    return None
