"""What a past ledger can take over from the present's index, since most files have not changed.

Copying 20,000 records out of git and parsing them again takes several times as long as all the
rest of a review.
"""

from collections.abc import Callable

from msgspec.msgpack import encode

from akinator.model.entries import is_ruling
from akinator.store.areas import Area
from akinator.store.context import Context
from akinator.store.index import Index
from akinator.store.scanning import Listing
from akinator.store.schema import as_json

# Each table that a document is loaded into, with the column that holds its file's number.
# A test fails when the schema gains a table that is neither here nor known to hold no document.
DOCUMENT_TABLES = {
    "files": "n",
    "findings": "file",
    "docs": "file",
    "aliases": "file",
    "doc_keys": "file",
    "links": "file",
    "scopes": "file",
}
_DOCUMENT_FILES = """
    SELECT n FROM present.files WHERE area IN ('rules', 'guides', 'failures', 'knowledge')"""
# As bytes, since a path need not be UTF-8.
_OWN_FILE = "SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'"
_FILES_WITH_DECISIONS = """
    SELECT DISTINCT path FROM entries AS record CROSS JOIN entries AS line USING (id)
    CROSS JOIN files ON files.n = line.file
    WHERE record.live AND record.type = 'decision'
        AND record.kind IN (SELECT value FROM json_each(?))"""


def seed(past: Index, present: Index) -> None:
    """Fill an index that was never used with the documents of another.

    Those that differ are read again like any changed file, since their stamps do not match.
    """
    if past.query("SELECT 1 FROM areas UNION ALL SELECT 1 FROM files LIMIT 1"):
        return
    [(file,)] = present.query(_OWN_FILE)
    if not file:
        # An index in memory cannot be attached, so the past reads its files itself.
        return
    # Passing the rows of 20,000 records through Python took 0.7 s, and this takes 0.3.
    past.query("ATTACH ? AS present", file)
    try:
        with past.db:
            # This transaction only reads the present, and hides what others write there meanwhile.
            past.db.execute("BEGIN")
            _copy_documents(past)
    finally:
        past.query("DETACH present")


def _copy_documents(past: Index) -> None:
    for table, column in DOCUMENT_TABLES.items():
        rows = f"SELECT * FROM present.{table} WHERE {column} IN ({_DOCUMENT_FILES})"
        past.query(f"INSERT INTO main.{table} {rows}")
    # Nobody searches the past, so it needs each file's text and none of its words.
    texts = f"SELECT rowid, whole FROM present.doc_words WHERE rowid IN ({_DOCUMENT_FILES})"
    past.query(f"INSERT INTO main.doc_words(rowid, whole) {texts}")


def shared_files(
    past: Index, present: Index, area: Area, is_unchanged: Callable[[str], bool]
) -> Listing:
    """Return the unchanged files of an area that the past's index holds as they are now."""
    present.need(area)
    stamps = dict(past.query("SELECT path, stamp FROM files WHERE area = ?", area))
    return {
        path: stamp
        for path, stamp in present.listing(area).items()
        if stamps.get(path) == encode(stamp) and is_unchanged(path)
    }


def log_files_without_rulings(present: Context) -> set[str]:
    """Return the log's files that have no say in which records are in force."""
    index = present.index
    index.need("log")
    if index.behind:
        return set()
    classes = index.query("SELECT DISTINCT kind FROM entries WHERE live AND type = 'decision'")
    rulings = [name for (name,) in classes if is_ruling(name)]
    with_rulings = {path for (path,) in index.query(_FILES_WITH_DECISIONS, as_json(rulings))}
    return index.listing("log").keys() - with_rulings
