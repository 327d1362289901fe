"""The two candidates that need no command: the ledger's playbook, and a guesser."""

import platform
import time
from abc import abstractmethod
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random

import msgspec

from akinator.evaluation.candidates import Candidate, CandidateManifest
from akinator.evaluation.cases import Value
from akinator.evaluation.protocol import (
    Allowance,
    CandidateCall,
    CandidateReply,
    CandidateRequest,
    CounterReadings,
    ProposedAction,
)
from akinator.model.errors import Refusal
from akinator.playbook.router import Router
from akinator.store.location import Location


class BuiltInCandidate(Candidate):
    """A candidate that runs inside akinator's own process."""

    is_built_in = True

    def __init__(self, name: str, role: str) -> None:
        manifest = CandidateManifest(
            role=role,
            runtime=f"{platform.python_implementation()} {platform.python_version()}",
            placement="in process",
            hardware=platform.machine() or None,
        )
        super().__init__(name, manifest)

    def ask(self, request: CandidateRequest, folder: Path, allowance: Allowance) -> CandidateCall:
        cpu_before = time.process_time()
        began = time.perf_counter()
        reply = self.reply(request)
        call = CandidateCall(
            seconds=time.perf_counter() - began,
            cpu=CounterReadings(cpu_before, time.process_time()),
            reply=reply,
            output_bytes=len(msgspec.json.encode(reply)),
        )
        if call.output_bytes > allowance.output_bytes:
            return call.with_trouble("oversized output", "its reply is over the budget")
        return call

    @abstractmethod
    def reply(self, request: CandidateRequest) -> CandidateReply:
        """Answer a request."""


class RulesCandidate(BuiltInCandidate):
    """The ledger's playbook. Where no rule answers, it does nothing.

    A rule's intent becomes a write of its preset to the control `ENTITY/INTENT`.
    """

    def __init__(self, copy_playbook: Callable[[], Location]) -> None:
        super().__init__("rules", "playbook")
        try:
            self._playbook = copy_playbook()
            with closing(self._new_router()) as router:
                self.why_missing = router.trouble
        except Refusal as refusal:
            self.why_missing = refusal.headline

    def reply(self, request: CandidateRequest) -> CandidateReply:
        if not request.situation:
            return CandidateReply(note="the case has no situation to route")
        # Each case has a router of its own, so that none uses up another's rate cap.
        with closing(self._new_router()) as router:
            route = router(request.situation)
        if route["route"] != "rule":
            return CandidateReply(note=route.get("reason") or route["error"])
        if not request.controls:
            return CandidateReply(answer=route["diagnosis"], note=route["rule"])
        target = f"{request.situation['entity']}/{route['intent']}"
        action = _pinned_write(request, target, route["preset"])
        return CandidateReply(answer=route["diagnosis"], actions=(action,), note=route["rule"])

    def _new_router(self) -> Router:
        return Router(self._playbook, dry_run=True)


class FakeCandidate(BuiltInCandidate):
    """A guesser. Of `data.choices` it takes the one that the briefing mentions first.

    Everything else is drawn from the seed and the case.
    """

    label = "fake is a seeded guesser: its results say nothing about any model"

    def __init__(self) -> None:
        super().__init__("fake", "guesser")

    def reply(self, request: CandidateRequest) -> CandidateReply:
        dice = _dice_for(request)
        actions = _guess_actions(request, dice)
        answer: Value | None = None
        if choices := _choices_in(request):
            answer = _first_mentioned(choices, request.briefing)
            if answer is None:
                answer = dice.choice(choices)
        elif actions:
            answer = actions[0].value
        return CandidateReply(answer=answer, actions=actions)


def _dice_for(request: CandidateRequest) -> Random:
    """Return dice that fall alike with and without the briefing, so a pair differs by it alone."""
    fields = msgspec.structs.asdict(request) | {"briefing": "", "budget": None}
    # The paths only choose the briefing.
    del fields["paths"]
    return Random(msgspec.json.encode(fields, order="sorted"))


def _guess_actions(request: CandidateRequest, dice: Random) -> tuple[ProposedAction, ...]:
    """Draw, for each control, one of its listed values or no write."""
    actions = []
    for name in sorted(request.controls):
        value = dice.choice([None, *request.controls[name].values])
        if value is not None:
            actions.append(_pinned_write(request, name, value))
    return tuple(actions)


def _choices_in(request: CandidateRequest) -> list[str]:
    """Return `data.choices` as text. The data is the dataset's own, and may have any shape."""
    if not isinstance(request.data, dict):
        return []
    choices = request.data.get("choices")
    if not isinstance(choices, list):
        return []
    return [str(choice) for choice in choices]


def _first_mentioned(choices: list[str], briefing: str) -> str | None:
    text = briefing.casefold()
    mentioned = sorted(choice for choice in choices if choice.casefold() in text)
    return min(mentioned, key=lambda choice: text.find(choice.casefold()), default=None)


def _pinned_write(request: CandidateRequest, target: str, value: Value) -> ProposedAction:
    """Return a write that pins the version of the target's reading, if there is one."""
    reading = request.readings.get(target)
    if reading is None:
        return ProposedAction(target, value)
    return ProposedAction(target, value, reading.version)
