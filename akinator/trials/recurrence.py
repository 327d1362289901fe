"""How often the trouble behind a lesson was seen, before the lesson was written and since."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec import Struct

from akinator.model.documents import Failure, Knowledge
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.model.times import parse_time, stamp
from akinator.store.context import Context
from akinator.store.records import Record

# An outcome names a problem, and a problem names observations or failures.
_STEPS_TO_A_KEY = 2
_EARLIEST = parse_time("1000-01-01")  # earlier years are not written with four digits
_TIMES_SEEN = """SELECT at FROM entries
                 WHERE live AND key != '' AND type = 'observation' AND key = ? ORDER BY at"""


class Recurrence(Struct, frozen=True):
    """How often a lesson's signal was seen since it was written, and in as many days before."""

    keys: list[str]
    days: float
    before: int
    since: int


def recurrences(ctx: Context, lessons: Sequence[Knowledge]) -> dict[str, Recurrence]:
    """Return the recurrence of each dated lesson whose evidence leads to a key or a failure."""
    records = _evidence_and_its_leads(ctx, lessons)
    survivors = ctx.docs.merges.survivors()
    now = ctx.now()
    until = stamp(now)
    times_by_key: dict[str, list[str]] = {}
    found = {}
    for lesson in lessons:
        keys = _keys(lesson.refs("evidence"), records, _STEPS_TO_A_KEY)
        if not keys or not lesson.created or lesson.created >= until:
            continue
        keys = _with_merged(keys, survivors)
        for key in keys - times_by_key.keys():
            times_by_key[key] = _times_seen(ctx, key)
        found[lesson.id] = _recurrence(lesson.created, now, sorted(keys), times_by_key)
    return found


def _with_merged(keys: set[str], survivors: Mapping[str, str]) -> set[str]:
    """Return the keys, with every id under which one of these failures was recorded."""
    kept = {survivors.get(key, key) for key in keys}
    return kept | {merged for merged, survivor in survivors.items() if survivor in kept}


def _recurrence(
    created: str, now: datetime, keys: list[str], times_by_key: Mapping[str, list[str]]
) -> Recurrence:
    written = parse_time(created)
    age = now - written
    opening = stamp(written - min(age, written - _EARLIEST))
    before = since = 0
    for key in keys:
        times = times_by_key[key]
        until_written = bisect_right(times, created)
        before += until_written - bisect_left(times, opening)
        since += bisect_right(times, stamp(now)) - until_written
    return Recurrence(keys, round(age / timedelta(days=1), 1), before, since)


def _evidence_and_its_leads(ctx: Context, lessons: Sequence[Knowledge]) -> dict[str, Record]:
    """Fetch the records in which keys are sought, a level at a time for all lessons at once."""
    records = ctx.records.stored(ref for lesson in lessons for ref in lesson.refs("evidence"))
    for _ in range(_STEPS_TO_A_KEY):
        leads = {ref for record in records.values() for ref in _leads(record)}
        records |= ctx.records.stored(leads - records.keys())
    return records


def _leads(record: Record) -> list[str]:
    """Return the records that one names. Acts have no keys and are long, so they are left out."""
    if not isinstance(record, Entry) or record.type == "act":
        return []
    return [ref for ref in record.refs if not ref.startswith("a-")]


def _keys(refs: Iterable[str], records: Mapping[str, Record], steps_left: int) -> set[str]:
    """Return the keys and the failures that these records hold or lead to."""
    keys = set()
    for ref in refs:
        record = records.get(ref)
        if isinstance(record, Failure):
            keys.add(record.id)
        elif isinstance(record, Entry):
            keys |= {record.key, *record.keys}
            if steps_left:
                keys |= _keys(_leads(record), records, steps_left - 1)
    return keys - {""}


def _times_seen(ctx: Context, key: str) -> list[str]:
    """Return, in order, when a key was observed, with the dates that a failure's file lists."""
    times = [at for (at,) in ctx.log.query(_TIMES_SEEN, key)]
    if key.startswith("failure/"):
        failure = ctx.records.stored([key]).get(key)
        if isinstance(failure, Failure):
            times += _listed_times(failure)
    return sorted(times)


def _listed_times(failure: Failure) -> list[str]:
    times = []
    for occurrence in failure.occurrences:
        first_word = occurrence.partition(" ")[0]
        # An occurrence is free text, and need not begin with a date.
        with suppress(Refusal):
            times.append(stamp(parse_time(first_word)))
    return times
