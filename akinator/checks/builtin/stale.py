"""A rule, lesson or skill that says something about the repository which is not true."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.stale.current import stale_statements

STALE_PATH = Code(
    name="stale-path",
    severity="warning",
    summary="A path that a rule names is not there",
    help="A rule, lesson or skill names a path as present, and it is gone or spelled otherwise. "
    "Correct the line, or remove it.",
)
STALE_SYMBOL = Code(
    name="stale-symbol",
    severity="warning",
    summary="A class or function that a rule names is gone",
    help="A rule, lesson or skill names a class, function or constant as present. The code once "
    "defined it, and no longer has it. Correct the line, or remove it.",
)
STALE_COMMAND = Code(
    name="stale-command",
    severity="warning",
    summary="A command in a rule asks for a script or target that is not defined",
    help="A rule, lesson or skill gives a command, and the manifest where it runs does not define "
    "its script or target. Correct the line, or remove it.",
)
STALE_VERSION = Code(
    name="stale-version",
    severity="warning",
    summary="The manifests contradict a version, package manager or dependency in a rule",
    help="A rule, lesson or skill gives a version, package manager or dependency as the project's "
    "own, and the manifests say otherwise. Correct the line, or remove it.",
)

CODES = [
    STALE_PATH,
    STALE_SYMBOL,
    STALE_COMMAND,
    STALE_VERSION,
]


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield the stale statements that are certain."""
    return (finding for finding in stale_statements(inspection.ctx) if not finding.possible)


CHECK = Check(find, CODES)
