"""A pattern of the right form that its engine cannot search for, such as a broken regex."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.formats.forbid import lines_of
from akinator.model.documents import Rule
from akinator.model.findings import Finding
from akinator.model.patterns import Forbidden
from akinator.patterns.coverage import PatternRules
from akinator.patterns.matchers import flaw_of
from akinator.rules.status import AWAITING_ACCEPTANCE

# The parser reports this code too, for an item of the wrong form.
BAD_PATTERN = Code(
    name="bad-pattern",
    severity="error",
    summary="A forbidden pattern cannot be used",
    help="An item of `forbid` has the wrong form, is no regex or code that can be read, or is "
    "over a limit. Nothing is checked against it until it is mended.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each such pattern of a rule that is in force, or is yet to be."""
    for rule in inspection.rules:
        if rule.in_force or rule.status in AWAITING_ACCEPTANCE:
            yield from _in_rule(inspection, rule)


def _in_rule(inspection: Inspection, rule: Rule) -> Iterator[Finding]:
    for pattern, line in lines_of(rule).items():
        flaw = flaw_of(pattern)
        if flaw is None:
            continue
        if not _is_old(inspection, pattern):
            yield inspection.from_reader(BAD_PATTERN.finding(rule.file, line, str(flaw)))
        elif _meets_change(inspection, rule):
            # The change is not to blame, but silence would say that it was checked.
            yield inspection.from_reader(BAD_PATTERN.finding(rule.file, line, str(flaw), "warning"))


def _is_old(inspection: Inspection, pattern: Forbidden) -> bool:
    if inspection.changes is None:
        return False
    return any(pattern in rule.forbid for rule in inspection.changes.past.docs.rules())


def _meets_change(inspection: Inspection, rule: Rule) -> bool:
    if inspection.changes is None or not rule.in_force:
        return False
    return any(map(PatternRules(inspection.ctx.config, [rule]).over, inspection.changes.files))


CHECK = Check(find, [BAD_PATTERN], knows_what_is_new=True)
