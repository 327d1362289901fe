"""The conflicts that nobody has settled."""

from collections import Counter
from collections.abc import Iterator

from akinator.conflicts.report import Conflict, find
from akinator.model.debts import Debt
from akinator.model.results import counted
from akinator.store.context import Context


def open_conflicts(ctx: Context) -> Iterator[Debt]:
    """Yield one item for each disagreement, however many pairs of rules repeat it."""
    report = find(ctx)
    if not report.conflicts:
        return
    # It imports the glob libraries, which a ledger without conflicts does without.
    from akinator.conflicts.options import options

    matches_between = Counter(conflict.rules for conflict in report.conflicts)
    for first, *repeats in report.groups:
        offered = options(first, alone=matches_between[first.rules] == 1)
        commands = [option.command for option in offered]
        yield Debt("conflict", first.rules[0], _description(first, len(repeats)), commands)


def _description(conflict: Conflict, repeats: int) -> str:
    places = " and ".join(f"{side.file}:{side.line}" for side in conflict.mandates)
    text = f"{conflict.reason.rstrip('.')}, in {places}"
    if repeats:
        text += f" and {counted(repeats, 'more pair')}"
    return text
