"""Log lines into the index, and their folding into records."""

import io
import sqlite3
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

import msgspec

from akinator.formats import loglines
from akinator.model.entries import Entry, fold
from akinator.model.findings import Finding, Severity
from akinator.store import schema
from akinator.store.documents import as_json

_INSERT = "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_BULK_FROM_LINES = 20_000
# Text of as many bytes as characters is ASCII, and is indexed without a call into Python.
_INDEXED_TEXT = "iif(length(text) = length(CAST(text AS BLOB)), text, separate(text))"
_CITATIONS = """
    SELECT value, 'refs', n FROM entries, json_each(data, '$.refs') WHERE {0} AND instr(data, '"refs"')
    UNION ALL SELECT value, 'knowledge', n FROM entries, json_each(data, '$.knowledge')
        WHERE {0} AND instr(data, '"knowledge"')
    UNION ALL SELECT value, 'decision', n FROM entries, json_each(data, '$.decision')
        WHERE {0} AND entries.type = 'act' AND value != ''
    UNION ALL SELECT value, 'approved_by', n FROM entries, json_each(data, '$.approved_by')
        WHERE {0} AND instr(data, '"approved_by"') AND value != ''
"""


class LogLoader:
    def __init__(self, db: sqlite3.Connection, is_bulk: bool) -> None:
        self._db = db
        self._is_bulk = is_bulk
        self._newest_before: int = db.execute("SELECT ifnull(max(n), 0) FROM entries").fetchone()[0]
        self._forgotten: list[int] = []
        self._to_fold: set[str] = set()
        self._lines = 0

    def forget(self, file: int) -> None:
        self._forgotten += [
            n for (n,) in self._db.execute("SELECT n FROM entries WHERE file = ?", (file,))
        ]

    def load(
        self, file: int, path: str, kind: str, content: bytes, first_line: int
    ) -> list[Finding]:
        findings: list[Finding] = []
        number = first_line

        def report(code: str, severity: Severity, message: str) -> None:
            findings.append(Finding(code, severity, path, number, message))

        def rows() -> Iterator[tuple[Any, ...]]:
            nonlocal number
            for number, line in enumerate(io.BytesIO(content.removeprefix(BOM_UTF8)), first_line):
                if (line := line.strip()) and (read := loglines.decode(line, report)):
                    if read[0].op == "set":
                        self._to_fold.add(read[0].id)
                    yield _row(file, number, *read)

        self._lines += content.count(b"\n")
        if self._is_bulk and self._lines > _BULK_FROM_LINES:
            self._is_bulk = False
            for name in schema.ENTRY_INDEXES.keys() - {"entries_by_file"}:
                self._db.execute(f"DROP INDEX {name}")
        self._db.executemany(_INSERT, rows())
        return findings

    def last_steps(self) -> list[Callable[[], object]]:
        db, new = self._db, f"n > {self._newest_before} AND +live"
        cites = f"INSERT OR IGNORE INTO cites {_CITATIONS.format(new)} ORDER BY 1, 2, 3"
        words = f"""INSERT INTO entry_words(rowid, text)
                    SELECT n, {_INDEXED_TEXT} FROM entries WHERE {new} ORDER BY n"""
        return [
            partial(schema.create_entry_indexes, db),
            self._settle_records,
            partial(db.execute, cites),
            partial(db.execute, words),
        ]

    def _settle_records(self) -> None:
        """Fold each id that lost a line, or has more than one."""
        self._to_fold.update(
            self._ids("n IN (SELECT value FROM json_each(?))", as_json(self._forgotten))
        )
        self._delete(self._forgotten)
        repeated = "n > ? AND EXISTS (SELECT 1 FROM entries other WHERE other.id = entries.id AND other.n != entries.n)"
        self._to_fold.update(self._ids(repeated, self._newest_before))
        self._fold(as_json(sorted(self._to_fold)))

    def _ids(self, condition: str, parameter: object) -> Iterator[str]:
        return (
            row[0]
            for row in self._db.execute(f"SELECT id FROM entries WHERE {condition}", (parameter,))
        )

    def _fold(self, record_ids: str) -> None:
        db = self._db
        chosen = "id IN (SELECT value FROM json_each(?))"
        records = db.execute(
            f"SELECT n, file FROM entries WHERE {chosen} AND +live", (record_ids,)
        ).fetchall()
        self._delete([n for n, file in records if not file])
        self._withdraw([n for n, file in records if file])
        db.execute(f"UPDATE entries SET live = 0 WHERE {chosen}", (record_ids,))
        lines = db.execute(
            f"SELECT id, CAST(data AS BLOB) FROM entries WHERE {chosen} ORDER BY id", (record_ids,)
        )
        rows = []
        for _, group in groupby(lines, key=lambda row: row[0]):
            if record := fold((line, msgspec.json.decode(line)) for _, line in group):
                rows.append(_row(0, 0, msgspec.convert(record, Entry), msgspec.json.encode(record)))
        db.executemany(_INSERT, rows)

    def _withdraw(self, rows: list[int]) -> None:
        """Take back the citations and words of rows that are no longer records."""
        if not (rows := [n for n in rows if n <= self._newest_before]):
            return
        chosen = "n IN (SELECT value FROM json_each(?1)) AND +live"
        cited = self._db.execute(_CITATIONS.format(chosen), (as_json(rows),)).fetchall()
        self._db.executemany(
            "DELETE FROM cites WHERE target = ? AND field = ? AND entry = ?", cited
        )
        words = f"SELECT 'delete', n, {_INDEXED_TEXT} FROM entries WHERE {chosen} ORDER BY n"
        self._db.execute(
            f"INSERT INTO entry_words(entry_words, rowid, text) {words}", (as_json(rows),)
        )

    def _delete(self, rows: list[int]) -> None:
        self._withdraw(rows)
        self._db.execute(
            "DELETE FROM entries WHERE n IN (SELECT value FROM json_each(?))", (as_json(rows),)
        )


def _row(file: int, line: int, entry: Entry, data: bytes) -> tuple[Any, ...]:
    kind = entry.status or "open" if entry.type == "problem" else entry.cls or entry.kind
    key = entry.what if kind == "start" else entry.key
    text = " ".join((entry.title, entry.what, entry.why, entry.detail, entry.key, *entry.keys))
    live = entry.op == "new"
    return (
        file,
        line,
        live,
        entry.id,
        entry.type,
        kind,
        key,
        entry.at,
        entry.by,
        text,
        data.decode(),
    )
