"""A playbook at work: the routing core, kept in step with a ledger."""

import logging
import threading
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from akinator.model.errors import LedgerError, Refusal
from akinator.playbook import fires
from akinator.playbook.book import Book
from akinator.playbook.router_store import Watch
from akinator.playbook.routing import Breach, Event, Fire, Memory, Route, Serving, Table, to_model
from akinator.playbook.rulings import Rulings
from akinator.playbook.situations import Line, fields_of, situation_of
from akinator.playbook.spec import Spec
from akinator.playbook.suspension import suspend_automatically
from akinator.store.context import Context
from akinator.store.index import FAILURES
from akinator.store.location import Place

_TROUBLES = (LedgerError, OSError, *FAILURES)
_log = logging.getLogger("akinator.router")


class Router:
    """Answers situations from a ledger's active rules. It can be pickled, and shared between threads.

    >>> router = Router("path/to/ledger")
    >>> router({"entity": "a", "at": "2027-01-02T07:00:00Z", "features": {"x": 2.8}})
    {'route': 'model', 'reason': 'no rule matches'}

    With `dry_run` it writes nothing. `trouble` says why the ledger's playbook is not the one that is serving.
    """

    def __init__(
        self,
        root: str | Path | Place | None = None,
        *,
        dry_run: bool = False,
        role: str | None = None,
        now: str | datetime | None = None,
    ) -> None:
        self.dry_run = dry_run
        self.trouble = ""
        self._memory = Memory()
        self._unlogged: dict[str, Breach] = {}  # these stop a rule although the log does not say so
        self._open(root, role, now)
        if not dry_run:
            self._ctx.require_supervisor(
                "log a playbook's decisions, though it may route with --dry-run"
            )
        self._table = self._ctx.retrying(lambda: self._load(is_first=True))
        self._refresh()

    def _open(
        self, root: str | Path | Place | None, role: str | None, now: str | datetime | None
    ) -> None:
        self._ctx = Context(root, role=role, now=now)
        self._watch = Watch(self._ctx)
        self._lock = threading.Lock()
        self._is_blind = False

    def __getstate__(self) -> dict[str, Any]:
        """The last good playbook travels along. The fires do only in a dry run: otherwise the log has them."""
        return {
            "open": (str(self._ctx.root), self._ctx.role.value, self._ctx.fixed_time),
            "playbook": (self._table.rules, self._table.spec),
            "kept": {"dry_run": self.dry_run, "_unlogged": self._unlogged, "trouble": ""},
            "memory": self._memory if self.dry_run else Memory(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(
            state["kept"], _memory=state["memory"], _table=Table(*state["playbook"])
        )
        self._open(*state["open"])

    @property
    def spec(self) -> Spec:
        return self._table.spec

    def route(self, situation: Line) -> Route:
        """The answer for one situation: a mapping, or a line of JSON. A bad one gets `{"route": "error"}`."""
        return self.route_all([situation])[0]

    __call__ = route

    def route_all(self, situations: Iterable[Line]) -> list[Route]:
        """Answers in order. Their fires are logged, in one write, before this returns."""
        with self._lock:
            if self._is_blind or self._watch.is_stirred():
                self._refresh()
            if self._is_blind:
                return [to_model(self.trouble) for _ in situations]
            table, memory, answers, events = self._table, self._memory, [], list[Event]()
            for line in situations:
                try:
                    answers.append(
                        table.route(situation_of(fields_of(line), table.spec), memory, events)
                    )
                except Refusal as refusal:
                    answers.append({"route": "error", "error": str(refusal)})
            if events and (failure := self._keep(events)):
                return [
                    to_model(failure) if answer["route"] == "rule" else answer for answer in answers
                ]
            return answers

    def close(self) -> None:
        """Flush the logged fires to the disk, and let go of the index."""
        self._watch.log.flush()
        self._ctx.index.close()

    def _keep(self, events: list[Event]) -> str:
        """Log the events. A rule may not answer unless its fire is logged, so a failure is given back as a reason."""
        breaches = [event for event in events if isinstance(event, Breach)]
        self._unlogged |= {breach.rule.id: breach for breach in breaches}
        if self.dry_run:
            return ""
        try:
            self._watch.append(fires.as_entries(self._ctx, events))
        except _TROUBLES as error:
            for event in events:
                if isinstance(event, Fire):
                    self._memory.fires_of(event.rule.id).remove(
                        event.situation.entity, event.situation.at
                    )
            self._warn(f"a rule's answer could not be logged: {error}")
            return f"a rule's answer could not be logged: {error}"
        finally:
            self._log_breaches()
        return ""

    def _log_breaches(self) -> None:
        for rule, breach in list(self._unlogged.items()) if not self.dry_run else ():
            try:
                self._ctx.retrying(lambda: self._suspend(breach))  # noqa: B023
                del self._unlogged[rule]
                _log.warning("Suspended %s: %s (%s).", rule, breach.cause, breach.detail)
            except _TROUBLES as error:
                self._warn(
                    f"{rule} is stopped here, but its suspension could not be logged: {error}"
                )

    def _suspend(self, breach: Breach) -> None:
        with self._ctx.write.change():
            if not Rulings(self._ctx).suspensions(breach.rule.id):
                suspend_automatically(self._ctx, breach.rule.id, breach.cause, breach.detail)

    def _refresh(self) -> None:
        """Suspensions are read apart from the playbook, so that they hold even when it fails to load."""
        try:
            has_rulings = fires.remember(self._watch.new_lines(), self._memory)
            if self._watch.rules_changed() or has_rulings or self.trouble:
                self._reload()
                self._log_breaches()
                self._ctx.index.expire()
                logged = self._ctx.retrying(lambda: Rulings(self._ctx).suspended())
                self._memory.suspended = {
                    rule: it.cause for rule, it in self._unlogged.items()
                } | logged
            self._is_blind = False
        except _TROUBLES as error:
            self._is_blind = True
            self._warn(f"the log cannot be read, so a suspension could go unseen: {error}")

    def _reload(self) -> None:
        try:
            self._table, self.trouble = self._ctx.retrying(self._load), ""
        except _TROUBLES as error:
            self._warn(
                f"the playbook does not load whole, so the rules that last loaded are serving: {error}"
            )

    def _load(self, *, is_first: bool = False) -> Table:
        """With no last good playbook to fall back on, the rules that load serve, so that a stream can start."""
        self._ctx.reload()
        book = Book(self._ctx)
        documents = [rule.document for rule in book.rules] + [
            document for document, _ in book.broken
        ]
        self._watch.follow([book.settings.spec, *(document.file for document in documents)])
        if not is_first:
            book.require_whole("proposed", "shadow")
        terms = {rule.id: rule.term for rule in book.rules}
        self._unlogged = {
            rule: it for rule, it in self._unlogged.items() if it.rule.term == terms.get(rule)
        }
        serving = []
        for rule in book.rules:
            if rule.status == "active" and rule.approval:
                serving.append(
                    Serving(
                        rule.id, rule.definition, rule.kind_digest, rule.term, rule.document.digest
                    )
                )
                if book.has_other_kind(rule) and not rule.suspended:
                    detail = f"akinator.toml now has {book.settings.kind_digest}"
                    self._unlogged[rule.id] = Breach(serving[-1], "changed kind digest", detail)
        return Table(serving, book.spec)

    def _warn(self, trouble: str) -> None:
        if trouble != self.trouble:
            _log.warning("%s", trouble[0].upper() + trouble[1:])
        self.trouble = trouble


def router_for(ctx: Context, *, dry_run: bool = False) -> Router:
    """A router on this ledger, with its role and clock."""
    return Router(ctx.place, dry_run=dry_run, role=ctx.role, now=ctx.fixed_time)
