"""Loading log lines into the index, and folding them into records."""

import io
import sqlite3
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, groupby, islice
from operator import itemgetter

import msgspec

from akinator.formats import loglines
from akinator.model.entries import Entry, fold
from akinator.model.findings import Finding, Severity
from akinator.store import schema
from akinator.store.schema import as_json

# The file and line of a row that was folded from several lines.
_FOLDED = 0
_BULK_FROM_LINES = 20_000

_INSERT = "INSERT INTO entries(file, line, live, id, type, kind, key, at, by, text, data) VALUES "
_ONE_ROW = "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
# One statement for many rows takes 3 µs a row, and one for each row takes 5.
_ROWS_IN_A_STATEMENT = 50
_AMONG_ROWS = "n IN (SELECT value FROM json_each(?1))"
_AMONG_IDS = "id IN (SELECT value FROM json_each(?1))"

# Text of as many bytes as characters is ASCII, and is indexed without a call into Python.
_INDEXED_TEXT = "iif(length(text) = length(CAST(text AS BLOB)), text, separate(text))"

# What the rows that match a condition cite. `GLOB` spares most rows the parsing of their JSON, and
# takes a fifth of the time of `instr`.
_CITATIONS = """
    SELECT value, 'refs', n FROM entries, json_each(data, '$.refs')
        WHERE {rows} AND data GLOB '*refs"*'
    UNION ALL SELECT value, 'knowledge', n FROM entries, json_each(data, '$.knowledge')
        WHERE {rows} AND data GLOB '*knowledge"*'
    UNION ALL SELECT value, 'decision', n FROM entries, json_each(data, '$.decision')
        WHERE {rows} AND entries.type = 'act' AND value != ''
    UNION ALL SELECT value, 'approved_by', n FROM entries, json_each(data, '$.approved_by')
        WHERE {rows} AND data GLOB '*approved_by"*' AND value != ''
"""


class LogLoader:
    """Keeps the index's tables of log records through one update.

    `load` only inserts lines. The last steps then fold them, and add the citations and words of all
    new records at once.
    """

    def __init__(self, db: sqlite3.Connection, is_bulk: bool) -> None:
        self._db = db
        self._may_drop_indexes = is_bulk
        self._last_old_row: int = db.execute("SELECT ifnull(max(n), 0) FROM entries").fetchone()[0]
        self._forgotten_rows: list[int] = []
        self._ids_to_fold: set[str] = set()
        self._lines_loaded = 0

    def forget(self, file: int) -> None:
        """Mark a file's lines for removal."""
        rows = self._db.execute("SELECT n FROM entries WHERE file = ?", (file,))
        self._forgotten_rows += [row for (row,) in rows]

    def load(
        self, file: int, path: str, kind: str, content: bytes, first_line: int
    ) -> list[Finding]:
        """Insert a file's lines, and return what is wrong with them."""
        self._lines_loaded += content.count(b"\n")
        if self._may_drop_indexes and self._lines_loaded > _BULK_FROM_LINES:
            self._may_drop_indexes = False
            # `forget` still needs the index by file.
            for name in schema.ENTRY_INDEXES.keys() - {"entries_by_file"}:
                self._db.execute(f"DROP INDEX {name}")
        findings: list[Finding] = []
        self._insert(self._rows(file, path, content, first_line, findings))
        return findings

    def _insert(self, rows: Iterator[tuple[object, ...]]) -> None:
        while batch := list(islice(rows, _ROWS_IN_A_STATEMENT)):
            sql = _INSERT + ", ".join([_ONE_ROW] * len(batch))
            self._db.execute(sql, list(chain.from_iterable(batch)))

    def _rows(
        self, file: int, path: str, content: bytes, first_line: int, findings: list[Finding]
    ) -> Iterator[tuple[object, ...]]:
        """Yield a row for each readable line, and add to the findings for the others."""

        def report(code: str, severity: Severity, message: str) -> None:
            findings.append(Finding(code, severity, path, number, message))

        for number, raw in enumerate(io.BytesIO(content.removeprefix(BOM_UTF8)), first_line):
            line = raw.strip()
            if not line:
                continue
            decoded = loglines.decode(line, report)
            if decoded is None:
                continue
            if decoded.entry.op == "set":
                self._ids_to_fold.add(decoded.entry.id)
            yield _row(file, number, decoded.entry, decoded.usable)

    def last_steps(self) -> list[Callable[[], object]]:
        """Return the work that is left once every file is loaded."""
        new_records = f"n > {self._last_old_row} AND +live"
        citations = _CITATIONS.format(rows=new_records)
        add_citations = f"INSERT OR IGNORE INTO cites {citations} ORDER BY 1, 2, 3"
        add_words = f"""INSERT INTO entry_words(rowid, text)
                        SELECT n, {_INDEXED_TEXT} FROM entries WHERE {new_records} ORDER BY n"""
        return [
            partial(schema.create_entry_indexes, self._db),
            self._settle_records,
            partial(schema.execute_sorting, self._db, add_citations),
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
        folded = []
        for _, lines in groupby(self._db.execute(sql, (record_ids,)), key=itemgetter(0)):
            record = fold((line, msgspec.json.decode(line)) for _, line in lines)
            if record:
                entry = msgspec.convert(record, Entry)
                folded.append(_row(_FOLDED, _FOLDED, entry, msgspec.json.encode(record)))
        self._insert(iter(folded))

    def _withdraw(self, rows: list[int]) -> None:
        """Take back the citations and words of rows that are no longer records."""
        # The rows of this update have neither yet.
        old_rows = [row for row in rows if row <= self._last_old_row]
        if not old_rows:
            return
        records = f"{_AMONG_ROWS} AND +live"
        parameters = (as_json(old_rows),)
        citations = self._db.execute(_CITATIONS.format(rows=records), parameters).fetchall()
        delete_citation = "DELETE FROM cites WHERE target = ? AND field = ? AND entry = ?"
        self._db.executemany(delete_citation, citations)
        # A full-text table that keeps no content must be told the very text that it was given.
        delete_words = f"""INSERT INTO entry_words(entry_words, rowid, text)
            SELECT 'delete', n, {_INDEXED_TEXT} FROM entries WHERE {records} ORDER BY n"""
        self._db.execute(delete_words, parameters)

    def _delete(self, rows: list[int]) -> None:
        self._withdraw(rows)
        self._db.execute(f"DELETE FROM entries WHERE {_AMONG_ROWS}", (as_json(rows),))


def _row(file: int, line: int, entry: Entry, data: bytes) -> tuple[object, ...]:
    """Return the values for `_INSERT`, in its order."""
    kind = entry.cls or entry.kind
    if entry.type == "problem":
        kind = entry.status or "open"
    key = entry.what if kind == "start" else entry.key
    text = " ".join((entry.title, entry.what, entry.why, entry.detail, entry.key, *entry.keys))
    # sqlite3 takes 0.4 µs longer to bind a `bool`, for which it seeks an adapter.
    is_record = int(entry.op == "new")
    return (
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
