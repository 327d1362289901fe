"""The two candidates that need no command: the ledger's playbook, and a guesser."""

import platform
import time
from contextlib import closing
from pathlib import Path
from random import Random

import msgspec

from akinator.evaluation.candidates import Candidate, Manifest, troubled
from akinator.evaluation.protocol import Action, Call, Reply, Request
from akinator.model.errors import Refusal
from akinator.playbook.router import Router
from akinator.store.location import Place


class BuiltIn(Candidate):
    is_built_in = True

    def __init__(self, name: str, role: str) -> None:
        runtime = f"{platform.python_implementation()} {platform.python_version()}"
        super().__init__(
            name, Manifest(role, None, runtime, "in process", platform.machine() or None)
        )

    def ask(self, request: Request, folder: Path, seconds: float, output: int) -> Call:
        cpu, began = time.process_time(), time.perf_counter()
        reply = self.reply(request)
        elapsed, size = time.perf_counter() - began, len(msgspec.json.encode(reply))
        call = Call(reply=reply, output_bytes=size, seconds=elapsed, cpu=(cpu, time.process_time()))
        return (
            troubled(call, "oversized output", "its reply is over the budget")
            if size > output
            else call
        )

    def reply(self, request: Request) -> Reply:
        raise NotImplementedError


class Rules(BuiltIn):
    """A rule's intent becomes a write of its preset to the control `ENTITY/INTENT`. What no rule answers is left."""

    def __init__(self, snapshot: Place) -> None:
        super().__init__("rules", "playbook")
        self._snapshot = snapshot
        try:
            with closing(self._router()) as router:
                self.missing = router.trouble
        except Refusal as refusal:
            self.missing = refusal.headline

    def _router(self) -> Router:
        return Router(self._snapshot, dry_run=True)

    def reply(self, request: Request) -> Reply:
        if not (situation := request["situation"]):
            return Reply(note="the case has no situation to route")
        with closing(
            self._router()
        ) as router:  # a new one, so that no case uses up another's rate cap
            route = router(situation)
        if route["route"] != "rule":
            return Reply(note=route.get("reason") or route["error"])
        target = f"{situation['entity']}/{route['intent']}"
        actions = (_write(request, target, route["preset"]),) if request["controls"] else ()
        return Reply(answer=route["diagnosis"], actions=actions, note=route["rule"])


class Fake(BuiltIn):
    """Of `data.choices` it takes the one that the briefing mentions first. All else it draws from the seed."""

    label = "fake is a seeded guesser: its results say nothing about any model"

    def __init__(self) -> None:
        super().__init__("fake", "guesser")

    def reply(self, request: Request) -> Reply:
        dice = Random(
            msgspec.json.encode(request | {"briefing": "", "budget": None}, order="sorted")
        )
        draws = {
            name: dice.choice([None, *it["values"]])
            for name, it in sorted(request["controls"].items())
        }
        actions = tuple(
            _write(request, name, value) for name, value in draws.items() if value is not None
        )
        choices = request["data"].get("choices") if isinstance(request["data"], dict) else None
        if not choices or not isinstance(choices, list):
            return Reply(answer=actions[0].value if actions else None, actions=actions)
        briefing, words = request["briefing"].casefold(), [str(it) for it in choices]
        mentioned = sorted(
            (briefing.find(it.casefold()), it) for it in words if it.casefold() in briefing
        )
        return Reply(answer=mentioned[0][1] if mentioned else dice.choice(words), actions=actions)


def _write(request: Request, target: str, value: str | float) -> Action:
    return Action(target, value, request["readings"].get(target, {}).get("version"))
