"""Markdown files into the index."""

import sqlite3
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import msgpack

from akinator.model.findings import Finding
from akinator.store.document_rows import DocumentRows, rows_of

if TYPE_CHECKING:
    from akinator.store.parsing_ahead import ParsedAhead

_INSERTS = {
    "docs": "INSERT INTO docs VALUES (?, ?, ?, ?, ?, ?, ?)",
    "aliases": "INSERT INTO aliases VALUES (?, ?)",
    "doc_keys": "INSERT INTO doc_keys VALUES (?, ?, ?)",
    "links": "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)",
    "scopes": "INSERT INTO scopes VALUES (?, ?, ?)",
    "doc_words": "INSERT INTO doc_words(rowid, title, prose, fields, whole) VALUES (?, ?, ?, ?, ?)",
}
# The full-text table writes out its new words whenever certain other statements run. Rows that go
# in together therefore take a fraction of the time.
_BYTES_IN_A_BATCH = 1_000_000


class DocumentLoader:
    """Keeps the index's tables of rules, failures and knowledge. `file` is a file's row number."""

    def __init__(self, db: sqlite3.Connection, ahead: "ParsedAhead | None") -> None:
        self._db = db
        self._ahead = ahead
        self._waiting: dict[int, DocumentRows] = {}
        self._waiting_bytes = 0

    def forget(self, file: int) -> None:
        """Remove all that was loaded from a file."""
        self._waiting.pop(file, None)
        for table in ("docs", "aliases", "doc_keys", "links", "scopes"):
            self._db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
        self._db.execute("DELETE FROM doc_words WHERE rowid = ?", (file,))

    def load(
        self, file: int, path: str, kind: str, content: bytes, first_line: int
    ) -> list[Finding]:
        """Add the record in a file, and return what is wrong with the file."""
        if self._ahead and (encoded := self._ahead.take(path, kind, content)):
            parsed = msgpack.decode(encoded, type=DocumentRows)
        else:
            parsed = rows_of(path, kind, content)
        self._waiting[file] = parsed
        self._waiting_bytes += len(content)
        if self._waiting_bytes > _BYTES_IN_A_BATCH:
            self._insert_waiting()
        return parsed.findings

    def last_steps(self) -> list[Callable[[], object]]:
        """Return the work that is left once every file is loaded."""
        return [self._insert_waiting]

    def _insert_waiting(self) -> None:
        for table, statement in _INSERTS.items():
            rows = [
                (file, *row)
                for file, parsed in self._waiting.items()
                for row in parsed.by_table.get(table, ())
            ]
            self._db.executemany(statement, rows)
        self._waiting.clear()
        self._waiting_bytes = 0
