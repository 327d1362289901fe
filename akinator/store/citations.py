"""What the log's records cite, on its way into the index or out of it."""

import sqlite3
from collections import defaultdict

import msgspec

from akinator.model.entries import Entry

# Both statements read the targets from JSON, and so agree on one that SQLite cuts short at a NUL.
_ROWS = """SELECT target.key, ?, entry.value
           FROM json_each(?) AS target CROSS JOIN json_each(target.value) AS entry"""
_INSERT = f"INSERT OR IGNORE INTO cites {_ROWS}"
_DELETE = f"DELETE FROM cites WHERE (target, field, entry) IN ({_ROWS})"


class Citations:
    """The rows that cite each target, by the field in which they do.

    Gathered by target, they reach the table in its own order. That takes a quarter less time than
    having SQLite read them out of the records' JSON and sort them.
    """

    def __init__(self) -> None:
        self._refs: defaultdict[str, list[int]] = defaultdict(list)
        self._knowledge: defaultdict[str, list[int]] = defaultdict(list)
        self._decision: defaultdict[str, list[int]] = defaultdict(list)
        self._approved_by: defaultdict[str, list[int]] = defaultdict(list)
        self._by_field = {
            "refs": self._refs,
            "knowledge": self._knowledge,
            "decision": self._decision,
            "approved_by": self._approved_by,
        }

    def add(self, row: int, entry: Entry) -> None:
        """Note all that the record in a row cites."""
        for target in entry.refs:
            self._refs[target].append(row)
        for target in entry.knowledge:
            self._knowledge[target].append(row)
        if entry.decision and entry.type == "act":
            self._decision[entry.decision].append(row)
        if entry.approved_by:
            self._approved_by[entry.approved_by].append(row)

    def insert(self, db: sqlite3.Connection) -> None:
        """Move them into the index."""
        self._hand_over(db, _INSERT)

    def delete(self, db: sqlite3.Connection) -> None:
        """Take them out of the index."""
        self._hand_over(db, _DELETE)

    def _hand_over(self, db: sqlite3.Connection, statement: str) -> None:
        for field, rows_by_target in self._by_field.items():
            in_order = msgspec.json.encode(rows_by_target, order="sorted")
            rows_by_target.clear()
            db.execute(statement, (field, in_order.decode()))
