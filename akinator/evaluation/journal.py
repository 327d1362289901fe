"""All that a replay's sender knows, as ordinary records in a scratch ledger. A restart reads them back from disk."""

from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from akinator.evaluation.cases import Value
from akinator.evaluation.protocol import Action
from akinator.model.entries import FORMAT_VERSION, Entry, Role, verdict
from akinator.model.ids import PREFIXES
from akinator.model.times import stamp
from akinator.store.context import Context
from akinator.store.location import Place

_ZERO = datetime(2000, 1, 1, tzinfo=UTC)


class Step:
    """One proposed action: a decision, then its act or the reason that it stopped, then its outcomes."""

    def __init__(self, decision: Entry) -> None:
        self.id = decision.id
        self.action = msgspec.convert(decision.data["action"], Action)
        self.act: Entry | None = None
        self.stop: Entry | None = None
        self.outcomes: list[Entry] = []

    @property
    def is_waiting(self) -> bool:
        return not (self.act or self.stop)

    @property
    def result(self) -> str:
        outcome = verdict(self.outcomes)
        return outcome.result if outcome else ""


class Journal:
    """Without a ledger it lives in memory, which is enough for a replay that never restarts."""

    def __init__(self, place: Place | None) -> None:
        self._ledger = Context(place) if place else None
        self._count = 0
        self.steps: dict[str, Step] = {}
        self.facts: dict[str, Value] = {}

    def restart(self) -> None:
        """Lose all memory without warning, and go on from what the store holds."""
        assert self._ledger
        self.close()
        self._ledger = Context(self._ledger.place)
        self._count, self.steps, self.facts = 0, {}, {}
        for entry in sorted(self._ledger.log.select(), key=lambda it: it.data["n"]):
            self._learn(entry)

    def close(self) -> None:
        if self._ledger:
            self._ledger.index.close()

    def remember(self, name: str, value: Value) -> None:
        self._add(0, "observation", {"value": value}, kind="fact", key=name)

    def propose(self, action: Action) -> Step:
        return self.steps[
            self._add(0, "decision", {"action": msgspec.to_builtins(action)}, what=action.target)
        ]

    def stop(self, step: Step, now: float, ending: str, reason: str) -> None:
        self._add(
            now, "observation", {"ending": ending}, kind="stop", detail=reason, refs=(step.id,)
        )

    def sending(self, step: Step, now: float, *, is_approved: bool) -> None:
        """Saved before the send, so that a crash between the two can lose a send but never repeat one."""
        self._add(now, "act", {"approved": is_approved}, what=step.action.target, decision=step.id)

    def outcome(self, step: Step, now: float, result: str) -> None:
        """An acknowledgement is the doer's own word, so even a late one leaves an unknown result unknown."""
        role = Role.WORKER if result == "acknowledged" else Role.SUPERVISOR
        self._add(now, "observation", {}, role, kind="outcome", result=result, refs=(step.id,))

    def _add(
        self,
        now: float,
        record_type: str,
        data: dict[str, Any],
        role: Role = Role.SUPERVISOR,
        **fields: Any,
    ) -> str:
        """Ids count up, so records of one instant keep their order and a rerun is identical."""
        stamps = {
            "id": f"{PREFIXES[record_type]}{self._count:09}",
            "at": stamp(_ZERO + timedelta(seconds=now)),
        }
        fields |= stamps | {"data": data | {"clock": now, "n": self._count}}
        entry = Entry(
            v=FORMAT_VERSION, op="new", type=record_type, by="replay", role=role.value, **fields
        )
        if self._ledger:
            self._ledger.write.append(entry)
        self._learn(entry)
        return entry.id

    def _learn(self, entry: Entry) -> None:
        self._count += 1
        if entry.type == "decision":
            self.steps[entry.id] = Step(entry)
        elif entry.type == "act":
            self.steps[entry.decision].act = entry
        elif entry.is_outcome:
            self.steps[entry.refs[0]].outcomes.append(entry)
        elif entry.kind == "stop":
            self.steps[entry.refs[0]].stop = entry
        else:
            self.facts[entry.key] = entry.data["value"]


def clock(entry: Entry) -> float:
    return float(entry.data["clock"])
