"""A rule, lesson or skill that says something about the repository which is not true."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.stale.current import stale_statements
from akinator.stale.history import SHORT_ID_LENGTH, UNCOMMITTED
from akinator.store import worktree

if TYPE_CHECKING:
    from akinator.checks.changes import Changes

STALE_PATH = Code(
    name="stale-path",
    severity="warning",
    summary="A path that a rule names is not there",
    help="A rule, lesson or skill names a path, glob, link or import as present, and it is gone "
    "or spelled otherwise. Correct the line, or remove it.",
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
BAD_MANIFEST = Code(
    name="bad-manifest",
    severity="warning",
    summary="A manifest cannot be parsed",
    help="A manifest such as package.json cannot be parsed, so the commands and versions in rules "
    "were not compared with it. Mend its syntax.",
)

CODES = [
    STALE_PATH,
    STALE_SYMBOL,
    STALE_COMMAND,
    STALE_VERSION,
    BAD_MANIFEST,
]


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield the stale statements, or those that are new if only they were asked for."""
    changes = inspection.changes
    if changes is None:
        yield from stale_statements(inspection.ctx)
        return
    findings = stale_statements(changes.ctx)
    broken = _broken_among(findings, changes)
    yield from broken
    as_warnings = {replace(finding, severity="warning") for finding in broken}
    rest = [finding for finding in findings if finding not in as_warnings]
    yield from _on_new_lines(changes, rest)


def broken_by(changes: "Changes") -> list[Finding]:
    """Return, as errors, the statements that were true until the change."""
    return _broken_among(stale_statements(changes.ctx), changes)


def _broken_among(findings: list[Finding], changes: "Changes") -> list[Finding]:
    certain = [finding for finding in findings if not finding.possible]
    if not certain:
        return []
    listed = changes.ctx.git.run("rev-list", f"{changes.past.base.commit}..HEAD") or b""
    commits = {UNCOMMITTED.id, *(commit[:SHORT_ID_LENGTH] for commit in listed.decode().split())}
    return [
        replace(finding, severity="error")
        for finding in certain
        if finding.commit and finding.commit.id in commits
    ]


def _on_new_lines(changes: "Changes", findings: list[Finding]) -> Iterator[Finding]:
    """Yield the findings on lines that the change wrote."""
    in_changed_files = [finding for finding in findings if finding.file in changes.files]
    if not in_changed_files:
        return
    # A line that moves from one page to another is no new statement.
    pages = [file for file in changes.files if file.endswith((".md", ".mdc"))]
    pages += {finding.file for finding in in_changed_files}
    old_lines = {
        line.strip()
        for _, content in changes.past.base.read(pages)
        for line in content.splitlines()
    }
    for finding in in_changed_files:
        lines = worktree.read(changes.ctx, finding.file).splitlines()
        if lines[finding.line - 1].strip() not in old_lines:
            yield finding


CHECK = Check(find, CODES, knows_what_is_new=True)
