"""Markdown files into the index."""

import sqlite3
from collections.abc import Callable
from typing import TYPE_CHECKING

from akinator.model.findings import Finding
from akinator.store.document_rows import rows_of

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


class DocumentLoader:
    """Keeps the index's tables of rules, failures and knowledge. `file` is a file's row number."""

    def __init__(self, db: sqlite3.Connection, ahead: "ParsedAhead | None") -> None:
        self._db = db
        self._ahead = ahead

    def forget(self, file: int) -> None:
        """Remove all that was loaded from a file."""
        for table in ("docs", "aliases", "doc_keys", "links", "scopes"):
            self._db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
        self._db.execute("DELETE FROM doc_words WHERE rowid = ?", (file,))

    def load(
        self, file: int, path: str, kind: str, content: bytes, first_line: int
    ) -> list[Finding]:
        """Add the record in a file, and return what is wrong with the file."""
        parsed = None
        if self._ahead:
            parsed = self._ahead.take(path, kind, content)
        if parsed is None:
            parsed = rows_of(path, kind, content)
        for table, rows in parsed.by_table.items():
            for row in rows:
                self._db.execute(_INSERTS[table], (file, *row))
        return parsed.findings

    def last_steps(self) -> list[Callable[[], object]]:
        """Return the work that must wait for all files. Each stands alone, so there is none."""
        return []
