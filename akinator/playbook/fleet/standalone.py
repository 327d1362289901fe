"""A router that needs an exported playbook and its spec, and no ledger."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BufferedIOBase
from pathlib import Path

from akinator.model.errors import Refusal
from akinator.playbook.fleet.deployment import Deployment, ExportedPlaybook
from akinator.playbook.fleet.events import FleetEvent, FleetRuling, read_event
from akinator.playbook.fleet.journal import Journal
from akinator.playbook.fleet.memory import FleetMemory
from akinator.playbook.routing import Route, RoutingEvent, to_model
from akinator.playbook.situations import Line, arriving_lines
from akinator.store.disk import stamp

_logger = logging.getLogger("akinator.router")
# Enough of a journal to show the `event` key of its first line.
_START_BYTES = 1024


class StandaloneRouter:
    """Answers as `Router` does, from an exported playbook. It can be pickled, and shared.

    :param playbook: The file that `playbook export` wrote. A new export is picked up at once.
    :param spec: Its SituationSpec.
    :param journal: The file for its events. The routers of one machine that name the same file
        share their caps and suspensions. With None it writes nothing, and each copy counts alone.
    :ivar trouble: Why the playbook in the file is not the one that is serving, if it is not.
    """

    def __init__(
        self, playbook: str | Path, spec: str | Path, *, journal: str | Path | None
    ) -> None:
        self.trouble = ""
        self._files = (Path(playbook).absolute(), Path(spec).absolute())
        self._stamps = list(map(stamp, self._files))
        self._deployment = Deployment(ExportedPlaybook.from_files(playbook, spec))
        self._memory = FleetMemory()
        self._journal = None
        if journal is not None:
            self._journal = Journal(Path(journal).resolve())
            _require_journal(self._journal.path, str(journal))
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Callable[[], "StandaloneRouter"], tuple[()]]:
        # Locks and compiled conditions cannot travel, so a copy reads the files again.
        journal = self._journal.path if self._journal else None
        return partial(StandaloneRouter, *self._files, journal=journal), ()

    def route(self, situation: Line) -> Route:
        """Answer one situation: a mapping, or a line of JSON. A bad one gets the route `error`."""
        return self.route_all([situation])[0]

    __call__ = route

    def route_all(self, situations: Iterable[Line]) -> list[Route]:
        """Answer situations in order. Their events are in the journal before this returns."""
        lines = list(situations)
        with self._lock:
            self._reload_if_changed()
            if self._journal is None:
                return self._answer(lines, [])
            try:
                return self._answer_in_turn(lines, self._journal)
            except OSError as error:
                # What was counted may not have been written, so the journal is read afresh.
                self._start_over(self._journal)
                reason = f"the journal cannot be used, so no cap could be held: {error}"
                return [to_model(reason) for _ in lines]

    def route_stream(self, stream: BufferedIOBase) -> Iterator[list[Route]]:
        """Answer each line of a stream, and yield the answers without waiting for more lines."""
        return map(self.route_all, arriving_lines(stream))

    def _answer_in_turn(self, lines: list[Line], journal: Journal) -> list[Route]:
        with journal.turn():
            if journal.was_replaced():
                journal = self._start_over(journal)
            self._catch_up(journal)
            reported: list[FleetEvent] = []
            answers = self._answer(lines, reported)
            if reported:
                journal.append(reported)
            return answers

    def _answer(self, lines: list[Line], reported: list[FleetEvent]) -> list[Route]:
        """Return the answers, and add to `reported` what the rules did."""
        table = self._deployment.table
        events: list[RoutingEvent] = []
        answers = [table.route(line, self._memory, events) for line in lines]
        reported += map(self._memory.report, events)
        self._heed([event for event in reported if isinstance(event, FleetRuling)])
        for rule in table.rules:
            self._memory.trim(rule)
        return answers

    def _catch_up(self, journal: Journal) -> None:
        """Take in what other routers, and people, have added to the journal."""
        rulings = []
        for line in journal.new_lines():
            try:
                event = read_event(line)
                self._memory.recall(event)
            except Refusal as refusal:
                _logger.warning(
                    "Skipped %s:%d: %s.", journal.path, journal.lines_read, refusal.cause
                )
                continue
            if isinstance(event, FleetRuling):
                rulings.append(event)
        self._heed(rulings)

    def _heed(self, rulings: list[FleetRuling]) -> None:
        if not rulings:
            return
        was_suspended = self._deployment.suspended
        self._deploy(self._deployment.export, [*self._deployment.rulings, *rulings])
        for rule, why in self._deployment.suspended.items():
            if rule not in was_suspended:
                _logger.warning("Suspended %s: %s.", rule, why)
        for ruling in rulings:
            self._deployment.warn_if_idle(ruling)

    def _reload_if_changed(self) -> None:
        """Serve the playbook in the file if it loads, and otherwise the last one that did."""
        stamps = list(map(stamp, self._files))
        if stamps == self._stamps:
            return
        self._stamps = stamps
        try:
            self._deploy(ExportedPlaybook.from_files(*self._files), self._deployment.rulings)
            self.trouble = ""
        except (Refusal, OSError) as error:
            self.trouble = str(error)
            _logger.warning("The rules that last loaded are serving: %s", error)

    def _start_over(self, journal: Journal) -> Journal:
        self._journal = Journal(journal.path)
        self._memory = FleetMemory()
        self._deploy(self._deployment.export, [])
        return self._journal

    def _deploy(self, export: ExportedPlaybook, rulings: list[FleetRuling]) -> None:
        self._deployment = Deployment(export, rulings)
        self._memory.suspended = dict(self._deployment.suspended)


def _require_journal(path: Path, shown: str) -> None:
    """Raise Refusal for a file of another kind, such as the playbook, that events would spoil."""
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as stream:
            start = stream.read(_START_BYTES)
        if b'"event"' in start or not start.strip():
            return
    raise Refusal("this is not a router's journal", "Name a new file.", file=shown)
