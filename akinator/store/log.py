"""Reading the log from the index: this tree's lines and the outbox's, folded into records.

In the SQL here, a `+` before a column keeps SQLite from choosing that column's index, and
`CROSS JOIN` fixes which table is read first.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import msgspec

from akinator.model.entries import Entry, verdict
from akinator.store.index import LOG, Index
from akinator.store.schema import as_json

CitingField = Literal["refs", "knowledge", "decision", "approved_by"]
decode_entry = msgspec.json.Decoder(Entry).decode

_ALL = -1  # as SQLite's LIMIT
_RECORDS_ON_A_PAGE = 500


class Resting(NamedTuple):
    """The latest decisions that rest on a record, and how many there are in all."""

    latest: list[Entry]
    total: int


class _Filter(NamedTuple):
    """A condition in SQL, and the values of its parameters."""

    where: str
    parameters: list[str]


class Log:
    """Lists of records come oldest first. With `last`, they hold only that many of the latest.

    A `kind` is a class, an observation's kind, or a problem's status.
    """

    def __init__(self, index: Index) -> None:
        self._index = index

    def query(self, sql: str, *parameters: object) -> list[Any]:
        """Return the rows of a statement on the log's tables, for other modules of the store."""
        self._index.need(*LOG)
        return self._index.query(sql, *parameters)

    def _entries(self, source: str, *parameters: object, last: int = _ALL) -> list[Entry]:
        sql = f"SELECT data FROM {source} ORDER BY at DESC, id DESC LIMIT {last:d}"
        return [decode_entry(data) for (data,) in reversed(self.query(sql, *parameters))]

    def _number(self, sql: str, *parameters: object) -> int:
        [(number,)] = self.query(sql, *parameters)
        return int(number)

    def get(self, record_id: str) -> Entry | None:
        """Return the record with this id, if there is one."""
        return next(iter(self.with_ids([record_id])), None)

    def with_ids(self, record_ids: Iterable[str]) -> list[Entry]:
        """Return those of these records that exist."""
        source = "entries WHERE id IN (SELECT value FROM json_each(?)) AND +live"
        return self._entries(source, as_json(record_ids))

    def select(
        self,
        record_type: str | None = None,
        kind: str | None = None,
        *,
        key: str | None = None,
        since: str | None = None,
        last: int = _ALL,
    ) -> list[Entry]:
        """Return the records that match. `key` is an observation's key or a start's work."""
        where, parameters = _filter(record_type, kind, key, since)
        return self._entries(f"entries WHERE {where}", *parameters, last=last)

    def count(
        self, record_type: str | None = None, kind: str | None = None, *, key: str | None = None
    ) -> int:
        """Return how many records `select` would."""
        where, parameters = _filter(record_type, kind, key)
        return self._number(f"SELECT count(*) FROM entries WHERE {where}", *parameters)

    def pages(self, record_type: str | None, record_id: str | None) -> list[str]:
        """Return the ids of the matching records, in order, as short JSON lists for `page`."""
        self._index.need(*LOG)
        where, parameters = _filter(record_type)
        if record_id:
            where = f"id = ? AND +({where})"
            parameters = [record_id, *parameters]
        sql = f"SELECT id FROM entries WHERE {where} ORDER BY at, id"
        cursor = self._index.db.execute(sql, parameters)
        pages = []
        while rows := cursor.fetchmany(_RECORDS_ON_A_PAGE):
            pages.append(as_json(found for (found,) in rows))
        return pages

    def page(self, record_ids: str) -> list[str]:
        """Return a page's records as JSON, with any fields that this version does not know."""
        sql = """SELECT data FROM json_each(?) AS page
                 CROSS JOIN entries ON entries.id = page.value WHERE +live ORDER BY page.key"""
        return [data for (data,) in self.query(sql, record_ids)]

    def citing(
        self, target: str, field: CitingField = "refs", *, kind: str | None = None, last: int = _ALL
    ) -> list[Entry]:
        """Return the records that name a target in a field."""
        source = """cites CROSS JOIN entries ON n = entry
                    WHERE target = ? AND field = ? AND kind = ifnull(?, kind)"""
        return self._entries(source, target, field, kind, last=last)

    def about(self, targets: Iterable[str], kind: str) -> list[Entry]:
        """Return the records of a kind whose refs name any of these."""
        citing = """SELECT entry FROM cites
                    WHERE target IN (SELECT value FROM json_each(?)) AND field = 'refs'"""
        return self._entries(f"entries WHERE n IN ({citing}) AND +kind = ?", as_json(targets), kind)

    def count_citing(self, target: str, field: CitingField) -> int:
        """Return how many records name a target in a field."""
        sql = "SELECT count(*) FROM cites WHERE target = ? AND field = ?"
        return self._number(sql, target, field)

    def count_resting_on(self, target: str, decision_class: str) -> int:
        """Return how many decisions of one class rest on a record."""
        sql = """SELECT count(*) FROM cites CROSS JOIN entries ON n = entry WHERE target = ?
                 AND field = 'knowledge' AND type = 'decision' AND kind = ?"""
        return self._number(sql, target, decision_class)

    def resting_on(self, target: str, last: int) -> Resting:
        """Return the decisions that rest on a record, except those that were withdrawn."""
        source = """cites CROSS JOIN entries ON n = entry WHERE target = ? AND field = 'knowledge'
                    AND type = 'decision' AND id NOT IN (SELECT value FROM json_each(?))"""
        withdrawn = as_json(self.withdrawn())
        total = self._number(f"SELECT count(*) FROM {source}", target, withdrawn)
        return Resting(self._entries(source, target, withdrawn, last=last), total)

    def withdrawn(self) -> set[str]:
        """Return the ids that a correction names, unless that correction was itself corrected."""
        return _withdrawn_by(self.select("decision", "correction"))

    def live(self, entries: list[Entry]) -> list[Entry]:
        """Return those of these records that no correction has withdrawn."""
        any_correction = """SELECT 1 FROM cites CROSS JOIN entries ON n = entry
                            WHERE target IN (SELECT value FROM json_each(?))
                            AND field = 'refs' AND kind = 'correction' LIMIT 1"""
        # Few records are ever corrected, so the corrections are seldom read.
        if not entries or not self.query(any_correction, as_json(entry.id for entry in entries)):
            return list(entries)
        withdrawn = self.withdrawn()
        return [entry for entry in entries if entry.id not in withdrawn]

    def rulings(self, decision_class: str, target: str | None = None) -> list[Entry]:
        """Return the live decisions of a class, or only those that name a target."""
        if not target:
            indexed = self.live(self.select("decision", decision_class))
            return self._with_backlog(decision_class, indexed) if self._index.behind else indexed
        citing = self.citing(target, kind=decision_class)
        return self.live([entry for entry in citing if entry.type == "decision"])

    def _with_backlog(self, decision_class: str, indexed: list[Entry]) -> list[Entry]:
        """Return the live decisions of a class, with those that the index has left unread."""
        from akinator.store import backlog

        files = self._index.log_files()
        on_disk = backlog.decisions_in(files, [decision_class, "correction"])
        withdrawn = _withdrawn_by([entry for entry in on_disk if entry.cls == "correction"])
        by_id = {entry.id: entry for entry in [*on_disk, *indexed] if entry.cls == decision_class}
        return [entry for entry in by_id.values() if entry.id not in withdrawn]

    def verdict(self, target: str) -> Entry | None:
        """Return the outcome that counts for a record."""
        return verdict(self.live(self.citing(target, kind="outcome")))

    def next_seq(self, record_id: str) -> int:
        """Return the number that puts a new change of a record after all that are known."""
        sql = "SELECT ifnull(max(json_extract(data, '$.seq')), 0) + 1 FROM entries WHERE id = ?"
        return self._number(sql, record_id)


def _filter(
    record_type: str | None,
    kind: str | None = None,
    key: str | None = None,
    since: str | None = None,
) -> _Filter:
    # A key narrows far more than a kind. Its index is partial, and needs the `!= ''` to be used.
    kind_test = "+kind = ?" if key else "kind = ?"
    values = {
        "type = ?": record_type,
        kind_test: kind,
        "at >= ?": since,
        "key != '' AND key = ?": key,
    }
    given = {test: value for test, value in values.items() if value is not None}
    return _Filter(" AND ".join(["live", *given]), list(given.values()))


def _withdrawn_by(corrections: list[Entry]) -> set[str]:
    corrected_by = defaultdict(set)
    for correction in corrections:
        for target in correction.refs:
            corrected_by[target].add(correction.id)

    # Each round settles one more level of corrected corrections. The bound ends a cycle.
    withdrawn: set[str] = set()
    for _ in range(len(corrections) + 1):
        settled = {target for target, by in corrected_by.items() if not by <= withdrawn}
        if settled == withdrawn:
            break
        withdrawn = settled
    return withdrawn
