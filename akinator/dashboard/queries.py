"""Bounded reads of a log of any size, for a view of many records at once."""

from collections import Counter
from collections.abc import Collection, Iterable

from akinator.store.documents import as_json
from akinator.store.log import Log

_CITATIONS_SORTED = 100_000


def kinds(log: Log) -> dict[str, dict[str, int]]:
    """How many records there are of each type, by class, kind or status."""
    found: dict[str, dict[str, int]] = {}
    for record_type, kind, count in log.query(
        "SELECT type, kind, count(*) FROM entries WHERE live GROUP BY 1, 2"
    ):
        found.setdefault(record_type, {})[kind] = count
    return found


def latest(log: Log, record_type: str, of_kinds: Iterable[str], most: int) -> list[str]:
    """The ids of the newest records of these kinds, newest first."""
    sql = """SELECT id FROM entries WHERE n IN (
                 SELECT own.n FROM json_each(?2) CROSS JOIN entries own ON own.n IN (
                     SELECT n FROM entries WHERE live AND type = ?1 AND kind = json_each.value
                     ORDER BY at DESC, id DESC LIMIT ?3))
             ORDER BY at DESC, id DESC LIMIT ?3"""
    return [row[0] for row in log.query(sql, record_type, as_json(of_kinds), most)]


def times_cited(log: Log, targets: Iterable[str]) -> Counter[str]:
    sql = "SELECT target, count(*) FROM cites WHERE target IN (SELECT value FROM json_each(?)) GROUP BY target"
    return Counter(dict(log.query(sql, as_json(targets))))


def latest_citing(log: Log, cited: dict[str, int], each: int, but: Collection[str]) -> list[str]:
    """The newest few records that cite each target, but for some kinds. `cited` is what `times_cited` gave.

    Finding the newest means reading them all, so the most cited targets are passed over once that gets costly.
    """
    targets, cost = [], 0
    for target in sorted(cited, key=lambda it: (cited[it], it)):
        if (cost := cost + cited[target]) <= _CITATIONS_SORTED:
            targets.append(target)
    sql = """SELECT id FROM (
                 SELECT id, at, row_number() OVER (PARTITION BY target ORDER BY at DESC, id DESC) AS place
                 FROM cites CROSS JOIN entries ON n = entry WHERE target IN (SELECT value FROM json_each(?))
                 AND +kind NOT IN (SELECT value FROM json_each(?)))
             WHERE place <= ? ORDER BY place, at DESC, id DESC"""
    return [row[0] for row in log.query(sql, as_json(targets), as_json(but), each)]
