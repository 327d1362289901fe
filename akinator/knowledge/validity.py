"""Whether knowledge can still be taken as true: its expiry and its anchors."""

from typing import Literal, NamedTuple

from akinator.model.documents import Knowledge
from akinator.model.times import date_of, stamp
from akinator.store.context import Context
from akinator.store.worktree import file_digest

ValidityState = Literal["valid", "stale", "expired"]


class ValidityReport(NamedTuple):
    """Whether a record is valid and, if not, why."""

    state: ValidityState
    reason: str = ""


class Validity:
    """Judges knowledge at one moment, and reads each anchored file once."""

    def __init__(self, ctx: Context) -> None:
        self._place = ctx.location
        self._now = stamp(ctx.now())
        self._digests: dict[str, str] = {}

    def of(self, knowledge: Knowledge) -> ValidityReport:
        """Return whether it is valid, expired or stale."""
        if self.has_expired(knowledge):
            return ValidityReport("expired", f"on {date_of(knowledge.expires)}")
        if reason := self.staleness(knowledge):
            return ValidityReport("stale", reason)
        return ValidityReport("valid")

    def has_expired(self, knowledge: Knowledge) -> bool:
        """Whether it has an expiry, and that time has come."""
        return bool(knowledge.expires) and knowledge.expires <= self._now

    def staleness(self, knowledge: Knowledge) -> str:
        """Return what became of its anchors, or "" if they are as they were."""
        changes = []
        for file, recorded in knowledge.anchors.items():
            if not self.digest(file):
                changes.append(f"{file} is gone")
            elif recorded and recorded.lower() != self.digest(file):
                changes.append(f"{file} changed")
        return ", ".join(changes)

    def digest(self, file: str) -> str:
        """Return the digest that a file has now, or "" if it is gone."""
        if file not in self._digests:
            self._digests[file] = file_digest(self._place, file)
        return self._digests[file]
