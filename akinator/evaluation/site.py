"""A small site to break: a real ledger and router, beside a simulated feed and a model."""

import shlex
import shutil
import sys
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal

from msgspec.structs import replace

from akinator.evaluation.candidates import CandidateManifest
from akinator.evaluation.command_candidate import CommandCandidate
from akinator.evaluation.playbook_copies import PlaybookCopy
from akinator.evaluation.protocol import Allowance, CandidateCall, CandidateRequest
from akinator.evaluation.scratch import Scratch
from akinator.evaluation.witnesses import Readings, situation_at
from akinator.formats.markdown.editing import compose
from akinator.playbook import importing
from akinator.playbook.book import PromotedRule
from akinator.playbook.definition import Definition, PinnedKind, Range
from akinator.playbook.entries import as_data
from akinator.playbook.router import Router
from akinator.playbook.runtime_file import PlaybookFile, PlaybookMetadata, write_playbook
from akinator.store.context import Context

ModelState = Literal["normal", "unreachable", "saturated"]

_WIDER_FILE = "wider.playbook.yaml"
# An imported rule must have a kind digest, and a learned one need not.
_ANY_KIND_DIGEST = "sha256:" + "0" * 64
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
    """One site in temporary storage, with a copy of the playbook to itself."""

    def __init__(self, storage: Scratch, playbook: PlaybookCopy) -> None:
        self.storage = storage
        self.playbook = playbook
        self.place = storage.new_ledger()
        shutil.copytree(playbook.location.root, self.place.root, dirs_exist_ok=True)
        self.ctx = self._open_ledger()
        self.model_state: ModelState = "normal"
        self.has_feed = True
        # The request that keeps a saturated model busy.
        self.pending_model_call: Future[CandidateCall] | None = None
        self._router: Router | None = None
        self._background = ThreadPoolExecutor(max_workers=1)

    @property
    def is_routing(self) -> bool:
        return self._router is not None

    def situation(self, step: int, readings: Readings) -> dict[str, Any]:
        """Return a situation as the feed delivers it."""
        return situation_at(step, self.playbook.kind, readings if self.has_feed else {})

    def route(self, step: int, situations: Iterable[Readings]) -> list[str]:
        """Give the router some situations, and return who is to answer each: "rule" or "model"."""
        if self._router is None:
            self._router = Router(self.place, role="owner")
        lines = [self.situation(step, readings) for readings in situations]
        return [answer["route"] for answer in self._router.route_all(lines)]

    def route_covered(self, step: int) -> list[str]:
        """Route a situation for each rule."""
        return self.route(step, self.playbook.witnesses.covered.values())

    def publish_wider(self, rule: PromotedRule) -> None:
        """Import a later version of a rule, with a wider cap."""
        playbook = PlaybookFile(
            api_version="agentic-stream/v1",
            kind="Playbook",
            metadata=PlaybookMetadata(name=self.playbook.spec_name, spec=self.playbook.spec_name),
            rules=(self._wider(rule),),
        )
        self.ctx.write.put(_WIDER_FILE, write_playbook(playbook))
        with self.ctx.write.change():
            importing.import_file(self.ctx, self.place.root / _WIDER_FILE)
        self.ctx.reload()

    def save_half_of_wider(self, rule: PromotedRule) -> None:
        """Leave a rule's file as an editor would that died while it saved a wider cap."""
        text = compose({"status": "active", "playbook": as_data(self._wider(rule))}, "")
        self.ctx.write.put(rule.document.file, text[: text.index("pinnedKind")])

    def ask_model(self, seconds: float = _MODEL_SECONDS) -> CandidateCall:
        """Call the simulated model, which is a real process."""
        command_line = shlex.join([sys.executable, "-IS", "-c", _MODEL_PROGRAMS[self.model_state]])
        model = CommandCandidate("model", command_line, CandidateManifest())
        request = CandidateRequest(task="Diagnose the situation.")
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
            (self.place.root / _RELEASE_FILE).touch()
        self._background.shutdown()
        self._close_ledger()

    def _open_ledger(self) -> Context:
        return Context(self.place, role="owner")

    def _close_ledger(self) -> None:
        if self._router:
            self._router.close()
            self._router = None
        self.ctx.index.close()

    def _wider(self, rule: PromotedRule) -> Definition:
        """Return the rule's next version, whose cap takes in the readings that lie past it."""
        definition = rule.definition
        readings = self.playbook.witnesses.past_cap.get(rule.id, {})
        cap = {}
        for name, limits in definition.cap.items():
            value = readings.get(name, limits.min)
            cap[name] = Range(min(limits.min, value), max(limits.max, value))
        kind = PinnedKind(definition.pinned_kind.name, rule.kind_digest or _ANY_KIND_DIGEST)
        return replace(
            definition, version=rule.version + 1, mode="active", cap=cap, pinned_kind=kind
        )
