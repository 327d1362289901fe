"""Running the checks. Nothing that the ledger names is executed."""

from collections.abc import Sequence

from akinator.checks.catalog import CHECKS
from akinator.checks.definition import Check
from akinator.checks.inspection import Inspection
from akinator.checks.waivers import unwaived
from akinator.model.findings import Finding
from akinator.store import worktree
from akinator.store.context import Context
from akinator.store.gaps import Gap, gaps_behind_answer, missing_history

# Their checks report these however old they are, in words of their own.
_GAPS_ALWAYS_FOUND = ("sparse", "submodule", "missing-folder")


def check(
    ctx: Context,
    *,
    since: str | None = None,
    possible: bool = False,
    checks: Sequence[Check] = CHECKS,
) -> list[Finding]:
    """Return the findings in order of file and line.

    :param since: A git ref. Only what is new since the merge base with it is returned.
    :param possible: Whether to return the findings that are only possible too.
    :param checks: Those to run on the whole tree. With `since`, all of them run.
    """
    worktree.look_ahead(ctx)
    ctx.index.need_everything()
    if since is None:
        inspection = Inspection(ctx)
        findings = [finding for each in checks for finding in each.find(inspection)]
    else:
        from akinator.checks.since import new_findings

        findings = new_findings(ctx, since)
    findings = [finding for finding in findings if possible or not finding.possible]
    return sorted(unwaived(ctx, dict.fromkeys(findings)), key=_place_and_text)


def gaps_not_among(ctx: Context, findings: list[Finding], since: str | None) -> list[Gap]:
    """Return what the checks could not read, less what one of their findings already says."""
    if since is None:
        # Each file that could not be read is among the findings.
        return list(missing_history(ctx))
    said = {(finding.file, finding.message) for finding in findings}
    return [
        gap
        for gap in gaps_behind_answer(ctx)
        if gap.kind not in _GAPS_ALWAYS_FOUND and (gap.file, gap.message) not in said
    ]


def _place_and_text(finding: Finding) -> tuple[str, int, str, str]:
    return finding.file, finding.line, finding.code, finding.message


def root_in_repository(ctx: Context) -> str:
    """Return the ledger's root from the top of the repository, where code hosts start paths."""
    return ctx.root.relative_to(ctx.location.top or ctx.root).as_posix()
