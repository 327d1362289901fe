"""A change that brings back what a revert took out."""

from collections.abc import Iterator

from akinator.checks.builtin.returned_change.code import RETURNED_CHANGE
from akinator.checks.definition import Check
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield the returned changes. Without a base to compare with, there are none."""
    if inspection.changes:
        # Loading what reads reverts would add 10 ms to every plain `check`.
        from akinator.checks.builtin.returned_change.findings import returned_changes

        yield from returned_changes(inspection.changes)


CHECK = Check(find, [RETURNED_CHANGE], knows_what_is_new=True)
