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


class Role(StrEnum):
    OWNER = "owner"
    SUPERVISOR = "supervisor"
    WORKER = "worker"


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A log line, or all the lines of one id folded into a record. Empty fields are not written."""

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
    data: dict[str, Any] = {}  # what one class of record needs beyond the common fields
    status_at: str = ""  # from folding: when the status was last set,
    status_role: str = ""  # and in which role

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


_OF_THE_LINE = frozenset(("v", "op", "type", "id", "at", "by", "role"))


def fold(lines: Iterable[tuple[bytes, dict[str, Any]]]) -> dict[str, Any] | None:
    """Fold one id's lines, each as its bytes and its fields. There is no record without a `new` line."""
    ordered = sorted(
        dict(lines).items(),
        key=lambda it: (it[1]["op"] != "new", it[1].get("seq", 0), it[1]["at"], it[0]),
    )
    if not ordered or ordered[0][1]["op"] != "new":
        return None
    record = dict(ordered[0][1])
    for _, line in ordered[1:]:
        if line["op"] == "new":
            continue
        for name, value in line.items():
            if name == "knowledge":
                record[name] = list(dict.fromkeys([*record.get(name, ()), *value]))
            elif name in ("digests", "trial"):
                record[name] = record.get(name, {}) | value
            elif name not in _OF_THE_LINE:
                record[name] = value
        if "status" in line:
            record |= {"status_at": line["at"], "status_role": line.get("role", "")}
    return record


def verdict(outcomes: Iterable[Entry]) -> Entry | None:
    """The outcome that counts: confirmed or failed over the rest, then any over a worker's word, then the latest."""
    return max(
        outcomes,
        key=lambda it: (it.result in ("confirmed", "failed"), it.role != Role.WORKER, it.at, it.id),
        default=None,
    )


def is_ruling(decision_class: str) -> bool:
    """Whether decisions of this class change what the ledger says, and so come only from their own commands."""
    return decision_class in _RULINGS or decision_class.startswith(("playbook-", "trial-"))


_RULINGS = (
    *(
        "correction",
        "status",
        "grant",
        "rescope",
        "supersession",
        "keep",
        "dismissal",
        "orient-noise",
    ),
    *("confirmation", "trial", "approval", "rejection", "suspension", "resumption"),
)
