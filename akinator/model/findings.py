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
    """One thing wrong in one place. The message gives the cause and then the remedy.

    A stale statement also has the `name` as it is written and, when git knows them, the `commit`
    that broke it and the `replacement` that took its place. One that is only `possible` is not
    reported unless it is asked for. `edit` mends the line, where that is certain.

    A violation has the pattern as its `name`, the ids of its `rule` and of the `failure` behind
    that, and the `mandate` that it breaks. A finding that stands for several has their `count`.
    """

    code: str
    severity: Severity
    file: str
    line: int
    message: str
    name: str = ""
    commit: Commit | None = None
    replacement: str = ""
    possible: bool = False
    edit: TextEdit | None = None
    rule: str = ""
    mandate: str = ""
    failure: str = ""
    count: int = 0
