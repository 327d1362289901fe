"""Files of the log in a folder that it is not read from."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.store import gaps

STRAY_LOG = Code(
    name="stray-log",
    severity="warning",
    summary="A file of the log is in the wrong folder",
    help="The log is in `log/` or in `akinator-log/`, and the other holds records too, which are "
    "not read. Move them, or restore `folders.log` in `akinator.toml`.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each file that was skipped."""
    for gap in gaps.stray_log_files(inspection.ctx, ["log"]):
        yield STRAY_LOG.finding(gap.file, 1, gap.message)


# It limits what the other checks can see, so it is reported even when it is old.
CHECK = Check(find, [STRAY_LOG], knows_what_is_new=True)
