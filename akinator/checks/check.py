"""Running the checks. Nothing that the ledger names is executed."""

from akinator.checks.catalog import CHECKS
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.store.context import Context


def check(ctx: Context, *, since: str | None = None) -> list[Finding]:
    """Return the findings in order of file and line.

    :param since: A git ref. Only what is new since the merge base with it is returned.
    """
    if since is None:
        inspection = Inspection(ctx)
        findings = [finding for each in CHECKS for finding in each.find(inspection)]
    else:
        from akinator.checks.since import new_findings

        findings = new_findings(ctx, since)
    return sorted(dict.fromkeys(findings), key=_place_and_text)


def _place_and_text(finding: Finding) -> tuple[str, int, str, str]:
    return finding.file, finding.line, finding.code, finding.message


def root_in_repository(ctx: Context) -> str:
    """Return the ledger's root from the top of the repository, where code hosts start paths."""
    return ctx.root.relative_to(ctx.place.top or ctx.root).as_posix()
