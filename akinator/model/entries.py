"""The records that live in the log: what happened."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, get_args

from msgspec import Struct, field

from akinator.model.choices import EntryType, OutcomeResult, ProblemStatus

FORMAT_VERSION = 1
ENTRY_TYPES: tuple[EntryType, ...] = get_args(EntryType)
PROBLEM_STATUSES: tuple[ProblemStatus, ...] = get_args(ProblemStatus)
RESULTS: tuple[OutcomeResult, ...] = get_args(OutcomeResult)

# The kinds of observation that a test report and the hook make.
FAILING_TEST = "test"
OVERCOME_ERROR = "error"
ERROR_KEY_PREFIX = "error/"


class Role(StrEnum):
    """Who is writing. A role is attribution, not access control."""

    OWNER = "owner"
    SUPERVISOR = "supervisor"
    WORKER = "worker"


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A log line, or all the lines of one id folded into a record.

    Empty fields are not written. docs/formats.md says which fields each type of record has.
    """

    v: int = 0
    op: str = ""
    type: str
    id: str = ""
    seq: int = 0
    at: str = ""
    by: str = ""
    role: str = ""
    cls: str = field(default="", name="class")
    kind: str = ""
    title: str = ""
    what: str = ""
    why: str = ""
    detail: str = ""
    key: str = ""
    keys: tuple[str, ...] = ()
    status: str = ""
    severity: str = ""
    result: str = ""
    cost: dict[str, int | float] = {}
    refs: tuple[str, ...] = ()
    decision: str = ""
    approved_by: str = ""
    grants: str = ""
    category: str = ""
    env: dict[str, str] = {}
    run: str = ""
    knowledge: tuple[str, ...] = ()
    digests: dict[str, str] = {}
    trial: dict[str, float] = {}
    # What one class of record needs beyond the common fields.
    data: dict[str, Any] = {}
    # Folding fills these in: when the status was last set, and in which role.
    status_at: str = ""
    status_role: str = ""

    @property
    def text(self) -> str:
        """The record in its own words."""
        return self.title or self.what or self.detail or self.result

    @property
    def is_start(self) -> bool:
        return self.type == "act" and self.cls == "start"

    @property
    def is_outcome(self) -> bool:
        return self.type == "observation" and self.kind == "outcome"


# These describe one line, so a later line never changes them in the record.
_FIELDS_OF_THE_LINE = frozenset(("v", "op", "type", "id", "at", "by", "role"))

_RULING_CLASSES = frozenset(
    (
        "approval",
        "confirmation",
        "conflict-confirmation",
        "correction",
        "dismissal",
        "grant",
        "keep",
        "orient-noise",
        "rejection",
        "rescope",
        "resumption",
        "status",
        "supersession",
        "suspension",
        "trial",
        "waiver",
    )
)
_RULING_PREFIXES = ("playbook-", "trial-")


def fold(lines: Iterable[tuple[bytes, dict[str, Any]]]) -> dict[str, Any] | None:
    """Merge the lines of one id into a record, or return None if none of them is `new`.

    :param lines: Each line's bytes with its decoded fields. An identical line counts once.
    """
    fields_by_line = dict(lines)

    def position(line: bytes) -> tuple[bool, int, str, bytes]:
        # `seq` comes before the time, so a slow clock cannot reorder changes. The bytes break
        # ties, so every clone folds alike.
        fields = fields_by_line[line]
        return fields["op"] != "new", fields.get("seq", 0), fields["at"], line

    ordered = [fields_by_line[line] for line in sorted(fields_by_line, key=position)]
    if not ordered or ordered[0]["op"] != "new":
        return None
    record = dict(ordered[0])
    for change in ordered[1:]:
        if change["op"] != "new":
            _apply(change, record)
    return record


def _apply(change: dict[str, Any], record: dict[str, Any]) -> None:
    """Apply a `set` line. What a start was given accumulates, and other fields are replaced."""
    for name, value in change.items():
        if name == "knowledge":
            record[name] = list(dict.fromkeys([*record.get(name, ()), *value]))
        elif name in ("digests", "trial"):
            record[name] = record.get(name, {}) | value
        elif name not in _FIELDS_OF_THE_LINE:
            record[name] = value
    if "status" in change:
        record["status_at"] = change["at"]
        record["status_role"] = change.get("role", "")


def verdict(outcomes: Iterable[Entry]) -> Entry | None:
    """Return the outcome that counts among those of one record.

    Confirmed or failed wins over the other results, then any role over a worker, then the latest.
    """

    def weight(outcome: Entry) -> tuple[bool, bool, str, str]:
        is_decisive = outcome.result in ("confirmed", "failed")
        return is_decisive, outcome.role != Role.WORKER, outcome.at, outcome.id

    return max(outcomes, key=weight, default=None)


def is_ruling(decision_class: str) -> bool:
    """Return whether decisions of a class change what the ledger says.

    Such a decision comes only from its own command, never from `decide`.
    """
    return decision_class in _RULING_CLASSES or decision_class.startswith(_RULING_PREFIXES)
