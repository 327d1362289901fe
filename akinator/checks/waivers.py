"""Which findings stand waived."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from akinator.model.findings import Finding
from akinator.rules import waivers
from akinator.store.context import Context


class WaivedFinding(NamedTuple):
    """A finding, and the id of the decision that lets it stand."""

    finding: Finding
    decision: str


def finding_key(finding: Finding) -> str:
    """Return what a waiver calls a finding."""
    return waivers.key(finding.code, finding.name)


def unwaived(ctx: Context, findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings that no waiver covers."""
    findings = list(findings)
    covered = {each.finding for each in waived(ctx, findings)}
    return [finding for finding in findings if finding not in covered]


def waived(ctx: Context, findings: Iterable[Finding]) -> Iterator[WaivedFinding]:
    """Yield the findings that a waiver covers. Only one that has a `name` can be waived."""
    named = [finding for finding in findings if finding.name]
    if not named:
        return
    covered = waivers.waived_lines(ctx, {finding.file for finding in named})
    for finding in named:
        place = waivers.WaivedLine(finding.file, finding.line, finding_key(finding))
        if place in covered:
            yield WaivedFinding(finding, covered[place])
