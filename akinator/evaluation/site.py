"""A small site to break: a real ledger and router, beside a simulated feed and model.

Its playbook has one rule, which answers for an oven that is hot, up to a cap.
"""

import shlex
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.resources import files
from typing import Literal

from akinator.evaluation.candidates import CandidateManifest
from akinator.evaluation.command_candidate import CommandCandidate
from akinator.evaluation.protocol import Allowance, CandidateCall, CandidateRequest
from akinator.evaluation.scratch import Scratch
from akinator.playbook import importing, settings
from akinator.playbook.router import Router
from akinator.store.context import Context

ModelState = Literal["normal", "unreachable", "saturated"]

RULE_ID = "rule/overheating"
SPEC_FILE = "site.situation.yaml"

# Temperatures of the oven. The rule covers only HOT, and its wider version PAST_THE_CAP too.
COOL = 20.0
HOT = 90.0
PAST_THE_CAP = 150.0
_CAP = 120
_WIDER_CAP = 200

_PLAYBOOK_FILE = "site.playbook.yaml"
# Every situation falls in the hour before this.
_NOW = "2027-01-01T01:00:00Z"
_MODEL_SECONDS = 30.0
_MODEL_OUTPUT_BYTES = 1000
# A saturated model ends when this file appears.
_RELEASE_FILE = "released"
_MODEL_PROGRAMS: dict[ModelState, str] = {
    "normal": """print('{"answer": "healthy"}')""",
    "unreachable": "raise SystemExit('no route to the model')",
    "saturated": f"import os, time\nwhile not os.path.exists({_RELEASE_FILE!r}): time.sleep(0.01)",
}


class Site:
    """One site, in temporary storage. It gets its playbook when it first routes."""

    def __init__(self, storage: Scratch) -> None:
        self.storage = storage
        self.place = storage.new_ledger()
        self.ctx = self._open_ledger()
        self.model_state: ModelState = "normal"
        self.has_feed = True
        # The request that keeps a saturated model busy.
        self.pending_model_call: Future[CandidateCall] | None = None
        self._router: Router | None = None
        self._background = ThreadPoolExecutor(max_workers=1)

    @property
    def has_playbook(self) -> bool:
        return bool(self.ctx.config.playbook)

    def route(self, minute: int, temperature: float) -> str:
        """Give the router a situation, and return who is to answer it: "rule" or "model"."""
        features = {}
        if self.has_feed:
            features["temperature"] = temperature
        situation = {
            "entity": "oven-1",
            "at": f"2027-01-01T00:{minute:02}:00Z",
            "features": features,
        }
        router = self._running_router()
        return str(router(situation)["route"])

    def publish_wider_rule(self) -> None:
        """Import a second version of the rule, whose cap takes in `PAST_THE_CAP`."""
        text = _bundled(_PLAYBOOK_FILE).replace("version: 1", "version: 2")
        self._publish(text.replace(f"max: {_CAP}", f"max: {_WIDER_CAP}"))

    def save_half_of_wider_rule(self) -> None:
        """Leave the rule's file as an editor would that died while it saved a wider cap."""
        file = self.ctx.records.rule(RULE_ID).file
        text = self.ctx.write.read(file) or ""
        first_half = text[: text.index("pinnedKind")]
        self.ctx.write.put(file, first_half.replace(str(_CAP), str(_WIDER_CAP)))

    def ask_model(self, seconds: float = _MODEL_SECONDS) -> CandidateCall:
        """Call the simulated model, which is a real process."""
        command_line = shlex.join([sys.executable, "-IS", "-c", _MODEL_PROGRAMS[self.model_state]])
        model = CommandCandidate("model", command_line, CandidateManifest())
        request = CandidateRequest(task="How is the oven?")
        return model.ask(request, self.place.root, Allowance(seconds, _MODEL_OUTPUT_BYTES))

    def saturate_model(self) -> None:
        """Send the model a request that stays unanswered until the site closes."""
        self.model_state = "saturated"
        self.pending_model_call = self._background.submit(self.ask_model)

    def lose_memory(self) -> None:
        """Lose what a process holds in memory: the router and the open ledger."""
        self._close_ledger()
        self.ctx = self._open_ledger()

    def close(self) -> None:
        """End the model's process, if one is running, and release the ledger."""
        if self.pending_model_call:
            self.ctx.write.put(_RELEASE_FILE, "")
        self._background.shutdown()
        self._close_ledger()

    def _open_ledger(self) -> Context:
        return Context(self.place, role="owner", now=_NOW)

    def _close_ledger(self) -> None:
        if self._router:
            self._router.close()
            self._router = None
        self.ctx.index.close()

    def _running_router(self) -> Router:
        if self._router is None:
            if not self.has_playbook:
                self._install_playbook()
            self._router = Router(self.place, role="owner", now=_NOW)
        return self._router

    def _install_playbook(self) -> None:
        self.ctx.write.put(SPEC_FILE, _bundled(SPEC_FILE))
        with self.ctx.write.change():
            settings.init(self.ctx, self.place.root / SPEC_FILE)
        self.ctx.reload()
        self._publish(_bundled(_PLAYBOOK_FILE))

    def _publish(self, playbook: str) -> None:
        self.ctx.write.put(_PLAYBOOK_FILE, playbook)
        with self.ctx.write.change():
            importing.import_file(self.ctx, self.place.root / _PLAYBOOK_FILE)
        self.ctx.reload()


def _bundled(name: str) -> str:
    return files("akinator.evaluation").joinpath(name).read_text(encoding="utf-8")
