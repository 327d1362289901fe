"""Observations by key, counted in SQL because there may be a million of them."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.json import decode

from akinator.model import limits
from akinator.store.log import Log
from akinator.store.schema import as_json

# SQLite uses that partial index only if the query repeats its condition, `live AND key != ''`.
_KEYED = "entries INDEXED BY entries_by_key WHERE live AND key != '' AND type = 'observation'"
_END_OF_TIME = "9"  # sorts after every stamped time
_ON_TWO_DAYS = "substr(min(at), 1, 10) != substr(max(at), 1, 10)"
_BY_TWO_WRITERS = "min(by) != max(by)"


class Sightings(NamedTuple):
    """How often a key was seen, and the ids of the latest observations."""

    times: int
    is_spread: bool  # over two days, or two writers
    latest: list[str]


class FailureSightings(NamedTuple):
    """A failure's live observations, and whether the one that recorded it is among them."""

    times: int
    has_origin: bool


def failure_sightings(log: Log, failure_ids: Iterable[str]) -> dict[str, FailureSightings]:
    """Return the sightings of each of these failures that has any."""
    sql = f"""SELECT key, count(*), max(kind = 'failure') FROM {_KEYED}
              AND key IN (SELECT value FROM json_each(?))
              AND id NOT IN (SELECT value FROM json_each(?)) GROUP BY key"""
    rows = log.query(sql, as_json(failure_ids), as_json(log.withdrawn()))
    return {key: FailureSightings(times, bool(has_origin)) for key, times, has_origin in rows}


def keys_seen(log: Log, at_least: int, prefix: str = "") -> list[str]:
    """Return the keys with a prefix that were observed at least this often."""
    # Unlike LIKE, a range up to the last character of Unicode can use the index.
    sql = f"""SELECT key FROM {_KEYED} AND key >= ?1 AND key < ?1 || char(0x10FFFF)
              GROUP BY key HAVING count(*) >= ?2"""
    return [key for (key,) in log.query(sql, prefix, at_least)]


def count_until(log: Log, key: str, until: str = _END_OF_TIME) -> int:
    """Count a key's observations up to a time."""
    [(count,)] = log.query(f"SELECT count(*) FROM {_KEYED} AND key = ? AND at <= ?", key, until)
    return int(count)


def sightings(log: Log, key: str, *, after: str, skip: int, without: Iterable[str]) -> Sightings:
    """Return a key's observations after a time, less the oldest `skip` and the ids `without`."""
    later = f"""SELECT at, id, by FROM {_KEYED} AND key = ?1 AND at > ?2
                ORDER BY at, id LIMIT -1 OFFSET ?3"""
    sql = f"""SELECT count(*), {_ON_TWO_DAYS} OR {_BY_TWO_WRITERS}, json_group_array(id)
              FROM ({later}) WHERE id NOT IN (SELECT value FROM json_each(?4))"""
    [(times, is_spread, record_ids)] = log.query(sql, key, after, skip, as_json(without))
    return Sightings(times, bool(is_spread), decode(record_ids)[-limits.CITATIONS :])


def keys_of(log: Log, record_ids: Iterable[str]) -> dict[str, str]:
    """Return the key of each of these records that is an observation with one."""
    sql = """SELECT id, key FROM entries WHERE id IN (SELECT value FROM json_each(?))
             AND +live AND +type = 'observation' AND +key != ''"""
    return dict(log.query(sql, as_json(record_ids)))
