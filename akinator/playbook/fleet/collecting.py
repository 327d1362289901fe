"""Bringing a fleet's audits, suspensions and counts into the ledger. Each is stored once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from akinator.model import ids
from akinator.model.results import command, counted
from akinator.playbook import entries, fires
from akinator.playbook.book import Book, PromotedRule
from akinator.playbook.fleet.counts import CountData, Series, logged_counts
from akinator.playbook.fleet.deployment import rule_names
from akinator.playbook.fleet.events import AuditEvent, CountEvent, SuspensionEvent
from akinator.playbook.fleet.reports import FleetReports
from akinator.playbook.grounds import Grounds
from akinator.playbook.routing import Fire, ServingRule
from akinator.playbook.situations import Situation, readings_of, time_of
from akinator.playbook.suspension import suspend_automatically
from akinator.store.context import Context


class CollectedReports(Struct, frozen=True):
    """What the ledger did not have yet.

    :ivar fires: By how many the rules' fires rose, audits included.
    :ivar suspended: The rules that were suspended.
    """

    fires: int
    audits: int
    suspended: list[str]
    notes: list[str]


def collect(ctx: Context, reports: FleetReports) -> CollectedReports:
    """Log what is new in a fleet's reports."""
    ctx.require_supervisor("collect a fleet's reports")
    collector = _Collector(Book(ctx))
    audits = collector.log_audits(reports.audits)
    unaudited = collector.log_counts(reports.counts.values())
    suspended = collector.log_suspensions(reports.suspensions)
    notes = [*reports.notes(), *collector.notes()]
    return CollectedReports(audits + unaudited, audits, suspended, notes)


class _Collector:
    """Stages the records of a fleet's events, under the ledger's names for their rules."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._ctx = book.ctx
        self._rules = _rules_by_fleet_name(book)
        self._unknown: Counter[str] = Counter()
        self._suspension_notes: list[str] = []

    def log_audits(self, audits: Sequence[AuditEvent]) -> int:
        """Log each audit as the fire that it is, and return how many are new."""
        found = []
        for audit in audits:
            if rule := self._rule_of(audit):
                features = readings_of(audit.features, self._book.spec, "features")
                at = time_of(audit.at, "at")
                situation = Situation(audit.entity, at, features, audit.situation_id)
                serving = ServingRule(rule.id, rule.definition, digest=rule.document.digest)
                found.append(Fire(serving, situation, audit=True))
        records = {entry.id: entry for entry in fires.as_entries(self._ctx, found)}
        for logged in self._ctx.log.with_ids(records):
            del records[logged.id]
        self._ctx.write.append(*records.values())
        return len(records)

    def log_counts(self, counts: Iterable[CountEvent]) -> int:
        """Log each total that has risen, and return how many unaudited fires that adds."""
        logged = logged_counts(self._ctx, [rule.id for rule in self._book.rules])
        added = 0
        for count in counts:
            rule = self._rule_of(count)
            if rule is None:
                continue
            nothing = CountData(count.version, count.series, fires=0, audits=0)
            before = logged.get(Series(rule.id, count.version, count.series), nothing)
            if count.fires > before.fires:
                self._log_count(rule, count)
                added += (count.fires - count.audits) - (before.fires - before.audits)
        return added

    def log_suspensions(self, suspensions: Sequence[SuspensionEvent]) -> list[str]:
        """Suspend the rules that the fleet stopped, and return their ids."""
        suspended = []
        for suspension in suspensions:
            rule = self._rule_of(suspension)
            # A later version was approved afresh, so what stopped this one does not stop it.
            if rule is None or rule.version != suspension.version:
                continue
            # With the same id each time, a report that is collected again undoes no resume.
            occasion = (suspension.term, suspension.cause, suspension.entity, suspension.at)
            record_id = ids.derived_id("decision", entries.SUSPENSION, *occasion)
            if self._ctx.log.get(record_id):
                continue
            grounds = Grounds(suspension.cause, suspension.detail)
            failure = suspend_automatically(self._ctx, rule.id, grounds, record_id)
            see = command("show", ids.short(failure))
            self._suspension_notes.append(f"Suspended {rule.id}. See `{see}`.")
            suspended.append(rule.id)
        return suspended

    def notes(self) -> Iterator[str]:
        yield from self._suspension_notes
        for rule, events in self._unknown.items():
            yield f"Skipped {counted(events, 'event')} of {rule}: no such approved rule loads here."

    def _log_count(self, rule: PromotedRule, count: CountEvent) -> None:
        data = CountData(count.version, count.series, count.fires, count.audits)
        parts = (rule.id, str(count.version), count.series, str(count.fires))
        observation = self._ctx.entry(
            "observation",
            id=ids.derived_id("observation", entries.COUNT, *parts),
            kind=entries.COUNT,
            detail=f"A fleet has let {rule.id} answer {counted(count.fires, 'situation')}",
            refs=(rule.id,),
            data=entries.as_data(data),
        )
        self._ctx.write.append(observation)

    def _rule_of(self, event: CountEvent | SuspensionEvent) -> PromotedRule | None:
        rule = self._rules[event.rule].get(event.version)
        if rule is None:
            self._unknown[f"{event.rule} version {event.version}"] += 1
        return rule


def _rules_by_fleet_name(book: Book) -> defaultdict[str, dict[int, PromotedRule]]:
    """Return the rule that each name and version stands for. One name may span several files."""
    names = rule_names(rule.definition.id for rule in book.rules)
    rules: defaultdict[str, dict[int, PromotedRule]] = defaultdict(dict)
    for rule in book.rules:
        for approved in book.rulings.ever_approved(rule.id):
            rules[names[rule.definition.id]][approved.version] = rule
    return rules
