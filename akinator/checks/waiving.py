"""Waive a finding: decide that one line may stay as it is."""

import re

import msgspec

from akinator.checks.builtin import violation
from akinator.checks.builtin.returned_change import findings as returned_change
from akinator.checks.waivers import finding_key, unwaived, waived
from akinator.formats.new_text import free_text
from akinator.formats.secrets import redact
from akinator.model import ids
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.model.results import Recorded, command, counted
from akinator.rules import awaiting, waivers
from akinator.stale.current import stale_statements
from akinator.store.context import Context

_PLACE = re.compile(r"(?P<file>.+):(?P<line>[0-9]{1,9})")


def waive(ctx: Context, place: str, *, why: str) -> Recorded:
    """Record that the findings on a line stand, until that line changes.

    :param place: `FILE:LINE`.
    """
    ctx.require_supervisor("waive a finding")
    why = free_text(why, "the reason")
    named = _PLACE.fullmatch(place.strip())
    if named is None:
        raise Refusal(f"{place!r} names no line", "Give a file and a line, such as AGENTS.md:12.")
    line = int(named["line"])
    findings = _findings_at(ctx, named["file"], line)
    file = findings[0].file

    standing = unwaived(ctx, findings)
    if not standing:
        earlier = next(waived(ctx, findings))
        return Recorded(earlier.decision, [f"{file}:{line} is already waived."])

    waiver = _waiver_of(ctx, standing)
    about = ", ".join(dict.fromkeys(f"{each.code} `{each.name}`" for each in standing))
    text = f"Waived {about} at {file}:{line}"
    # It cites no record, since the citation would dangle once a rule's file is renamed.
    ruling = ctx.ruling(waivers.WAIVER, text, [], why=why, data=msgspec.to_builtins(waiver))
    ctx.write.append(ruling)
    notes = [
        f"{text}, until that line changes.",
        f"To withdraw: {command('correct', ruling.id, '--why', '<reason>')}",
    ]
    return Recorded(ruling.id, [*notes, *_notes_on_rules(ctx, waiver.rules)])


def _waiver_of(ctx: Context, findings: list[Finding]) -> waivers.Waiver:
    """Return what the log keeps about findings that are all on one line."""
    file = findings[0].file
    line = findings[0].line
    mark = waivers.line_marks(ctx, file).get(line)
    if mark is None:
        raise Refusal(
            "a waiver holds on to the text of a line, and this line has only white space",
            "Empty the line, or list the file under the rule's `except`.",
            file=file,
            line=line,
        )
    keys = sorted({finding_key(finding) for finding in findings})
    waiver = waivers.Waiver(file, line, mark, keys)
    rule_ids = sorted({finding.rule for finding in findings if finding.rule})
    if not rule_ids:
        return waiver
    code = redact(violation.on_line(ctx, file, line)[0].text)
    return msgspec.structs.replace(waiver, rules=rule_ids, code=code)


def _notes_on_rules(ctx: Context, rule_ids: list[str]) -> list[str]:
    """Return a note for each of these rules that is waived often enough to be reconsidered."""
    if not rule_ids:
        return []
    unaccepted = awaiting.unaccepted_waivers(ctx)
    return [
        f"{rule_id} has {counted(len(unaccepted[rule_id]), 'waiver')}, and awaits evolution: "
        + command("evolve", ids.short(rule_id))
        for rule_id in rule_ids
        if rule_id in unaccepted
    ]


def _findings_at(ctx: Context, typed: str, line: int) -> list[Finding]:
    """Return the findings on a line that can be waived, or raise Refusal if there are none."""
    stale = stale_statements(ctx)
    # `check` prints paths from the root, and those are pasted in any folder.
    for file in (ctx.location.relative(typed), typed):
        found = [each for each in stale if each.file == file and each.line == line]
        found += violation.as_findings(ctx, ctx.docs.rules(), violation.on_line(ctx, file, line))
        found += returned_change.at_line(ctx, file, line)
        if found:
            return found
    raise Refusal(
        f"there is no finding to waive at {typed}:{line}",
        "Run the checks to see the line of each one that can be.",
        terminal_remedy="`akinator check --since REF` gives the line of each one that can be.",
    )
