"""What `check` reports."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning"]


class Commit(Struct, frozen=True):
    """A commit, with its short id and the day on which it was made."""

    id: str
    date: str
    subject: str


class TextEdit(Struct, frozen=True):
    """Text to replace, wherever it begins on a finding's line and is not part of a longer name.

    Either text may run over several lines.
    """

    old: str
    new: str


class Finding(Struct, frozen=True, omit_defaults=True):
    """One thing wrong in one place."""

    # The kind of finding, which never changes its name.
    code: str
    # `error` or `warning`. Only an error makes `check` exit with 1.
    severity: Severity
    # The file, from the ledger's root.
    file: str
    # The line, counted from 1.
    line: int
    # The cause, and then the remedy.
    message: str
    # The stale name as the line writes it, or the pattern that was violated.
    name: str = ""
    # The `id`, `date` and `subject` of the commit that broke the line, or of the revert that a
    # change undoes. They are empty for a change that is not committed yet.
    commit: Commit | None = None
    # What took the place of a stale name.
    replacement: str = ""
    # True for a doubtful finding, which is listed only on request.
    possible: bool = False
    # The `old` and `new` text that mend the line, where that is certain.
    edit: TextEdit | None = None
    # The rule that was violated.
    rule: str = ""
    # The mandate that was violated.
    mandate: str = ""
    # The failure behind the rule or the revert.
    failure: str = ""
    # How many violations this finding stands for.
    count: int = 0
