"""The statements in rules, lessons and skills that are no longer true of the repository."""

from collections import defaultdict
from collections.abc import Iterator

from akinator.checks.waivers import unwaived
from akinator.model.debts import Debt
from akinator.model.findings import Finding
from akinator.model.results import command, counted
from akinator.stale.current import stale_statements
from akinator.store.context import Context


def standing_statements(ctx: Context) -> list[Finding]:
    """Return the stale statements that no waiver covers, whether certain or only possible."""
    return unwaived(ctx, list(filter(is_statement, stale_statements(ctx))))


def is_statement(finding: Finding) -> bool:
    """Return whether a finding is a stale statement."""
    # A manifest that cannot be parsed is reported with no name, since it is no statement.
    return finding.code.startswith("stale-") and bool(finding.name)


def untrue_statements(statements: list[Finding]) -> Iterator[Debt]:
    """Yield one item for each name that is certainly stale, however many lines have it."""
    certain = [each for each in statements if not each.possible]
    by_message = defaultdict(list)
    for finding in sorted(certain, key=lambda each: (each.file, each.line)):
        by_message[finding.message].append(finding)
    for findings in by_message.values():
        yield _debt(findings)


def _debt(findings: list[Finding]) -> Debt:
    first, *repeats = findings
    place = f"{first.file}:{first.line}"
    text = first.message
    commands = []
    if first.edit:
        commands.append(command("check", "--diff"))
    if repeats:
        text += f" The same holds for {counted(len(repeats), 'more line')}."
        commands.append(command("check"))
    commands.append(command("waive", place, "--why", "<reason>"))
    return Debt("untrue", place, text, commands)
