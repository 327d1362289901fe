"""A rule that says it is superseded, when nothing supersedes it."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding

NO_SUCCESSOR = Code(
    name="no-successor",
    severity="warning",
    summary="A rule is marked superseded, and nothing supersedes it",
    help="A rule says `status: superseded`, and nothing supersedes it. Name its successor, or "
    "mark it retired.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each superseded rule that has no successor."""
    # The successor may be among the files that the checkout leaves out.
    if inspection.is_partial("rules"):
        return
    for rule in inspection.rules:
        named = rule.refs("superseded_by") or rule.refs("partly_superseded_by")
        if rule.status == "superseded" and not rule.successors and not named:
            yield NO_SUCCESSOR.finding(
                rule.file,
                1,
                "It is marked superseded, and nothing supersedes it. "
                "Name its successor, or mark it retired.",
            )


CHECK = Check(find, [NO_SUCCESSOR])
