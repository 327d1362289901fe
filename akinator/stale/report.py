"""How a stale statement is worded."""

from akinator.formats.secrets import redact
from akinator.model.findings import Commit, Finding, TextEdit
from akinator.model.results import clipped
from akinator.stale.history import UNCOMMITTED
from akinator.stale.statements import StatementLine

_LONGEST_SUBJECT = 72


def stale_finding(
    code: str,
    statement: StatementLine,
    name: str,
    cause: str,
    *,
    is_certain: bool,
    commit: Commit | None = None,
    replacement: str = "",
    shown_as: str = "",
    can_swap: bool = False,
) -> Finding:
    """Return a warning that a name, as the statement writes it, is not true of the repository.

    :param cause: A sentence without its full stop, such as "`a.py` is gone".
    :param commit: The change that broke the statement, which may be `UNCOMMITTED`.
    :param shown_as: The replacement without its Markdown, for the message.
    :param can_swap: Whether writing the replacement for the name is sure to mend the line.
    """
    if commit == UNCOMMITTED:
        cause += ", by a change that is not committed yet"
    elif commit:
        commit = Commit(commit.id, commit.date, redact(commit.subject))
        cause += (
            f', since {commit.id} ({commit.date}, "{clipped(commit.subject, _LONGEST_SUBJECT)}")'
        )
    if not replacement.isprintable():
        # A file's name need not be UTF-8, and no page could then hold it.
        replacement = ""
    remedy = "Correct the line, or remove it."
    if replacement:
        remedy = f"It is now `{shown_as or replacement}`."
    edit = None
    if is_certain and can_swap and replacement:
        edit = TextEdit(name, replacement)
    return Finding(
        code,
        "warning",
        statement.page.file,
        statement.line,
        redact(f"{cause}. {remedy}".encode(errors="replace").decode()),
        name=redact(name),
        commit=commit,
        replacement=replacement,
        possible=not is_certain,
        edit=edit,
    )
