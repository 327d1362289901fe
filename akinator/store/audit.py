"""What `check` asks of the index. The log may hold millions of lines, so SQL answers it."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from akinator.model.findings import Finding
from akinator.store.index import DOCUMENTS, LOG, Index
from akinator.store.schema import as_json

# A ref may also be a path or a ticket. Only these shapes are ids of records.
_ID_SHAPES = ("[kopda]-*", "rule/*", "failure/*")
_IS_ID = " OR ".join(f"target GLOB '{shape}'" for shape in _ID_SHAPES)


class Line(NamedTuple):
    """A log line, and where it is."""

    file: str
    number: int
    id: str
    data: str


class UnansweredCitation(NamedTuple):
    """A record of this tree that cites `target`, with the place of its first line."""

    target: str
    id: str
    type: str
    file: str
    line: int


class IndexedLogFile(NamedTuple):
    """A log file, with its number in the index."""

    number: int
    path: str
    content_hash: bytes


def noted(index: Index, *areas: str) -> list[Finding]:
    """Return what the readers found wrong, or set aside, as they loaded these areas."""
    index.need(*(area for area in (*DOCUMENTS, *LOG) if area in areas))
    sql = """SELECT code, severity, path, line, message FROM findings CROSS JOIN files ON n = file
             WHERE area IN (SELECT value FROM json_each(?))"""
    return [Finding(*row) for row in index.query(sql, as_json(areas))]


def unanswered_citations(
    index: Index, among: Iterable[str] | None = None
) -> Iterator[UnansweredCitation]:
    """Return the citations of ids that no record has, by target and then newest first.

    :param among: If given, the only ids to ask about.
    """
    index.need(*DOCUMENTS, *LOG)
    targets = "SELECT DISTINCT target FROM cites"
    parameters = []
    if among is not None:
        targets = "SELECT DISTINCT value AS target FROM json_each(?)"
        parameters = [as_json(among)]
    # With min(), SQLite takes the other columns from the same row: the record's first line.
    sql = f"""
        WITH missing AS MATERIALIZED (
            SELECT target FROM ({targets}) WHERE ({_IS_ID})
            AND NOT EXISTS (SELECT 1 FROM entries WHERE id = target AND live = 1)
            AND NOT EXISTS (SELECT 1 FROM docs WHERE id = target))
        SELECT min(printf('%s %012d', path, own.line)),
               target, record.id, record.type, path, own.line
        FROM missing CROSS JOIN cites USING (target)
        CROSS JOIN entries record ON record.n = entry CROSS JOIN entries own ON own.id = record.id
        CROSS JOIN files ON files.n = own.file WHERE area = 'log'
        GROUP BY target, record.id ORDER BY target, record.at DESC, record.id"""
    return (UnansweredCitation(*columns) for _, *columns in index.db.execute(sql, parameters))


def folded_lines(index: Index, among: Iterable[str] | None = None) -> Iterator[list[Line]]:
    """Yield this tree's lines of each id that has several, or has a change and nothing else.

    :param among: If given, the only ids to ask about.
    """
    index.need(*LOG)
    wanted = "NOT live AND area = 'log'"
    parameters = []
    if among is not None:
        wanted += " AND id IN (SELECT value FROM json_each(?))"
        parameters = [as_json(among)]
    sql = f"""SELECT path, line, id, data FROM entries CROSS JOIN files ON files.n = file
              WHERE {wanted} ORDER BY +id, path, line"""
    lines = map(Line._make, index.db.execute(sql, parameters))
    for _, lines_of_id in groupby(lines, key=attrgetter("id")):
        yield list(lines_of_id)


def log_files(index: Index) -> list[IndexedLogFile]:
    """Return this tree's log files."""
    index.need("log")
    rows = index.query("SELECT n, path, hash FROM files WHERE area = 'log'")
    return [IndexedLogFile(*row) for row in rows]


def lines_of(index: Index, file: int) -> Iterator[tuple[int, str]]:
    """Return the number and the text of each line of a log file."""
    return index.db.execute("SELECT line, data FROM entries WHERE file = ?", (file,))


def tree_holds(index: Index, record_id: str, line: bytes) -> bool:
    """Return whether any log file of this tree has exactly this line."""
    index.need("log")
    sql = """SELECT 1 FROM entries CROSS JOIN files ON files.n = file
             WHERE id = ? AND data = ? AND area = 'log'"""
    return bool(index.query(sql, record_id, line.decode()))
