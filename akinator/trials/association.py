"""Counts of what went along with a lesson. They show association only: easy work gets lessons too."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from akinator.model.documents import Failure, Knowledge
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.model.times import parse_time, stamp
from akinator.store.context import Context
from akinator.store.queries.starts import Starts
from akinator.store.records import Record
from akinator.trials.tally import Tally

NO_OUTCOME = "none"
_EARLIEST = parse_time("1000-01-01")


class Recurrence(Struct, frozen=True):
    """How often a lesson's signal was seen since it was written, and in as many days before that."""

    keys: list[str]
    days: float
    before: int
    since: int


class Association(Struct):
    """The starts that were given a lesson, by result, and by environment and result."""

    starts: int = 0
    outcomes: dict[str, int] = {}
    environments: dict[str, dict[str, int]] = {}
    recurrence: Recurrence | None = None
    note: str = "association only, not an effect"


def associations(
    ctx: Context, lessons: Sequence[Knowledge], tally: Tally
) -> dict[str, Association]:
    given = {
        (env, result or NO_OUTCOME): it
        for env, own in tally.given.items()
        for result, it in own.items()
    }
    recurrences = _recurrences(ctx, lessons)
    found = {it.id: Association(recurrence=recurrences.get(it.id)) for it in lessons}
    for (env, result), counts in sorted(given.items()):
        for lesson, count in counts.items():
            if it := found.get(lesson):
                it.starts += count
                it.outcomes[result] = it.outcomes.get(result, 0) + count
                it.environments.setdefault(env, {})[result] = count
    return found


def _recurrences(ctx: Context, lessons: Sequence[Knowledge]) -> dict[str, Recurrence]:
    records = ctx.records.stored(ref for it in lessons for ref in it.refs("evidence"))
    for _ in range(2):  # an outcome names a problem, and a problem names observations or failures
        records |= ctx.records.stored(
            {ref for it in records.values() for ref in _leads(it)} - records.keys()
        )

    @cache
    def times_seen(key: str) -> list[str]:
        failure = ctx.records.stored([key]).get(key) if key.startswith("failure/") else None
        listed = map(_time, failure.occurrences) if isinstance(failure, Failure) else ()
        return sorted([*Starts(ctx.index).times_seen(key), *filter(None, listed)])

    now, found = ctx.now(), {}
    for lesson in lessons:
        keys = sorted(_keys(lesson.refs("evidence"), records, 2))
        if keys and "" < lesson.created < (until := stamp(now)):
            written = parse_time(lesson.created)
            opening = stamp(written - min(now - written, written - _EARLIEST))
            seen = [times_seen(key) for key in keys]
            before = sum(bisect_right(it, lesson.created) - bisect_left(it, opening) for it in seen)
            since = sum(bisect_right(it, until) - bisect_right(it, lesson.created) for it in seen)
            found[lesson.id] = Recurrence(
                keys, round((now - written).total_seconds() / 86400, 1), before, since
            )
    return found


def _leads(record: Record) -> Sequence[str]:
    """Acts have no keys, and starts are long, so they are not read."""
    refs = record.refs if isinstance(record, Entry) and record.type != "act" else ()
    return [it for it in refs if not it.startswith("a-")]


def _keys(refs: Sequence[str], records: dict[str, Record], depth: int) -> set[str]:
    keys = set()
    for record in (records[ref] for ref in refs if ref in records):
        if isinstance(record, Failure):
            keys.add(record.id)
        elif isinstance(record, Entry):
            keys |= {record.key, *record.keys} | (
                _keys(_leads(record), records, depth - 1) if depth else set()
            )
    return keys - {""}


def _time(occurrence: str) -> str:
    """The date with which a failure file's occurrence begins, if it has one."""
    try:
        return stamp(parse_time(occurrence.partition(" ")[0]))
    except Refusal:
        return ""
