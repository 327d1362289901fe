"""Loading log lines into the index, and folding them into records."""

import io
import sqlite3
from codecs import BOM_UTF8
from collections.abc import Callable
from functools import partial
from itertools import groupby
from operator import itemgetter

import msgspec

from akinator.formats import loglines
from akinator.model.entries import Entry, fold
from akinator.model.findings import Finding, Severity
from akinator.store import schema
from akinator.store.citations import Citations
from akinator.store.schema import as_json

# The file and line of a row that was folded from several lines.
_FOLDED = 0
_BULK_FROM_LINES = 20_000

_INSERT = "INSERT INTO entries(file, line, live, id, type, kind, key, at, by, text, data) VALUES "
_ONE_ROW = "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_COLUMNS = _ONE_ROW.count("?")
# One statement for many rows takes 3 µs a row, and one for each row takes 5.
_ROWS_IN_A_STATEMENT = 50
# The citations of this many rows take about 40 MB while they wait.
_ROWS_BETWEEN_CITATIONS = 500_000
_LAST_ROW_EVER = "SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'entries'"
_AMONG_ROWS = "n IN (SELECT value FROM json_each(?1))"
_AMONG_IDS = "id IN (SELECT value FROM json_each(?1))"

# Text of as many bytes as characters is ASCII, and is indexed without a call into Python.
_INDEXED_TEXT = "iif(length(text) = length(CAST(text AS BLOB)), text, separate(text))"


class LogLoader:
    """Keeps the index's tables of log records through one update.

    `load` takes each `new` line for a record. The last steps then fold the ids that have several
    lines, and add the words of all new records at once.
    """

    def __init__(self, db: sqlite3.Connection, is_bulk: bool) -> None:
        self._db = db
        self._may_drop_indexes = is_bulk
        self._last_old_row: int = db.execute(_LAST_ROW_EVER).fetchone()[0]
        # SQLite numbers the rows one after the other, so each number is known beforehand.
        self._last_row = self._last_old_row
        self._waiting_values: list[object] = []
        self._waiting_citations = Citations()
        self._forgotten_rows: list[int] = []
        self._ids_to_fold: set[str] = set()

    def forget(self, file: int) -> None:
        """Mark a file's lines for removal."""
        rows = self._db.execute("SELECT n FROM entries WHERE file = ?", (file,))
        self._forgotten_rows += [row for (row,) in rows]

    def load(
        self, file: int, path: str, kind: str, content: bytes, first_line: int
    ) -> list[Finding]:
        """Add a file's lines, and return what is wrong with them."""
        findings: list[Finding] = []

        def report(code: str, severity: Severity, message: str) -> None:
            findings.append(Finding(code, severity, path, number, message))

        for number, raw in enumerate(io.BytesIO(content.removeprefix(BOM_UTF8)), first_line):
            line = raw.strip()
            if not line:
                continue
            if decoded := loglines.decode(line, report):
                self._add(file, number, decoded.entry, decoded.usable)
        return findings

    def _add(self, file: int, line: int, entry: Entry, data: bytes) -> None:
        """Add one row."""
        self._last_row += 1
        # sqlite3 takes 0.4 µs longer to bind a `bool`, for which it seeks an adapter.
        is_record = int(entry.op == "new")
        if is_record:
            self._waiting_citations.add(self._last_row, entry)
        else:
            self._ids_to_fold.add(entry.id)
        kind = entry.cls or entry.kind
        if entry.type == "problem":
            kind = entry.status or "open"
        key = entry.what if kind == "start" else entry.key
        text = " ".join((entry.title, entry.what, entry.why, entry.detail, entry.key, *entry.keys))
        self._waiting_values += (
            file,
            line,
            is_record,
            entry.id,
            entry.type,
            kind,
            key,
            entry.at,
            entry.by,
            text,
            data.decode(),
        )
        if self._last_row % _ROWS_IN_A_STATEMENT == 0:
            self._insert_rows()
            if self._last_row % _ROWS_BETWEEN_CITATIONS == 0:
                self._waiting_citations.insert(self._db)

    def _insert_rows(self) -> None:
        if self._may_drop_indexes and self._last_row - self._last_old_row > _BULK_FROM_LINES:
            self._drop_indexes()
        if rows := len(self._waiting_values) // _COLUMNS:
            self._db.execute(_INSERT + ", ".join([_ONE_ROW] * rows), self._waiting_values)
            self._waiting_values.clear()

    def _drop_indexes(self) -> None:
        self._may_drop_indexes = False
        for name in schema.ENTRY_INDEXES:
            # `forget` looks old rows up by their file.
            if name != "entries_by_file" or not self._last_old_row:
                self._db.execute(f"DROP INDEX {name}")

    def _insert_all_waiting(self) -> None:
        self._insert_rows()
        self._waiting_citations.insert(self._db)

    def last_steps(self) -> list[Callable[[], object]]:
        """Return the work that is left once every file is loaded."""
        self._may_drop_indexes = False
        add_words = f"""INSERT INTO entry_words(rowid, text) SELECT n, {_INDEXED_TEXT} FROM entries
                        WHERE n > {self._last_old_row} AND +live ORDER BY n"""
        return [
            self._insert_all_waiting,
            partial(schema.create_entry_indexes, self._db),
            self._settle_records,
            partial(self._db.execute, add_words),
        ]

    def _settle_records(self) -> None:
        """Fold each id that lost a line, or has more than one."""
        self._note_ids(_AMONG_ROWS, as_json(self._forgotten_rows))
        self._delete(self._forgotten_rows)
        self._note_repeated_ids()
        record_ids = as_json(sorted(self._ids_to_fold))
        self._unmake_records(record_ids)
        self._fold(record_ids)

    def _note_repeated_ids(self) -> None:
        """Note each id that has a new line and another one."""
        if self._last_old_row:
            has_another_line = """n > ? AND EXISTS (
                SELECT 1 FROM entries other WHERE other.id = entries.id AND other.n != entries.n)"""
            self._note_ids(has_another_line, self._last_old_row)
            return
        # All lines are new, and one pass over the ids takes a seventh of the time of a lookup each.
        rows = self._db.execute("SELECT id FROM entries GROUP BY id HAVING count(*) > 1")
        self._ids_to_fold.update(record_id for (record_id,) in rows)

    def _note_ids(self, condition: str, parameter: object) -> None:
        rows = self._db.execute(f"SELECT id FROM entries WHERE {condition}", (parameter,))
        self._ids_to_fold.update(record_id for (record_id,) in rows)

    def _unmake_records(self, record_ids: str) -> None:
        """Leave these ids with their lines only, none of which counts as the record."""
        sql = f"SELECT n, file FROM entries WHERE {_AMONG_IDS} AND +live"
        records = self._db.execute(sql, (record_ids,)).fetchall()
        self._delete([row for row, file in records if file == _FOLDED])
        self._withdraw([row for row, file in records if file != _FOLDED])
        self._db.execute(f"UPDATE entries SET live = 0 WHERE {_AMONG_IDS}", (record_ids,))

    def _fold(self, record_ids: str) -> None:
        """Insert one folded row for each of these ids."""
        sql = f"SELECT id, CAST(data AS BLOB) FROM entries WHERE {_AMONG_IDS} ORDER BY id"
        # All are read first, since a table must not grow under a query that is reading it.
        rows = self._db.execute(sql, (record_ids,)).fetchall()
        for _, lines in groupby(rows, key=itemgetter(0)):
            record = fold((line, msgspec.json.decode(line)) for _, line in lines)
            if record:
                entry = msgspec.convert(record, Entry)
                self._add(_FOLDED, _FOLDED, entry, msgspec.json.encode(record))
        self._insert_all_waiting()

    def _withdraw(self, rows: list[int]) -> None:
        """Take back the citations and words of rows that are no longer records."""
        if not rows:
            return
        records = f"entries WHERE {_AMONG_ROWS} AND +live"
        citations = Citations()
        for row, data in self._db.execute(f"SELECT n, data FROM {records}", (as_json(rows),)):
            citations.add(row, msgspec.json.decode(data, type=Entry))
        citations.delete(self._db)
        # A full-text table that keeps no content must be told the very text that it was given.
        # The rows of this update have no words yet.
        delete_words = f"""INSERT INTO entry_words(entry_words, rowid, text)
            SELECT 'delete', n, {_INDEXED_TEXT} FROM {records} AND +n <= ?2 ORDER BY n"""
        self._db.execute(delete_words, (as_json(rows), self._last_old_row))

    def _delete(self, rows: list[int]) -> None:
        self._withdraw(rows)
        self._db.execute(f"DELETE FROM entries WHERE {_AMONG_ROWS}", (as_json(rows),))
