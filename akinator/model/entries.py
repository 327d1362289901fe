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

    Empty fields are not written.
    """

    # The version of the format, which is 1.
    v: int = 0
    # `new` creates a record, and `set` changes one.
    op: str = ""
    # `observation`, `problem`, `decision` or `act`.
    type: str
    # The record's id, which every line about it repeats.
    id: str = ""
    # On a `set` line, one more than the highest that its writer had seen for this record.
    seq: int = 0
    # When the line was written, in UTC.
    at: str = ""
    # Who wrote it.
    by: str = ""
    # The role in which they wrote it.
    role: str = ""
    # The class of a decision or an act. An act of the class `start` begins a piece of work.
    cls: str = field(default="", name="class")
    # The kind of an observation. An `outcome` judges what its `refs` name, a `test` comes from a
    # test report, an `error` is one that an agent overcame, and a `version` is a worker's edit that
    # `sync` displaced. A `playbook-count` holds a fleet's running totals for the rule in `refs`.
    kind: str = ""
    # A problem in one line.
    title: str = ""
    # What was decided or done. For a start, it is the name of the work.
    what: str = ""
    # The reason for a decision.
    why: str = ""
    # What was observed.
    detail: str = ""
    # A name that observations of one thing share. It is the failure's id for an occurrence, `test/`
    # and the name for a test, and `error/` and the fingerprint for an error.
    key: str = ""
    # The keys of the observations that a problem explains.
    keys: tuple[str, ...] = ()
    # A problem's status.
    status: str = ""
    # How bad a problem is, in the team's own scale.
    severity: str = ""
    # An outcome's result.
    result: str = ""
    # What an outcome cost, as numbers by name.
    cost: dict[str, int | float] = {}
    # The records that this one is about. A ruling names its target here.
    refs: tuple[str, ...] = ()
    # The decision that an act carries out.
    decision: str = ""
    # The owner's standing rule that approves a guarded decision.
    approved_by: str = ""
    # The class of decisions that a grant lets a standing rule approve.
    grants: str = ""
    # The category of a start's work.
    category: str = ""
    # A start's environment.
    env: dict[str, str] = {}
    # The run that a start is a part of.
    run: str = ""
    # What a decision rests on, or the rules, lessons and failures that a start was given. A `set`
    # line adds to it.
    knowledge: tuple[str, ...] = ()
    # For each cited id, 8 hex digits of its statement or mandates as they then stood. A `set` line
    # adds to it.
    digests: dict[str, str] = {}
    # For each lesson that was drawn for, its chance of being given. A `set` line adds to it.
    trial: dict[str, float] = {}
    # What one class or kind needs besides. A `test` has `test` and `flaky`, and an `error` has the
    # changed `files`. A `keep` lists what was `caused` and `waived`. A `waiver` has the `file`, the
    # `line`, a `mark` that finds the line again and its `findings`, and for a violation also the
    # `rules` and the line's `code`. A `playbook-count` has `version`, `series`, `fires` and
    # `audits`, and the highest of each series counts.
    data: dict[str, Any] = {}
    # When the status was last set. Readers derive this, and no line holds it.
    status_at: str = ""
    # The role in which the status was last set. Readers derive this too.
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
