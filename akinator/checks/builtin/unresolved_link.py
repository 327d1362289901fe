"""A frontmatter field that names no record, or several."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model import ids
from akinator.model.findings import Finding, Severity
from akinator.store.links import ResolvedLink

DANGLING_ID = Code(
    name="dangling-id",
    severity="error",
    summary="An id names no record",
    help="A frontmatter field or a decision names a record that does not exist. Correct the id, "
    "restore the record, or run `akinator correct` on the decision or the missing log record. It "
    "is a warning in other log records, and for evidence that is not an id.",
)
AMBIGUOUS_ID = Code(
    name="ambiguous-id",
    severity="error",
    summary="An id could name several records",
    help="A field's value fits several records. Name one of them by its whole id.",
)

_MEANINGS_NAMED = 5
_ID_PREFIXES = (*ids.PREFIXES.values(), "rule/", "failure/")


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each link that does not lead to exactly one record."""
    to_failures = inspection.ctx.docs.links("rule", "caused", "introduced_by")
    to_failures += inspection.ctx.docs.links("failure", "merged_into")
    for link in (*inspection.successions, *to_failures, *_evidence(inspection)):
        if link.target:
            continue
        severity = inspection.severity_of(link)
        if link.targets:
            yield _ambiguous(link, severity)
        elif not inspection.may_be_left_out(link.ref):
            yield _dangling(link, severity)


def _evidence(inspection: Inspection) -> Iterator[ResolvedLink]:
    """Yield the links that may lead into the log, each with only the targets that exist."""
    docs = inspection.ctx.docs
    links = [*docs.links("knowledge", "evidence"), *docs.links("failure", "problem")]
    existing = inspection.existing({target for link in links for target in link.targets})
    for link in links:
        yield link._replace(targets=[target for target in link.targets if target in existing])


def _ambiguous(link: ResolvedLink, severity: Severity) -> Finding:
    meanings = ", ".join(dict.fromkeys(link.targets[:_MEANINGS_NAMED]))
    message = (
        f"`{link.field}` names {link.ref}, which fits {len(link.targets)} records ({meanings}). "
        "Name one by an id of its own."
    )
    return AMBIGUOUS_ID.finding(link.file, link.line, message, severity)


def _dangling(link: ResolvedLink, severity: Severity) -> Finding:
    if link.field == "evidence" and not link.ref.startswith(_ID_PREFIXES):
        # It is an address or a note, written by hand.
        severity = "warning"
    message = (
        f"`{link.field}` names {link.ref}, which does not exist. "
        "Correct the id, or add that record."
    )
    return DANGLING_ID.finding(link.file, link.line, message, severity)


CHECK = Check(find, [DANGLING_ID, AMBIGUOUS_ID])
