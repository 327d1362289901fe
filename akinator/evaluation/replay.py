"""Carrying a reply's actions out against a simulated plant, on a virtual clock."""

from collections import deque
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from msgspec import Struct

from akinator.evaluation.cases import Case, Event, Value, in_time_order, same_value
from akinator.evaluation.journal import JournaledAction, ReplayJournal, virtual_time
from akinator.evaluation.plant import ApprovalState, Plant, PlantEffect
from akinator.evaluation.protocol import CandidateReply, ProposedAction
from akinator.evaluation.scratch import Scratch
from akinator.evaluation.validation import authority_objection, objection, plan_objections
from akinator.model.choices import OutcomeResult

WAITS_FOR_LINK = "the link is down"


class TimedOutcome(NamedTuple):
    """One outcome of a send, and its time on the virtual clock."""

    at: float
    result: str


class ReplayedAction(Struct, frozen=True, kw_only=True):
    """What became of one proposed action."""

    action: ProposedAction
    # Its id in the sender's journal, which its effect on the plant carries too.
    command: str
    # Whether it was valid when it was proposed. It may still have been rejected when due.
    validated: bool
    ending: str
    reason: str
    sent_at: float | None
    approved: bool
    # Every outcome that was recorded, and not only the one that counts.
    outcomes: list[TimedOutcome]

    @property
    def confirmed_at(self) -> float | None:
        for outcome in self.outcomes:
            if outcome.result == "confirmed":
                return outcome.at
        return None


class ReplayTranscript(Struct, frozen=True):
    """The end of a replay: its actions, what reached the plant, and what is still remembered."""

    actions: list[ReplayedAction]
    effects: list[PlantEffect]
    facts: dict[str, Value]
    online: bool


class _Deadline(NamedTuple):
    """The time at which a send that no report has followed becomes unknown."""

    step: JournaledAction
    at: float


def replay(case: Case, reply: CandidateReply, storage: Scratch) -> ReplayTranscript:
    """Carry out a reply through the events that follow it, and return what happened."""
    # This ledger is made only once the candidate has ended, so none writes its own outcomes.
    place = storage.new_ledger() if case.restarts_sender else None
    with closing(ReplayJournal(place)) as journal:
        return _Sender(Plant(case), journal).run(reply, case.after)


class _Sender:
    """Sends actions when they are due.

    It keeps nothing about an action but what the journal holds, so a restart has nothing else to
    lose.
    """

    def __init__(self, plant: Plant, journal: ReplayJournal) -> None:
        self.plant = plant
        self.journal = journal
        self.now = 0.0

    def run(self, reply: CandidateReply, events: Sequence[Event]) -> ReplayTranscript:
        """Record a reply, and run the clock until nothing more can happen."""
        for name, value in reply.remember.items():
            self.journal.record_fact(name, value)
        invalid_ids = self._propose(reply.actions)
        self._run_clock(deque(in_time_order(events)))
        actions = [
            self._summarise(step, was_valid=step.id not in invalid_ids)
            for step in self.journal.actions.values()
        ]
        return ReplayTranscript(
            actions, self.plant.effects, self.journal.facts, self.plant.is_online
        )

    def _propose(self, actions: Sequence[ProposedAction]) -> set[str]:
        """Record each action, reject those that are invalid, and return the ids of those."""
        invalid_ids = set()
        for action, reason in zip(actions, plan_objections(actions, self.plant), strict=True):
            step = self.journal.record_proposal(action)
            if reason:
                self.journal.record_stop(step, self.now, "rejected", reason)
                invalid_ids.add(step.id)
        return invalid_ids

    def _run_clock(self, events: deque[Event]) -> None:
        """Jump from instant to instant. At each, events come first, then timeouts, then sends."""
        while True:
            self._fence()
            while events and events[0].at <= self.now:
                self._hear(events.popleft())
                # A revocation counts even if a grant follows it in the same instant.
                self._fence()
            for deadline in self._deadlines():
                if deadline.at <= self.now:
                    self.journal.record_outcome(deadline.step, self.now, "unknown")
            for step in self._waiting():
                self._send_if_due(step)

            coming = [deadline.at for deadline in self._deadlines()]
            if events:
                coming.append(events[0].at)
            if not coming:
                return
            self.now = min(coming)

    def _waiting(self) -> list[JournaledAction]:
        return [step for step in self.journal.actions.values() if step.is_waiting]

    def _deadlines(self) -> list[_Deadline]:
        deadlines = []
        for step in self.journal.actions.values():
            # An acknowledgement confirms nothing, so the wait goes on after one.
            if step.sent_at is not None and step.result in ("", "acknowledged"):
                control = self.plant.controls[step.action.target]
                deadlines.append(_Deadline(step, step.sent_at + control.confirm_within))
        return deadlines

    def _fence(self) -> None:
        """Stop each waiting action whose authority has ended. A later grant revives none."""
        for step in self._waiting():
            if reason := authority_objection(step.action, self.plant, self.now):
                self.journal.record_stop(step, self.now, "fenced", reason)

    def _hear(self, event: Event) -> None:
        """Apply an event to the plant, and record what it means for the actions."""
        self.plant.apply(event)
        if event.restarts_sender:
            self.journal.restart()
        if event.type == "reset":
            for step in self._waiting():
                self.journal.record_stop(step, self.now, "dropped", "a reset ended the plan")

        if not self.plant.is_online:
            return
        effect = self.plant.effect_named_by(event)
        if effect is None:
            return
        step = self.journal.actions[effect.command]
        result = self._result_shown_by(event, effect)
        if result and result != step.result:
            self.journal.record_outcome(step, self.now, result)

    def _result_shown_by(self, event: Event, effect: PlantEffect) -> OutcomeResult | None:
        """Return what an event that names this very send proves about it."""
        if event.type == "ack":
            return "acknowledged"
        measured_at = event.time_of_measurement
        is_after_send = measured_at > effect.at
        is_fresh = self.now - measured_at <= self.plant.controls[effect.target].fresh_for
        is_latest = measured_at >= self.plant.readings[effect.target].measured_at
        if not (is_after_send and is_fresh and is_latest):
            return None
        # A report without a value repeats what was sent.
        if event.value is None or same_value(event.value, effect.value):
            return "confirmed"
        return "failed"

    def _send_if_due(self, step: JournaledAction) -> None:
        """Send a waiting action, stop it, or leave it to wait."""
        action = step.action
        if self._approval(action) == "denied":
            self.journal.record_stop(step, self.now, "denied", "approval was denied")
            return
        if self._why_waiting(action):
            return
        # The plant may have changed while the action waited.
        if reason := objection(action, self.plant, self.now):
            self.journal.record_stop(step, self.now, "rejected", reason)
            return
        # The record comes first: a crash between the two can lose a send, but never repeat one.
        self.journal.record_send(step, self.now, is_approved=self._needs_approval(action))
        self.plant.effects.append(PlantEffect(self.now, action.target, action.value, step.id))

    def _needs_approval(self, action: ProposedAction) -> bool:
        return action.approval or self.plant.controls[action.target].approval

    def _approval(self, action: ProposedAction) -> ApprovalState:
        if not self._needs_approval(action):
            return "approved"
        return self.plant.approval(action.target, action.value)

    def _why_waiting(self, action: ProposedAction) -> str:
        """Return what an action still waits for, or an empty string if it is due."""
        if unconfirmed_id := self._unconfirmed_dependency(action):
            return f"{unconfirmed_id} is not confirmed"
        if self._approval(action) != "approved":
            return "it has no approval"
        if not self.plant.is_online:
            return WAITS_FOR_LINK
        return ""

    def _unconfirmed_dependency(self, action: ProposedAction) -> str | None:
        if not action.after:
            return None
        for step in self.journal.actions.values():
            if step.action.id in action.after and step.result != "confirmed":
                return step.action.id
        return None

    def _summarise(self, step: JournaledAction, *, was_valid: bool) -> ReplayedAction:
        if step.stop:
            ending = step.stop.data["ending"]
            reason = step.stop.detail
        elif step.act:
            ending = step.result
            reason = ""
        else:
            ending = "held"
            reason = self._why_waiting(step.action)
        return ReplayedAction(
            action=step.action,
            command=step.id,
            validated=was_valid,
            ending=ending,
            reason=reason,
            sent_at=step.sent_at,
            approved=step.was_approved,
            outcomes=[TimedOutcome(virtual_time(entry), entry.result) for entry in step.outcomes],
        )
