"""Waive a finding: decide that one line may stay as it is."""

import re

import msgspec

from akinator.checks import waivers
from akinator.formats.new_text import free_text
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.model.results import Recorded, command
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

    standing = waivers.unwaived(ctx, findings)
    if not standing:
        earlier = next(waivers.waived(ctx, findings))
        return Recorded(earlier.decision, [f"{file}:{line} is already waived."])

    keys = sorted({waivers.finding_key(finding) for finding in standing})
    waiver = waivers.Waiver(file, line, waivers.line_marks(ctx, file)[line], keys)
    about = ", ".join(dict.fromkeys(f"{each.code} `{each.name}`" for each in standing))
    text = f"Waived {about} at {file}:{line}"
    # It cites no record, since the citation would dangle once a rule's file is renamed.
    ruling = ctx.ruling(waivers.WAIVER, text, [], why=why, data=msgspec.to_builtins(waiver))
    ctx.write.append(ruling)
    notes = [
        f"{text}, until that line changes.",
        f"To withdraw: {command('correct', ruling.id, '--why', '<reason>')}",
    ]
    return Recorded(ruling.id, notes)


def _findings_at(ctx: Context, typed: str, line: int) -> list[Finding]:
    """Return the findings on a line that can be waived, or raise Refusal if there are none."""
    waivable = stale_statements(ctx)
    # `check` prints paths from the root, and those are pasted in any folder.
    for file in (ctx.location.relative(typed), typed):
        if found := [each for each in waivable if each.file == file and each.line == line]:
            return found
    raise Refusal(
        f"there is no finding to waive at {typed}:{line}",
        "Only a stale statement can be waived. Run the checks to see where each one is.",
        terminal_remedy="Only a stale statement can be waived. `akinator check` lists them.",
    )
