"""Starts and their outcomes, read in bulk and with only the fields that measuring needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, cast

import msgspec

from akinator.model.entries import Entry, verdict
from akinator.store.documents import as_json
from akinator.store.index import LOG, Index
from akinator.store.log import Log

_STARTS = "live AND type = 'act' AND kind = 'start'"
_OUTCOMES = "live AND type = 'observation' AND kind = 'outcome'"
_CHOSEN = "id IN (SELECT value FROM json_each(?)) AND +live AND +type = 'act' AND +kind = 'start'"


class Outcome(msgspec.Struct, gc=False):
    id: str
    at: str
    role: str = ""
    result: str = ""
    detail: str = ""
    refs: tuple[str, ...] = ()
    cost: dict[str, float] | None = None


class _Extra(msgspec.Struct, frozen=True, gc=False):
    resumes: Any = ""
    trial: Any = ""


class Start(msgspec.Struct, gc=False):
    id: str
    at: str
    role: str = ""
    what: str = ""
    run: str = ""
    category: str = ""
    data: _Extra = _Extra()
    # Derived, so named as no log line would name them. The result is that of the outcome that counts.
    outcomes: tuple[Outcome, ...] = msgspec.field(default=(), name="(outcomes)")
    result: str = msgspec.field(default="", name="(result)")


class Carried(msgspec.Struct, gc=False):
    """What a start was given, where, and the coins that were tossed for it."""

    id: str
    knowledge: frozenset[str] = frozenset()
    trial: dict[str, float] = {}
    digests: dict[str, str] = {}
    env: dict[str, str] = {}
    data: _Extra = _Extra()


class Starts:
    """Starts come oldest first, with their outcomes. Corrected starts and outcomes are left out."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._log = Log(index)

    def all(self) -> list[Start]:
        return self._judged(self._read(_STARTS), self._stream(Outcome, _OUTCOMES))

    def latest(self, count: int) -> list[Start]:
        newest = f"SELECT n FROM entries WHERE {_STARTS} ORDER BY at DESC, id DESC LIMIT ?"
        return self._with_outcomes(self._read(f"n IN ({newest})", count))

    def with_ids(self, start_ids: Iterable[str]) -> list[Start]:
        return self._with_outcomes(self._read(_CHOSEN, as_json(start_ids)))

    def of_work(self, pattern: str, count: int, *, is_exact: bool = False) -> list[Start]:
        """The latest starts of one piece of work, or of all whose name matches a wildcard."""
        test = "key = ?" if is_exact else "key GLOB ?"
        newest = f"""SELECT n FROM entries INDEXED BY entries_by_key
                     WHERE live AND key != '' AND type = 'act' AND {test} ORDER BY at DESC, id DESC LIMIT ?"""
        name = pattern if is_exact else pattern.replace("[!", "[^")
        return self._with_outcomes(self._read(f"n IN ({newest}) AND +kind = 'start'", name, count))

    def of_run(self, run: str, work: str | None = None) -> list[Start]:
        test = "json_extract(data, '$.run') = ?"
        if work is None:
            return self._with_outcomes(self._read(f"{_STARTS} AND {test}", run))
        same_work = "live AND key != '' AND type = 'act' AND +kind = 'start' AND key = ?"
        return self._with_outcomes(self._read(f"{same_work} AND {test}", work, run))

    def runs(self) -> list[str]:
        sql = f"SELECT DISTINCT json_extract(data, '$.run') FROM entries WHERE {_STARTS} ORDER BY 1"
        return [run for (run,) in self._log.query(sql) if run]

    def carried(self, start_ids: Iterable[str] | None = None) -> Iterator[Carried]:
        """What these starts carried, or all, oldest first."""
        where, parameters = (_STARTS, ()) if start_ids is None else (_CHOSEN, (as_json(start_ids),))
        return self._stream(Carried, f"{where} ORDER BY at, line, id", *parameters)

    def times_seen(self, key: str) -> list[str]:
        """When each observation with this key was made, in order."""
        sql = "SELECT at FROM entries WHERE live AND key != '' AND type = 'observation' AND key = ? ORDER BY at"
        return [at for (at,) in self._log.query(sql, key)]

    def citing(self, targets: Iterable[str], *types: str) -> list[Entry]:
        """The live records of these types that name one of the targets in `refs`."""
        sql = """SELECT DISTINCT entries.id FROM cites CROSS JOIN entries ON n = entry
                 WHERE target IN (SELECT value FROM json_each(?)) AND field = 'refs'
                 AND +entries.type IN (SELECT value FROM json_each(?))"""
        found = [it for (it,) in self._log.query(sql, as_json(targets), as_json(types))]
        return self._log.live(self._log.with_ids(found)) if found else []

    def _read(self, where: str, *parameters: object) -> list[Start]:
        """Within one millisecond, the order of the lines decides."""
        return list(self._stream(Start, f"{where} ORDER BY at, line, id", *parameters))

    def _with_outcomes(self, starts: list[Start]) -> list[Start]:
        if not starts:
            return []
        citing = "SELECT entry FROM cites WHERE target IN (SELECT value FROM json_each(?)) AND field = 'refs'"
        where = f"n IN ({citing}) AND +type = 'observation' AND +kind = 'outcome'"
        return self._judged(starts, self._stream(Outcome, where, as_json(it.id for it in starts)))

    def _judged(self, starts: list[Start], outcomes: Iterable[Outcome]) -> list[Start]:
        withdrawn = self._log.withdrawn()
        by_start: defaultdict[str, list[Outcome]] = defaultdict(list)
        for outcome in outcomes:
            if outcome.id not in withdrawn:
                for target in outcome.refs:
                    by_start[target].append(outcome)
        for start in starts:
            if own := by_start.get(start.id):
                counting = verdict(cast(list[Entry], own)) if len(own) > 1 else own[0]
                start.outcomes, start.result = tuple(own), counting.result if counting else ""
        return [start for start in starts if start.id not in withdrawn]

    def _stream(self, shape: type[Any], where: str, *parameters: object) -> Iterator[Any]:
        self._index.need(*LOG)
        decode = msgspec.json.Decoder(shape).decode
        rows = self._index.db.execute(
            f"SELECT CAST(data AS BLOB) FROM entries WHERE {where}", parameters
        )
        return (decode(data) for (data,) in rows)
