"""A small site to break: a real ledger and router in temporary storage, beside a simulated feed and model."""

import shlex
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from importlib.resources import files

from akinator.evaluation.candidates import Command, Manifest
from akinator.evaluation.protocol import Call
from akinator.evaluation.scratch import Scratch
from akinator.playbook import importing, settings
from akinator.playbook.router import Router
from akinator.playbook.routing import Route
from akinator.store.context import Context

RULE = "rule/overheating"
SPEC = "site.situation.yaml"
HOT, PAST_THE_CAP, COOL = 90.0, 150.0, 20.0
_NOW = "2027-01-01T01:00:00Z"
_PATIENCE = 30.0
_MODELS = {
    "normal": """print('{"answer": "healthy"}')""",
    "unreachable": "raise SystemExit('no route to the model')",
    "saturated": "import os, time\nwhile not os.path.exists('released'): time.sleep(0.01)",
}


class Site:
    def __init__(self, storage: Scratch) -> None:
        self.storage = storage
        self.place = storage.place()
        self.ctx = self._open()
        self.model = "normal"
        self.has_feed = True
        self.model_call: Future[Call] | None = None
        self._pool = ThreadPoolExecutor(1)

    def _open(self) -> Context:
        return Context(self.place, role="owner", now=_NOW)

    @cached_property
    def router(self) -> Router:
        if not self.has_playbook:
            self.ctx.write.put(SPEC, _bundled(SPEC))
            with self.ctx.write.change():
                settings.init(self.ctx, self.place.root / SPEC)
            self.ctx.reload()
            self.publish()
        return Router(self.place, role="owner", now=_NOW)

    @property
    def has_playbook(self) -> bool:
        return bool(self.ctx.config.playbook)

    def publish(self, *, wider: bool = False) -> None:
        """Import the site's playbook, or a second version whose cap takes in `PAST_THE_CAP`."""
        text = _bundled("site.playbook.yaml")
        text = (
            text.replace("version: 1", "version: 2").replace("max: 120", "max: 200")
            if wider
            else text
        )
        self.ctx.write.put("playbook.yaml", text)
        with self.ctx.write.change():
            importing.import_file(self.ctx, self.place.root / "playbook.yaml")
        self.ctx.reload()

    def route(self, minute: int, temperature: float) -> Route:
        features = {"temperature": temperature} if self.has_feed else {}
        return self.router(
            {"entity": "oven-1", "at": f"2027-01-01T00:{minute:02}:00Z", "features": features}
        )

    def ask_model(self, seconds: float = _PATIENCE) -> Call:
        model = Command(
            "model", shlex.join([sys.executable, "-IS", "-c", _MODELS[self.model]]), Manifest()
        )
        return model.ask({}, self.place.root, seconds, 1000)

    def saturate_model(self) -> None:
        """Its one request stays unanswered until the site closes."""
        self.model = "saturated"
        self.model_call = self._pool.submit(self.ask_model)

    def forget(self) -> None:
        """Lose what a process holds in memory."""
        if router := self.__dict__.pop("router", None):
            router.close()
        self.ctx.index.close()
        self.ctx = self._open()

    def close(self) -> None:
        if self.model_call:
            self.ctx.write.put("released", "")
        self._pool.shutdown()
        self.forget()


def _bundled(name: str) -> str:
    return files("akinator.evaluation").joinpath(name).read_text(encoding="utf-8")
