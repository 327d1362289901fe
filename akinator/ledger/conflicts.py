"""Conflicts between rules."""

from akinator.ledger.operation import Operations, reads, subjects, writes


class ConflictsOperations(Operations):
    conflicts = reads(lambda: subjects.conflicts.report.find)
    dismiss = writes(lambda: subjects.conflicts.dismissals.dismiss)
    repeated_dismissals = reads(lambda: subjects.conflicts.dismissals.repeated)
