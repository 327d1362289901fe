"""What `check` asks of the index. The log may hold millions of lines, so its questions are answered in SQL."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from akinator.model.findings import Finding
from akinator.store.documents import as_json
from akinator.store.index import DOCUMENTS, LOG, Index

_ID_SHAPES = " OR ".join(f"target GLOB '{shape}'" for shape in ("[kopda]-*", "rule/*", "failure/*"))


class Line(NamedTuple):
    file: str
    number: int
    id: str
    data: str


class Citation(NamedTuple):
    """A record of this tree that cites `target`, with the place of its first line."""

    target: str
    id: str
    type: str
    file: str
    line: int


def noted(index: Index, *areas: str) -> list[Finding]:
    """What the readers found wrong, or set aside, as they loaded these areas."""
    index.need(*(area for area in (*DOCUMENTS, *LOG) if area in areas))
    sql = """SELECT code, severity, path, line, message FROM findings CROSS JOIN files ON n = file
             WHERE area IN (SELECT value FROM json_each(?))"""
    return [Finding(*row) for row in index.query(sql, as_json(areas))]


def unanswered_citations(index: Index) -> Iterator[Citation]:
    """Citations of ids that no record has, by target and then newest first."""
    index.need(*DOCUMENTS, *LOG)
    sql = f"""
        WITH missing AS MATERIALIZED (
            SELECT target FROM (SELECT DISTINCT target FROM cites) WHERE ({_ID_SHAPES})
            AND NOT EXISTS (SELECT 1 FROM entries WHERE id = target AND live = 1)
            AND NOT EXISTS (SELECT 1 FROM docs WHERE id = target))
        SELECT target, record.id, record.type, path, own.line, min(printf('%s %012d', path, own.line))
        FROM missing CROSS JOIN cites USING (target)
        CROSS JOIN entries record ON record.n = entry CROSS JOIN entries own ON own.id = record.id
        CROSS JOIN files ON files.n = own.file WHERE area = 'log'
        GROUP BY target, record.id ORDER BY target, record.at DESC, record.id"""
    return (Citation(*row[:-1]) for row in index.db.execute(sql))


def folded_lines(index: Index) -> Iterator[list[Line]]:
    """This tree's lines of each id that has several, or that has a change and nothing else."""
    index.need(*LOG)
    sql = """SELECT path, line, id, data FROM entries CROSS JOIN files ON files.n = file
             WHERE NOT live AND area = 'log' ORDER BY +id, path, line"""
    return (
        list(lines)
        for _, lines in groupby(map(Line._make, index.db.execute(sql)), key=lambda line: line.id)
    )


def log_files(index: Index) -> list[tuple[int, str, bytes]]:
    """The number, path and content hash of each of this tree's log files."""
    index.need("log")
    return index.query("SELECT n, path, hash FROM files WHERE area = 'log'")


def lines_of(index: Index, file: int) -> Iterator[tuple[int, str]]:
    return index.db.execute("SELECT line, data FROM entries WHERE file = ?", (file,))


def tree_holds(index: Index, record_id: str, line: bytes) -> bool:
    index.need("log")
    sql = "SELECT 1 FROM entries CROSS JOIN files ON files.n = file WHERE id = ? AND data = ? AND area = 'log'"
    return bool(index.query(sql, record_id, line.decode()))
