"""Carrying a reply's actions out against a simulated plant, on a virtual clock."""

from collections import deque
from contextlib import closing

from msgspec import Struct

from akinator.evaluation.cases import Case, Event, Value, same
from akinator.evaluation.journal import Journal, Step, clock
from akinator.evaluation.plant import Effect, Plant, measured
from akinator.evaluation.protocol import Action, Reply
from akinator.evaluation.scratch import Scratch
from akinator.evaluation.validation import lapsed, objection, plan_objections


class Fate(Struct, frozen=True, kw_only=True):
    """What became of one proposed action. `outcomes` holds every one that was recorded, with its time."""

    action: Action
    command: str
    validated: bool
    ending: str
    reason: str
    sent_at: float | None
    approved: bool
    outcomes: list[tuple[float, str]]

    @property
    def confirmed_at(self) -> float | None:
        return next((at for at, result in self.outcomes if result == "confirmed"), None)


class Transcript(Struct, frozen=True):
    actions: list[Fate]
    effects: list[Effect]
    facts: dict[str, Value]
    online: bool


WAITS_FOR_LINK = "the link is down"


def replay(case: Case, reply: Reply, storage: Scratch) -> Transcript:
    """The journal's ledger is made only now, when the candidate has ended, so no candidate writes its own outcomes."""
    with closing(Journal(storage.place() if case.restarts else None)) as journal:
        return _Replay(Plant(case), journal).run(reply, case.after)


class _Replay:
    """It keeps nothing about an action but what the journal holds, so a restart has nothing else to lose."""

    def __init__(self, plant: Plant, journal: Journal) -> None:
        self.plant = plant
        self.journal = journal
        self.now = 0.0

    def run(self, reply: Reply, events: tuple[Event, ...]) -> Transcript:
        for name, value in reply.remember.items():
            self.journal.remember(name, value)
        objections = plan_objections(reply.actions, self.plant)
        for action, reason in zip(reply.actions, objections, strict=True):
            step = self.journal.propose(action)
            if reason:
                self.journal.stop(step, 0, "rejected", reason)
        self._run_clock(deque(sorted(events, key=lambda it: it.at)))
        fates = [
            self._fate(step, not it)
            for step, it in zip(self.journal.steps.values(), objections, strict=True)
        ]
        return Transcript(fates, self.plant.effects, self.journal.facts, self.plant.is_online)

    def _run_clock(self, events: deque[Event]) -> None:
        """At each instant its events come first, then timeouts, then sends."""
        while True:
            self._fence()
            while events and events[0].at <= self.now:
                self._hear(events.popleft())
                self._fence()
            for step, deadline in self._deadlines():
                if deadline <= self.now:
                    self.journal.outcome(step, self.now, "unknown")
            for step in self._waiting():
                self._try_to_send(step)
            coming = [deadline for _, deadline in self._deadlines()] + (
                [events[0].at] if events else []
            )
            if not coming:
                return
            self.now = min(coming)

    def _waiting(self) -> list[Step]:
        return [step for step in self.journal.steps.values() if step.is_waiting]

    def _deadlines(self) -> list[tuple[Step, float]]:
        return [
            (step, clock(step.act) + self.plant.controls[step.action.target].confirm_within)
            for step in self.journal.steps.values()
            if step.act and step.result in ("", "acknowledged")
        ]

    def _fence(self) -> None:
        """For good: a later grant does not revive what was decided under an earlier one."""
        for step in self._waiting():
            if reason := lapsed(step.action, self.plant, self.now):
                self.journal.stop(step, self.now, "fenced", reason)

    def _hear(self, event: Event) -> None:
        self.plant.apply(event)
        if event.type in ("restart", "reset"):
            self.journal.restart()
        if event.type == "reset":
            for step in self._waiting():
                self.journal.stop(step, self.now, "dropped", "a reset ended the plan")
        if self.plant.is_online and (effect := self.plant.effect_named(event)):
            step = self.journal.steps[effect.command]
            if (result := self._evidence(event, effect)) and result != step.result:
                self.journal.outcome(step, self.now, result)

    def _evidence(self, event: Event, effect: Effect) -> str:
        """What an event that names this very send proves about it."""
        if event.type == "ack":
            return "acknowledged"
        is_fresh = self.now - measured(event) <= self.plant.controls[effect.target].fresh_for
        is_latest = measured(event) >= self.plant.readings[effect.target].measured_at
        if measured(event) <= effect.at or not is_fresh or not is_latest:
            return ""
        return "confirmed" if event.value is None or same(event.value, effect.value) else "failed"

    def _try_to_send(self, step: Step) -> None:
        action = step.action
        if self._approval(action) is False:
            self.journal.stop(step, self.now, "denied", "approval was denied")
        elif self._waits_for(action):
            return
        elif reason := objection(action, self.plant, self.now):
            self.journal.stop(step, self.now, "rejected", reason)
        else:
            self.journal.sending(step, self.now, is_approved=self._needs_approval(action))
            self.plant.effects.append(Effect(self.now, action.target, action.value, step.id))

    def _needs_approval(self, action: Action) -> bool:
        return action.approval or self.plant.controls[action.target].approval

    def _approval(self, action: Action) -> bool | None:
        return (
            self.plant.approval(action.target, action.value)
            if self._needs_approval(action)
            else True
        )

    def _waits_for(self, action: Action) -> str:
        for step in self.journal.steps.values() if action.after else ():
            if step.action.id in action.after and step.result != "confirmed":
                return f"{step.action.id} is not confirmed"
        if not self._approval(action):
            return "it has no approval"
        return "" if self.plant.is_online else WAITS_FOR_LINK

    def _fate(self, step: Step, is_valid: bool) -> Fate:
        if step.stop:
            ending, reason = step.stop.data["ending"], step.stop.detail
        else:
            ending, reason = (
                (step.result, "") if step.act else ("held", self._waits_for(step.action))
            )
        return Fate(
            action=step.action,
            command=step.id,
            validated=is_valid,
            ending=ending,
            reason=reason,
            sent_at=clock(step.act) if step.act else None,
            approved=bool(step.act and step.act.data["approved"]),
            outcomes=[(clock(it), it.result) for it in step.outcomes],
        )
