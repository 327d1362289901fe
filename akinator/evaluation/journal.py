"""All that the sender of a replay knows, kept as ordinary records in a scratch ledger."""

from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import msgspec

from akinator.evaluation.cases import Value
from akinator.evaluation.protocol import ProposedAction
from akinator.model.choices import EntryType, OutcomeResult
from akinator.model.entries import FORMAT_VERSION, Entry, Role, verdict
from akinator.model.ids import PREFIXES
from akinator.model.times import stamp
from akinator.store.context import Context
from akinator.store.location import Location

# The ways in which an action can end without being sent.
StopEnding = Literal["rejected", "fenced", "denied", "dropped"]

# Records need a date, so the virtual clock's 0 is given one.
_CLOCK_ZERO = datetime(2000, 1, 1, tzinfo=UTC)


class JournaledAction:
    """The records of one action: its decision, its act or its stop, and its outcomes."""

    def __init__(self, decision: Entry) -> None:
        self.id = decision.id
        self.action = msgspec.convert(decision.data["action"], ProposedAction)
        self.act: Entry | None = None
        self.stop: Entry | None = None
        self.outcomes: list[Entry] = []

    @property
    def is_waiting(self) -> bool:
        return self.act is None and self.stop is None

    @property
    def sent_at(self) -> float | None:
        if self.act is None:
            return None
        return virtual_time(self.act)

    @property
    def was_approved(self) -> bool:
        """Whether it was sent after it had waited for approval."""
        return self.act is not None and self.act.data["approved"]

    @property
    def result(self) -> str:
        """The result that counts, as the ledger judges any outcomes. It is empty without one."""
        outcome = verdict(self.outcomes)
        if outcome is None:
            return ""
        return outcome.result


class ReplayJournal:
    """The sender's memory, which a restart reads back from disk."""

    def __init__(self, location: Location | None) -> None:
        """Start a journal in an empty ledger.

        :param place: Without one it lives in memory, which is enough if it never restarts.
        """
        self._ledger = Context(location) if location else None
        self._record_count = 0
        self.actions: dict[str, JournaledAction] = {}
        self.facts: dict[str, Value] = {}

    def restart(self) -> None:
        """Lose all memory without warning, and go on from what the store holds."""
        assert self._ledger, "a journal that lives in memory cannot restart"
        self.close()
        self._ledger = Context(self._ledger.location)
        self._record_count = 0
        self.actions = {}
        self.facts = {}
        for entry in sorted(self._ledger.log.select(), key=lambda entry: entry.data["number"]):
            self._learn(entry)

    def close(self) -> None:
        if self._ledger:
            self._ledger.index.close()

    def record_fact(self, name: str, value: Value) -> None:
        """Record something that the candidate asked to have remembered."""
        self._add(0, "observation", {"value": value}, kind="fact", key=name)

    def record_proposal(self, action: ProposedAction) -> JournaledAction:
        """Record the decision to take an action. It then waits."""
        data = {"action": msgspec.to_builtins(action)}
        decision = self._add(0, "decision", data, what=action.target)
        return self.actions[decision.id]

    def record_stop(
        self, step: JournaledAction, now: float, ending: StopEnding, reason: str
    ) -> None:
        """Record that an action will never be sent."""
        data = {"ending": ending}
        self._add(now, "observation", data, kind="stop", detail=reason, refs=(step.id,))

    def record_send(self, step: JournaledAction, now: float, *, is_approved: bool) -> None:
        """Record that an action is being sent."""
        self._add(now, "act", {"approved": is_approved}, what=step.action.target, decision=step.id)

    def record_outcome(self, step: JournaledAction, now: float, result: OutcomeResult) -> None:
        """Record what became known about a send."""
        role = Role.SUPERVISOR
        if result == "acknowledged":
            # That is the doer's own word, so even a late one leaves an unknown result unknown.
            role = Role.WORKER
        self._add(now, "observation", {}, role, kind="outcome", result=result, refs=(step.id,))

    def _add(
        self,
        now: float,
        entry_type: EntryType,
        data: dict[str, Any],
        role: Role = Role.SUPERVISOR,
        **fields: Any,
    ) -> Entry:
        entry = Entry(
            v=FORMAT_VERSION,
            op="new",
            type=entry_type,
            # Ids count up, so records of one instant keep their order and a rerun is identical.
            id=f"{PREFIXES[entry_type]}{self._record_count:09}",
            at=stamp(_CLOCK_ZERO + timedelta(seconds=now)),
            by="replay",
            role=role.value,
            # `at` has only milliseconds, so the exact time is kept beside it.
            data=data | {"clock": now, "number": self._record_count},
            **fields,
        )
        if self._ledger:
            self._ledger.write.append(entry)
        self._learn(entry)
        return entry

    def _learn(self, entry: Entry) -> None:
        """Take a record into memory. New records and those read back both come this way."""
        self._record_count += 1
        if entry.type == "decision":
            self.actions[entry.id] = JournaledAction(entry)
        elif entry.type == "act":
            self.actions[entry.decision].act = entry
        elif entry.is_outcome:
            self.actions[entry.refs[0]].outcomes.append(entry)
        elif entry.kind == "stop":
            self.actions[entry.refs[0]].stop = entry
        else:
            self.facts[entry.key] = entry.data["value"]


def virtual_time(entry: Entry) -> float:
    """Return the time of a journal's record on the virtual clock."""
    return float(entry.data["clock"])
