"""Starts and their outcomes, read in bulk and with only the fields that measuring needs.

In SQL, a `+` before a column keeps SQLite from choosing that column's index over a better one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar, cast

import msgspec

from akinator.model.entries import Entry, verdict
from akinator.store.index import LOG, Index
from akinator.store.log import Log
from akinator.store.schema import as_json

T = TypeVar("T")

_STARTS = "live AND type = 'act' AND kind = 'start'"
_OUTCOMES = "live AND type = 'observation' AND kind = 'outcome'"
_STARTS_WITH_IDS = """id IN (SELECT value FROM json_each(?))
                      AND +live AND +type = 'act' AND +kind = 'start'"""
# Within one millisecond, the order of the lines decides.
_OLDEST_FIRST = "ORDER BY at, line, id"
_NEWEST = "ORDER BY at DESC, id DESC LIMIT ?"


class Outcome(msgspec.Struct, gc=False):
    """How a start turned out, as one observation reports it."""

    id: str
    at: str
    role: str = ""
    result: str = ""
    detail: str = ""
    refs: tuple[str, ...] = ()
    cost: dict[str, float] | None = None


class _StartData(msgspec.Struct, frozen=True, gc=False):
    """A start's `data`. Any JSON may stand there, so no type is demanded."""

    resumes: Any = ""  # the id of the first start, if this one continues it
    trial: Any = ""  # `all` if one coin decided for all its lessons


class Start(msgspec.Struct, gc=False):
    """A start, with its outcomes and the result of the one that counts."""

    id: str
    at: str
    role: str = ""
    what: str = ""
    run: str = ""
    category: str = ""
    data: _StartData = _StartData()
    # These two are derived. Their JSON names are odd so that no log line can set them.
    outcomes: tuple[Outcome, ...] = msgspec.field(default=(), name="(outcomes)")
    result: str = msgspec.field(default="", name="(result)")

    @property
    def first_id(self) -> str:
        """The id of the start that this one resumes, or else its own."""
        return str(self.data.resumes or self.id)


class Carried(msgspec.Struct, gc=False):
    """What a start was given, where, and the coins that were tossed for it."""

    id: str
    knowledge: frozenset[str] = frozenset()
    trial: dict[str, float] = {}
    digests: dict[str, str] = {}
    env: dict[str, str] = {}
    data: _StartData = _StartData()


def result_of(outcomes: Sequence[Outcome]) -> str:
    """Return the result of the outcome that counts, or "" if there is none."""
    if len(outcomes) == 1:
        return outcomes[0].result
    # An Outcome has every field of an Entry that `verdict` reads.
    counting = verdict(cast(Sequence[Entry], outcomes))
    return counting.result if counting else ""


class Starts:
    """Reads starts, oldest first, with their outcomes. Corrected ones of both are left out."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._log = Log(index)

    def all(self) -> list[Start]:
        """Return every start."""
        return self._judged(self._read(_STARTS), self._stream(Outcome, _OUTCOMES))

    def latest(self, count: int) -> list[Start]:
        """Return the latest starts."""
        newest = f"SELECT n FROM entries WHERE {_STARTS} {_NEWEST}"
        return self._select(f"n IN ({newest})", count)

    def with_ids(self, start_ids: Iterable[str]) -> list[Start]:
        """Return the starts that have these ids."""
        return self._select(_STARTS_WITH_IDS, as_json(start_ids))

    def of_work(self, work: str, count: int) -> list[Start]:
        """Return the latest starts of one piece of work."""
        return self._latest_by_work("key = ?", work, count)

    def of_work_like(self, pattern: str, count: int) -> list[Start]:
        """Return the latest starts of all work whose name matches a shell wildcard."""
        sqlite_pattern = pattern.replace("[!", "[^")
        return self._latest_by_work("key GLOB ?", sqlite_pattern, count)

    def of_run(self, run: str, work: str | None = None) -> list[Start]:
        """Return the starts of a run, or only those of one piece of work in it."""
        in_run = "json_extract(data, '$.run') = ?"
        if work is None:
            return self._select(f"{_STARTS} AND {in_run}", run)
        same_work = "live AND key != '' AND type = 'act' AND +kind = 'start' AND key = ?"
        return self._select(f"{same_work} AND {in_run}", work, run)

    def runs(self) -> list[str]:
        """Return the name of every run."""
        sql = f"SELECT DISTINCT json_extract(data, '$.run') FROM entries WHERE {_STARTS} ORDER BY 1"
        return [run for (run,) in self._log.query(sql) if run]

    def carried(self, start_ids: Iterable[str] | None = None) -> Iterator[Carried]:
        """Yield what these starts carried, or what every start did."""
        if start_ids is None:
            return self._stream(Carried, f"{_STARTS} {_OLDEST_FIRST}")
        return self._stream(Carried, f"{_STARTS_WITH_IDS} {_OLDEST_FIRST}", as_json(start_ids))

    def citing(self, targets: Iterable[str], *types: str) -> list[Entry]:
        """Return the live records of these types that name one of the targets in `refs`."""
        sql = """SELECT DISTINCT entries.id FROM cites CROSS JOIN entries ON n = entry
                 WHERE target IN (SELECT value FROM json_each(?)) AND field = 'refs'
                 AND +entries.type IN (SELECT value FROM json_each(?))"""
        rows = self._log.query(sql, as_json(targets), as_json(types))
        return self._log.live(self._log.with_ids(record_id for (record_id,) in rows))

    def _latest_by_work(self, condition: str, name: str, count: int) -> list[Start]:
        newest = f"""SELECT n FROM entries INDEXED BY entries_by_key
                     WHERE live AND key != '' AND type = 'act' AND {condition} {_NEWEST}"""
        return self._select(f"n IN ({newest}) AND +kind = 'start'", name, count)

    def _select(self, where: str, *parameters: object) -> list[Start]:
        """Return some starts, reading only the outcomes that name them."""
        starts = self._read(where, *parameters)
        if not starts:
            return []
        citing = """SELECT entry FROM cites
                    WHERE target IN (SELECT value FROM json_each(?)) AND field = 'refs'"""
        their_outcomes = f"n IN ({citing}) AND +type = 'observation' AND +kind = 'outcome'"
        start_ids = as_json(start.id for start in starts)
        return self._judged(starts, self._stream(Outcome, their_outcomes, start_ids))

    def _read(self, where: str, *parameters: object) -> list[Start]:
        return list(self._stream(Start, f"{where} {_OLDEST_FIRST}", *parameters))

    def _judged(self, starts: list[Start], outcomes: Iterable[Outcome]) -> list[Start]:
        """Return the starts that are not withdrawn, each with its outcomes and result set."""
        withdrawn = self._log.withdrawn()
        by_start: defaultdict[str, list[Outcome]] = defaultdict(list)
        for outcome in outcomes:
            if outcome.id not in withdrawn:
                for target in outcome.refs:
                    by_start[target].append(outcome)
        for start in starts:
            if start.id in by_start:
                start.outcomes = tuple(by_start[start.id])
                start.result = result_of(start.outcomes)
        return [start for start in starts if start.id not in withdrawn]

    def _stream(self, shape: type[T], where: str, *parameters: object) -> Iterator[T]:
        """Decode the matching records one at a time, as only the fields of `shape`."""
        self._index.need(*LOG)
        decode = msgspec.json.Decoder(shape).decode
        sql = f"SELECT CAST(data AS BLOB) FROM entries WHERE {where}"
        return (decode(data) for (data,) in self._index.db.execute(sql, parameters))
