"""The commands that the dashboard offers under a conflict: those that `conflicts` prints."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from akinator.conflicts.options import options
from akinator.conflicts.report import Conflict, Report


class Remedy(Struct, frozen=True):
    """One way to settle a conflict, such as "dismiss it"."""

    name: str
    command: str


def remedies(report: Report, listed: Sequence[Conflict]) -> dict[str, list[Remedy]]:
    """Return the remedies for each listed conflict, by its `match`."""
    between = Counter(conflict.rules for conflict in report.conflicts)
    found = {}
    for conflict in listed:
        offered = options(conflict, alone=between[conflict.rules] == 1)
        found[conflict.match] = [Remedy(name, command) for name, command in offered]
    return found
