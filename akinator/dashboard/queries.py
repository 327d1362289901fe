"""Bounded reads of a log of any size, for a view of many records at once."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from akinator.store.log import Log
from akinator.store.schema import as_json


def count_by_kind(log: Log) -> defaultdict[str, Counter[str]]:
    """Return how many records there are of each type, by class, kind or status."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    sql = "SELECT type, kind, count(*) FROM entries WHERE live GROUP BY type, kind"
    for record_type, kind, count in log.query(sql):
        counts[record_type][kind] = count
    return counts


def latest(log: Log, record_type: str, kinds: Iterable[str], most: int) -> list[str]:
    """Return the ids of the newest records of these kinds, newest first."""
    # The index is sorted by time within a kind, so the newest of each kind are cheap to find, and
    # only those are sorted together.
    sql = """
        SELECT id FROM entries WHERE n IN (
            SELECT own.n FROM json_each(?2) CROSS JOIN entries own ON own.n IN (
                SELECT n FROM entries WHERE live AND type = ?1 AND kind = json_each.value
                ORDER BY at DESC, id DESC LIMIT ?3))
        ORDER BY at DESC, id DESC LIMIT ?3"""
    return [record_id for (record_id,) in log.query(sql, record_type, as_json(kinds), most)]


def times_cited(log: Log, targets: Iterable[str]) -> Counter[str]:
    """Return how many log records cite each target."""
    sql = """
        SELECT target, count(*) FROM cites
        WHERE target IN (SELECT value FROM json_each(?)) GROUP BY target"""
    return Counter(dict(log.query(sql, as_json(targets))))


def latest_citing(
    log: Log,
    targets: Iterable[str],
    *,
    most: int,
    routine_kinds: Collection[str],
    most_routine: int,
) -> list[str]:
    """Return the ids of the newest records that cite each target.

    Records of the routine kinds have an allowance of their own, so that neither sort crowds out
    the other. Every target's newest comes before any target's second.
    """
    sql = """
        WITH citing AS (
            SELECT target, id, at, +kind IN (SELECT value FROM json_each(?2)) AS is_routine
            FROM cites CROSS JOIN entries ON n = entry
            WHERE target IN (SELECT value FROM json_each(?1))
        ), ranked AS (
            SELECT id, at, is_routine, row_number() OVER (
                PARTITION BY target, is_routine ORDER BY at DESC, id DESC) AS place
            FROM citing
        )
        SELECT id FROM ranked WHERE place <= iif(is_routine, ?4, ?3)
        ORDER BY place, is_routine, at DESC, id DESC"""
    rows = log.query(sql, as_json(targets), as_json(routine_kinds), most, most_routine)
    return [record_id for (record_id,) in rows]
