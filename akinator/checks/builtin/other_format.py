"""A decision record in a format that is not read."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.store import gaps

OTHER_FORMAT = Code(
    name="other-format",
    severity="warning",
    summary="A decision record is not Markdown",
    help="A folder under `adrs` holds a record in another format, such as AsciiDoc or "
    "reStructuredText, which is not read. Convert it to Markdown, or move it.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each record that was skipped."""
    for gap in gaps.in_other_formats(inspection.ctx, ["rules"]):
        yield OTHER_FORMAT.finding(gap.file, 1, gap.message)


# It limits what the other checks can see, so it is reported even when it is old.
CHECK = Check(find, [OTHER_FORMAT], knows_what_is_new=True)
