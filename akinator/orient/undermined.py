"""Decisions whose ground has moved since they were made."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Raw, Struct, msgpack

from akinator.model.debts import Debt
from akinator.model.documents import ENDED_STATUSES, Knowledge, Rule
from akinator.model.entries import Entry
from akinator.model.results import clipped, command, counted
from akinator.store.context import Context
from akinator.store.queries.growth import Growth, LogMark
from akinator.store.queries.starts import Starts

LISTED = 500
_LONGEST_TEXT = 80
_SAVED_AFTER_ROWS = 5000


class _Decision(Struct, frozen=True, order=True, array_like=True, gc=False):
    at: str
    id: str


class _CitedWording(NamedTuple):
    record: str
    digest: str


class _Resting(Struct, array_like=True, gc=False):
    """Some of the decisions that rest on one wording of one record."""

    record: str
    digest: str
    # An encoded list of `_Decision`. Most records are unchanged, and theirs is never decoded.
    # With 200,000 decisions, loading the basis takes 9 ms this way, and 100 ms decoded.
    decisions: Raw


class _Basis(Struct):
    """What all decisions rest on, as far as the log had come at `mark`."""

    mark: LogMark = LogMark()
    resting: list[_Resting] = []


def undermined(ctx: Context, knowledge: Sequence[Knowledge]) -> Iterator[Debt]:
    """Yield the latest live decisions that rest on something that has ended or been reworded."""
    basis = _basis(ctx)
    records = _records_rested_on(ctx, basis, knowledge)
    shaken = _shaken(ctx, basis, records)
    if not shaken:
        return
    for decision in reversed(ctx.log.with_ids(shaken[-LISTED:])):
        changes = _changes_under(decision, records)
        if changes:
            yield _debt(decision, changes)
    earlier = len(shaken) - LISTED
    if earlier > 0:
        text = f"{counted(earlier, 'more decision')}, listed as those above are settled"
        yield Debt("undermined", "earlier", text, [command("log", "--type", "decision")])


def _debt(decision: Entry, changes: list[str]) -> Debt:
    text = f"{clipped(decision.what, _LONGEST_TEXT)} (rests on {'; '.join(changes)})"
    commands = [
        command("decide", f"{decision.id} still stands", "--refs", decision.id),
        command("correct", decision.id, "--why", "What it rested on no longer holds"),
    ]
    return Debt("undermined", decision.id, text, commands)


def _records_rested_on(
    ctx: Context, basis: _Basis, knowledge: Sequence[Knowledge]
) -> dict[str, Knowledge | Rule]:
    records: dict[str, Knowledge | Rule] = {lesson.id: lesson for lesson in knowledge}
    rule_ids = {group.record for group in basis.resting if group.record.startswith("rule/")}
    if rule_ids:
        for rule in ctx.docs.with_ids("rule", rule_ids):
            assert isinstance(rule, Rule)
            records[rule.id] = rule
    return records


def _shaken(ctx: Context, basis: _Basis, records: Mapping[str, Knowledge | Rule]) -> list[str]:
    """Return the ids of the undermined decisions that no later one has taken up, oldest first."""
    decode = msgpack.Decoder(list[_Decision]).decode
    decisions = set()
    for group in basis.resting:
        if group.record in records and _change(records[group.record], group.digest):
            decisions.update(decode(group.decisions))
    if not decisions:
        return []
    shaken = [decision.id for decision in sorted(decisions)]
    # A correction is a decision too, so this also drops those that were withdrawn.
    later = Starts(ctx.index).citing(shaken, "decision")
    taken_up = {ref for decision in later for ref in decision.refs}
    return [decision_id for decision_id in shaken if decision_id not in taken_up]


def _changes_under(decision: Entry, records: Mapping[str, Knowledge | Rule]) -> list[str]:
    changes = [
        _change(records[cited], decision.digests.get(cited, ""))
        for cited in decision.knowledge
        if cited in records
    ]
    return [change for change in changes if change]


def _change(record: Knowledge | Rule, digest_when_cited: str) -> str:
    """Return what has happened to a record since it was cited, if anything."""
    if record.status in (*ENDED_STATUSES, "superseded"):
        return f"{record.id}, since {record.status}"
    if digest_when_cited and digest_when_cited != record.digest:
        return f"{record.id}, since reworded"
    return ""


def _basis(ctx: Context) -> _Basis:
    """Return what all decisions rest on. The index keeps it, so only new decisions are read."""
    growth = Growth(ctx.log)
    saved = ctx.index.recall("basis", _Basis)
    if saved is None or not growth.only_grew(saved.mark):
        basis = _Basis(growth.mark, _resting_since(growth, LogMark()))
        ctx.index.remember("basis", basis)
        return basis
    basis = _Basis(growth.mark, saved.resting + _resting_since(growth, saved.mark))
    if basis.mark.row - saved.mark.row > _SAVED_AFTER_ROWS:
        ctx.index.remember("basis", basis)
    return basis


def _resting_since(growth: Growth, mark: LogMark) -> list[_Resting]:
    by_wording: defaultdict[_CitedWording, list[_Decision]] = defaultdict(list)
    for entry in growth.gained_decisions(mark):
        decision = _Decision(entry.at, entry.id)
        for cited in entry.knowledge:
            by_wording[_CitedWording(cited, entry.digests.get(cited, ""))].append(decision)
    return [
        _Resting(wording.record, wording.digest, Raw(msgpack.encode(decisions)))
        for wording, decisions in by_wording.items()
    ]
