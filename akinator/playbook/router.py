"""A playbook at work: the routing table, kept in step with a ledger."""

import logging
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from akinator.model.choices import RoleName
from akinator.model.entries import Role
from akinator.model.errors import LedgerError
from akinator.playbook import fires
from akinator.playbook.book import Book
from akinator.playbook.grounds import changed_kind_in_settings
from akinator.playbook.router_log import RouterLog
from akinator.playbook.router_watch import RouterWatch
from akinator.playbook.routing import (
    Breach,
    Fire,
    Route,
    RoutingEvent,
    RoutingTable,
    ServingRule,
    to_model,
    without_rules,
)
from akinator.playbook.routing_memory import RoutingMemory
from akinator.playbook.rulings import Rulings
from akinator.playbook.situations import Line, arriving_lines
from akinator.playbook.spec import Spec
from akinator.playbook.suspension import suspend_automatically
from akinator.store.connection import FAILURES
from akinator.store.context import Context
from akinator.store.location import Location

# None of these may end a stream: the model can always answer instead.
_TROUBLES = (LedgerError, OSError, *FAILURES)
_logger = logging.getLogger("akinator.router")


class _PickledRouter(NamedTuple):
    """What travels to another process. Open files, locks and compiled conditions cannot."""

    root: str
    role: str
    now: datetime | None
    dry_run: bool
    rules: Sequence[ServingRule]
    spec: Spec
    memory: RoutingMemory
    unlogged: dict[str, Breach]


class Router:
    """Answers situations from a ledger's active rules. It can be pickled, and shared by threads.

    >>> router = Router("path/to/ledger")
    >>> router({"entity": "a", "at": "2027-01-02T07:00:00Z", "features": {"x": 2.8}})
    {'route': 'model', 'reason': 'no rule matches'}

    :ivar dry_run: Whether it writes nothing.
    :ivar trouble: Why the ledger's playbook is not the one that is serving, if it is not.
    """

    def __init__(
        self,
        root: str | Path | Location | None = None,
        *,
        dry_run: bool = False,
        role: RoleName | Role | None = None,
        now: str | datetime | None = None,
    ) -> None:
        self.dry_run = dry_run
        self._memory = RoutingMemory()
        # The breaches that stop a rule here, although the log does not say so yet.
        self._unlogged: dict[str, Breach] = {}
        self._attach(Context(root, role=role, now=now))
        if not dry_run:
            self._ctx.require_supervisor(
                "log a playbook's decisions, though it may route in a dry run"
            )
        # With no last good playbook to fall back on, the rules that load serve.
        self._table = self._ctx.retrying(lambda: self._compile(self._read_book()))
        self._refresh()

    def __getstate__(self) -> _PickledRouter:
        return _PickledRouter(
            root=str(self._ctx.root),
            role=self._ctx.role.value,
            now=self._ctx.fixed_time,
            dry_run=self.dry_run,
            # The last good playbook travels along, in case the ledger's no longer loads.
            rules=self._table.rules,
            spec=self._table.spec,
            # The copy reads the fires from the log, unless they were never written there.
            memory=self._memory if self.dry_run else RoutingMemory(),
            unlogged=self._unlogged,
        )

    def __setstate__(self, state: _PickledRouter) -> None:
        self.dry_run = state.dry_run
        self._memory = state.memory
        self._unlogged = state.unlogged
        self._table = RoutingTable(state.rules, state.spec)
        self._attach(Context(state.root, role=state.role, now=state.now))

    @property
    def spec(self) -> Spec:
        """The spec of the playbook that is serving."""
        return self._table.spec

    def route(self, situation: Line) -> Route:
        """Answer one situation: a mapping, or a line of JSON. A bad one gets the route `error`."""
        return self.route_all([situation])[0]

    __call__ = route

    def route_all(self, situations: Iterable[Line]) -> list[Route]:
        """Answer situations in order. Their fires are logged, in one write, before this returns."""
        # A slow source must not keep the other routers waiting.
        lines = list(situations)
        with self._lock, ExitStack() as held:
            try:
                if not self.dry_run:
                    held.enter_context(self._watch.turn())
            except OSError as error:
                self._warn(f"the caps cannot be shared with other routers: {error}")
                return [to_model(self.trouble) for _ in lines]
            return self._route_in_turn(lines)

    def route_stream(self, stream: BufferedIOBase) -> Iterator[list[Route]]:
        """Answer each line of a stream, and yield the answers without waiting for more lines."""
        for lines in arriving_lines(stream):
            yield self.route_all(lines)

    def close(self) -> None:
        """Flush the logged fires to the disk, and let go of the index."""
        self._log.flush()
        self._ctx.index.close()

    def _attach(self, ctx: Context) -> None:
        self.trouble = ""
        self._ctx = ctx
        self._log = RouterLog(ctx)
        self._watch = RouterWatch(ctx)
        self._lock = threading.Lock()
        # While the log cannot be read a suspension could go unseen, so no rule answers.
        self._is_blind = False

    def _route_in_turn(self, lines: list[Line]) -> list[Route]:
        if self._is_blind or self._watch.may_have_changed():
            self._refresh()
        if self._is_blind:
            return [to_model(self.trouble) for _ in lines]
        events: list[RoutingEvent] = []
        answers = [self._table.route(line, self._memory, events) for line in lines]
        if events and not self._log_events(events):
            return without_rules(answers, self.trouble)
        return answers

    def _log_events(self, events: list[RoutingEvent]) -> bool:
        """Log what routing did. If the fires cannot be, set `trouble` and return False."""
        for event in events:
            if isinstance(event, Breach):
                self._unlogged[event.rule.id] = event
        if self.dry_run:
            return True
        self._watch.announce_append()
        try:
            self._log.append(fires.as_entries(self._ctx, events))
        except _TROUBLES as error:
            self._forget_fires(events)
            self._log_breaches()
            self._warn(f"a rule's answer could not be logged: {error}")
            return False
        self._watch.note_own_append(self._log.last)
        self._log_breaches()
        return True

    def _forget_fires(self, events: list[RoutingEvent]) -> None:
        for event in events:
            if isinstance(event, Fire):
                self._memory.fires[event.rule.id].remove(event.situation.entity, event.situation.at)

    def _log_breaches(self) -> None:
        """Log the suspensions that are due. One that fails is tried again later."""
        if self.dry_run:
            return
        for rule, breach in list(self._unlogged.items()):
            try:
                self._ctx.retrying(partial(self._suspend, breach))
            except _TROUBLES as error:
                self._warn(
                    f"{rule} is stopped here, but its suspension could not be logged: {error}"
                )
            else:
                del self._unlogged[rule]
                _logger.warning("Suspended %s: %s.", rule, breach.grounds)

    def _suspend(self, breach: Breach) -> None:
        with self._ctx.write.change():
            # Another router may have seen the same breach first.
            if not Rulings(self._ctx).suspensions(breach.rule.id):
                suspend_automatically(self._ctx, breach.rule.id, breach.grounds)

    def _refresh(self) -> None:
        """Take in what others have logged or edited."""
        try:
            has_rulings = fires.remember(self._watch.new_lines(), self._memory)
            if self._watch.rules_changed() or has_rulings or self.trouble:
                self._reload()
                self._log_breaches()
                self._read_suspensions()
            self._is_blind = False
        except _TROUBLES as error:
            self._is_blind = True
            self._warn(f"the log cannot be read, so a suspension could go unseen: {error}")

    def _read_suspensions(self) -> None:
        """Read suspensions apart from the playbook, so that they hold when it fails to load."""
        self._ctx.index.expire()
        logged = self._ctx.retrying(lambda: Rulings(self._ctx).suspended())
        unlogged = {rule: str(breach.grounds) for rule, breach in self._unlogged.items()}
        self._memory.suspended = unlogged | logged

    def _reload(self) -> None:
        """Serve the ledger's playbook if it loads whole, and otherwise the last one that did."""

        def load_whole() -> RoutingTable:
            book = self._read_book()
            book.require_whole("proposed", "shadow")
            return self._compile(book)

        try:
            self._table = self._ctx.retrying(load_whole)
            self.trouble = ""
        except _TROUBLES as error:
            self._warn(
                "the playbook does not load whole, "
                f"so the rules that last loaded are serving: {error}"
            )

    def _read_book(self) -> Book:
        """Load the playbook, and watch its files. A broken one is watched for its mending."""
        self._ctx.reload()
        book = Book(self._ctx)
        files = [rule.document.file for rule in book.rules]
        files += [broken.document.file for broken in book.broken]
        self._watch.follow([book.settings.spec, *files])
        return book

    def _compile(self, book: Book) -> RoutingTable:
        """Return the table of the active rules, and bring the unlogged breaches up to date."""
        # A new approval or a resume ends a breach of the term before it.
        terms = {rule.id: rule.term for rule in book.rules}
        self._unlogged = {
            rule: breach
            for rule, breach in self._unlogged.items()
            if breach.rule.term == terms.get(rule)
        }
        table_rules = []
        for rule in book.rules:
            if rule.status != "active" or not rule.approval:
                continue
            serving = ServingRule(
                rule.id, rule.definition, rule.kind_digest, rule.term, rule.document.digest
            )
            table_rules.append(serving)
            if book.has_other_kind(rule) and not rule.suspended:
                grounds = changed_kind_in_settings(book.settings.kind_digest)
                self._unlogged[rule.id] = Breach(serving, grounds)
        return RoutingTable(table_rules, book.spec)

    def _warn(self, trouble: str) -> None:
        """Set `trouble`, and report it unless it is the same as before."""
        if trouble != self.trouble:
            _logger.warning("%s", trouble[0].upper() + trouble[1:])
        self.trouble = trouble


def router_for(ctx: Context, *, dry_run: bool = False) -> Router:
    """Return a router on this ledger, with its role and clock."""
    return Router(ctx.location, dry_run=dry_run, role=ctx.role, now=ctx.fixed_time)
