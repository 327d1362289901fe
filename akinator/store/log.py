"""Reading the log from the index: this tree's lines and the outbox's, folded into records."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import msgspec

from akinator.model.entries import Entry, verdict
from akinator.store.documents import as_json
from akinator.store.index import LOG, Index

CitingField = Literal["refs", "knowledge", "decision", "approved_by"]
decode_entry = msgspec.json.Decoder(Entry).decode


class Log:
    """Lists of records come oldest first. `kind` is a class, an observation's kind, or a problem's status."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def query(self, sql: str, *parameters: object) -> list[Any]:
        """For other modules of the store."""
        self._index.need(*LOG)
        return self._index.query(sql, *parameters)

    def _entries(self, source: str, *parameters: object, last: int = -1) -> list[Entry]:
        rows = self.query(
            f"SELECT data FROM {source} ORDER BY at DESC, id DESC LIMIT {last:d}", *parameters
        )
        return [decode_entry(row[0]) for row in reversed(rows)]

    def get(self, record_id: str) -> Entry | None:
        return next(iter(self.with_ids([record_id])), None)

    def with_ids(self, record_ids: Iterable[str]) -> list[Entry]:
        return self._entries(
            "entries WHERE id IN (SELECT value FROM json_each(?)) AND +live", as_json(record_ids)
        )

    def select(
        self,
        record_type: str | None = None,
        kind: str | None = None,
        *,
        key: str | None = None,
        since: str | None = None,
        last: int = -1,
    ) -> list[Entry]:
        """Records, or the `last` few of them. `key` is an observation's key or a start's work."""
        where, parameters = _where(record_type, kind, key, since)
        return self._entries(f"entries WHERE {where}", *parameters, last=last)

    def count(
        self, record_type: str | None = None, kind: str | None = None, *, key: str | None = None
    ) -> int:
        where, parameters = _where(record_type, kind, key, None)
        return int(self.query(f"SELECT count(*) FROM entries WHERE {where}", *parameters)[0][0])

    def stream(self, record_type: str | None, record_id: str | None) -> Iterator[str]:
        """Records as JSON text, with the fields that this version does not know, one at a time."""
        self._index.need(*LOG)
        where, parameters = _where(record_type, None, None, None)
        if record_id:
            where, parameters = f"id = ? AND +({where})", [record_id, *parameters]
        rows = self._index.db.execute(
            f"SELECT data FROM entries WHERE {where} ORDER BY at, id", parameters
        )
        return (row[0] for row in rows)

    def citing(
        self, target: str, field: CitingField = "refs", *, kind: str | None = None, last: int = -1
    ) -> list[Entry]:
        source = "cites CROSS JOIN entries ON n = entry WHERE target = ? AND field = ? AND kind = ifnull(?, kind)"
        return self._entries(source, target, field, kind, last=last)

    def about(self, targets: Iterable[str], kind: str) -> list[Entry]:
        """The records of a kind whose refs name any of these."""
        citing = "SELECT entry FROM cites WHERE target IN (SELECT value FROM json_each(?)) AND field = 'refs'"
        return self._entries(f"entries WHERE n IN ({citing}) AND +kind = ?", as_json(targets), kind)

    def count_citing(self, target: str, field: CitingField) -> int:
        return int(
            self.query("SELECT count(*) FROM cites WHERE target = ? AND field = ?", target, field)[
                0
            ][0]
        )

    def resting_on(self, target: str, last: int) -> tuple[list[Entry], int]:
        """The latest live decisions that rest on a record, and how many there are in all."""
        source = """cites CROSS JOIN entries ON n = entry WHERE target = ? AND field = 'knowledge'
                    AND type = 'decision' AND id NOT IN (SELECT value FROM json_each(?))"""
        parameters = target, as_json(self.withdrawn())
        [(total,)] = self.query(f"SELECT count(*) FROM {source}", *parameters)
        return self._entries(source, *parameters, last=last), total

    def withdrawn(self) -> set[str]:
        """The records that a correction names, unless that correction was itself corrected."""
        corrections = self.select("decision", "correction")
        named_by: dict[str, set[str]] = {}
        for correction in corrections:
            for target in correction.refs:
                named_by.setdefault(target, set()).add(correction.id)
        withdrawn: set[str] = set()
        for _ in range(
            len(corrections) + 1
        ):  # each round settles one more level of corrected corrections
            if (
                now := {target for target, ids in named_by.items() if ids - withdrawn}
            ) == withdrawn:
                break
            withdrawn = now
        return withdrawn

    def live(self, entries: list[Entry]) -> list[Entry]:
        """Those that no correction has withdrawn."""
        sql = """SELECT 1 FROM cites CROSS JOIN entries ON n = entry
                 WHERE target IN (SELECT value FROM json_each(?)) AND field = 'refs' AND kind = 'correction' LIMIT 1"""
        withdrawn = (
            self.withdrawn()
            if entries and self.query(sql, as_json(it.id for it in entries))
            else set()
        )
        return [entry for entry in entries if entry.id not in withdrawn]

    def rulings(self, decision_class: str, target: str | None = None) -> list[Entry]:
        """The live decisions of a class, or those that name a target."""
        found = (
            self.citing(target, kind=decision_class)
            if target
            else self.select("decision", decision_class)
        )
        return self.live([entry for entry in found if entry.type == "decision"])

    def verdict(self, target: str) -> Entry | None:
        """The outcome that counts for a record."""
        return verdict(self.live(self.citing(target, kind="outcome")))

    def next_seq(self, record_id: str) -> int:
        sql = "SELECT ifnull(max(json_extract(data, '$.seq')), 0) + 1 FROM entries WHERE id = ?"
        return int(self.query(sql, record_id)[0][0])


def _where(
    record_type: str | None, kind: str | None, key: str | None, since: str | None
) -> tuple[str, list[str]]:
    tests = {"type = ?": record_type, "+kind = ?" if key else "kind = ?": kind, "at >= ?": since}
    tests["key != '' AND key = ?"] = key
    given = {test: value for test, value in tests.items() if value is not None}
    return " AND ".join(["live", *given]), list(given.values())
