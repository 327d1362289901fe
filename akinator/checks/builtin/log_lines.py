"""What the log's reader noted about single lines."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.store import audit

# `formats/loglines.py` reports these by name.
CODES = [
    Code(
        name="torn-line",
        severity="error",
        summary="A log line is not a whole JSON object",
        help="A log line is not a whole JSON object. Remove it, which does not count as a rewrite.",
    ),
    Code(
        name="malformed-line",
        severity="error",
        summary="A log line lacks a field that every line needs",
        help="A log line lacks `op`, `type`, `id` or a readable `at`. Mend it or remove it.",
    ),
    Code(
        name="set-aside",
        severity="warning",
        summary="Part of a log line is unknown to this version",
        help="A field, type or value of a log line is unknown to this version. A newer one may "
        "have written it, so upgrade akinator.",
    ),
]


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield the findings that the index kept when it loaded the log and the outbox."""
    index = inspection.ctx.index
    noted = inspection.on_new_log_lines(audit.noted(index, "log"))
    if inspection.changes is None:
        # No commit holds the outbox. It lies outside the ledger's folders, so these only warn.
        noted += audit.noted(index, "outbox")
    return map(inspection.from_reader, noted)


CHECK = Check(find, CODES, knows_what_is_new=True)
