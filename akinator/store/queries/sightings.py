"""Observations by key, counted in SQL because there may be a million of them."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.json import decode

from akinator.model import limits
from akinator.store.documents import as_json
from akinator.store.log import Log

_KEYED = "entries INDEXED BY entries_by_key WHERE live AND key != '' AND type = 'observation'"


class Sightings(NamedTuple):
    times: int
    is_spread: bool  # over two days, or two writers
    latest: list[str]


def failure_sightings(log: Log, failure_ids: Iterable[str]) -> dict[str, tuple[int, bool]]:
    """For each failure, how many live observations it has, and whether one of them is the one that recorded it."""
    sql = f"""SELECT key, count(*), max(kind = 'failure') FROM {_KEYED} AND key IN (SELECT value FROM json_each(?))
              AND id NOT IN (SELECT value FROM json_each(?)) GROUP BY key"""
    rows = log.query(sql, as_json(failure_ids), as_json(log.withdrawn()))
    return {key: (count, bool(has_origin)) for key, count, has_origin in rows}


def keys_seen(log: Log, at_least: int) -> list[str]:
    return [
        row[0]
        for row in log.query(
            f"SELECT key FROM {_KEYED} GROUP BY key HAVING count(*) >= ?", at_least
        )
    ]


def count_until(log: Log, key: str, until: str = "9") -> int:
    return int(
        log.query(f"SELECT count(*) FROM {_KEYED} AND key = ? AND at <= ?", key, until)[0][0]
    )


def sightings(log: Log, key: str, *, after: str, skip: int, without: Iterable[str]) -> Sightings:
    """A key's observations after a time, less the oldest few and some by name."""
    rows = f"SELECT at, id, by FROM {_KEYED} AND key = ?1 AND at > ?2 ORDER BY at, id LIMIT -1 OFFSET ?3"
    spread = "substr(min(at), 1, 10) != substr(max(at), 1, 10) OR min(by) != max(by)"
    sql = f"""SELECT count(*), {spread}, json_group_array(id) FROM ({rows})
              WHERE id NOT IN (SELECT value FROM json_each(?4))"""
    times, is_spread, names = log.query(sql, key, after, skip, as_json(without))[0]
    return Sightings(times, bool(is_spread), decode(names)[-limits.CITATIONS :])


def keys_of(log: Log, record_ids: Iterable[str]) -> dict[str, str]:
    """The key of each of these records that is an observation with one."""
    sql = """SELECT id, key FROM entries
             WHERE id IN (SELECT value FROM json_each(?)) AND +live AND +type = 'observation' AND +key != ''"""
    return dict(log.query(sql, as_json(record_ids)))
