"""A finding that something was taken out of the ledger."""

from akinator.checks.definition import Code
from akinator.model.findings import Finding, Severity


class Loss(Finding, frozen=True, kw_only=True):
    """A deleted record or a rewritten log file.

    `restore` is the shell command, to run in the ledger's root, that brings it back. `message`
    gives both `cause` and `restore`.
    """

    cause: str
    restore: str


def loss(code: Code, severity: Severity, file: str, line: int, cause: str, restore: str) -> Loss:
    message = f"{cause} To restore it: {restore}"
    return Loss(code.name, severity, file, line, message, cause=cause, restore=restore)


def as_finding(lost: Loss) -> Finding:
    """Return a loss with only the fields that every finding has."""
    return Finding(lost.code, lost.severity, lost.file, lost.line, lost.message)
