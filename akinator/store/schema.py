"""The index's tables, and opening a database that has them."""

import os
import sqlite3
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from akinator.store.tokens import TOKENIZER, separate

_SOURCE = Path(__file__).parent.parent

TABLES = f"""
CREATE TABLE areas(name TEXT PRIMARY KEY, listing BLOB, version TEXT);
CREATE TABLE files(n INTEGER PRIMARY KEY, area TEXT, path TEXT, stamp BLOB, size INT, hash BLOB, lines INT);
CREATE INDEX files_by_area ON files(area);
CREATE TABLE findings(file INT, code TEXT, severity TEXT, line INT, message TEXT);
CREATE INDEX findings_by_file ON findings(file);
CREATE TABLE cache(name TEXT PRIMARY KEY, key TEXT, value BLOB);

CREATE TABLE docs(
    file INTEGER PRIMARY KEY, id TEXT, type TEXT, status TEXT, sort TEXT, has_order INT, data BLOB);
CREATE INDEX docs_with_order ON docs(type, id) WHERE has_order;
CREATE INDEX docs_by_id ON docs(id, type, status);
CREATE INDEX docs_by_type ON docs(type, sort);
CREATE TABLE aliases(file INT, name TEXT);
CREATE INDEX aliases_by_name ON aliases(name);
CREATE INDEX aliases_by_file ON aliases(file);
CREATE TABLE links(file INT, source TEXT, type TEXT, field TEXT, ref TEXT, line INT);
CREATE INDEX links_by_field ON links(field, type);
CREATE INDEX links_by_file ON links(file);
CREATE TABLE scopes(file INT, type TEXT, prefix TEXT);
CREATE INDEX scopes_by_prefix ON scopes(type, prefix, file);
CREATE INDEX scopes_by_file ON scopes(file);
CREATE VIRTUAL TABLE doc_words USING fts5(
    title, prose, fields, whole UNINDEXED, tokenize="{TOKENIZER}");

-- A row a log line. An id with one line is its own record; one with more gets a folded row, with file 0.
-- `live` marks the records. `kind` is the class, the kind or a problem's status; `key` is a start's work too.
CREATE TABLE entries(
    n INTEGER PRIMARY KEY AUTOINCREMENT, file INT, line INT, live INT,
    id TEXT, type TEXT, kind TEXT, key TEXT, at TEXT, by TEXT, text TEXT, data TEXT);
CREATE TABLE cites(target TEXT, field TEXT, entry INT, PRIMARY KEY(target, field, entry)) WITHOUT ROWID;
CREATE VIRTUAL TABLE entry_words USING fts5(
    text, content='', columnsize=0, tokenize="{TOKENIZER}");
"""

# Dropped for a large load and built after it, which is several times faster than keeping them up to date.
ENTRY_INDEXES = {
    "entries_by_file": "entries(file)",
    "entries_by_id": "entries(id, live)",
    "entries_by_time": "entries(at) WHERE live",
    "entries_by_kind": "entries(type, kind, at) WHERE live",
    "entries_by_key": "entries(type, key, at, id, by, live) WHERE live AND key != ''",
}


def connect(path: Path | None, timeout: float) -> sqlite3.Connection:
    """Open the index, in memory if there is no path. One that other code built is emptied first."""
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(
        path or ":memory:", timeout=timeout, isolation_level=None, check_same_thread=False
    )
    try:
        db.executescript(
            "PRAGMA synchronous=NORMAL; PRAGMA cache_size=-65536; PRAGMA secure_delete=OFF"
        )
        db.create_function("separate", 1, separate, deterministic=True)
        wanted = code_signature("model", "formats", "sources", "store")
        if db.execute("PRAGMA user_version").fetchone()[0] != wanted:
            _create(db, wanted)
    except BaseException:
        db.close()
        raise
    return db


def _create(db: sqlite3.Connection, signature: int) -> None:
    with suppress(sqlite3.OperationalError):  # busy only when another process is doing the same
        db.execute("PRAGMA journal_mode=WAL")
    with db:
        db.execute("BEGIN IMMEDIATE")
        if db.execute("PRAGMA user_version").fetchone()[0] == signature:
            return
        old = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence' ORDER BY rootpage"
        for (name,) in db.execute(old).fetchall():
            db.execute(f'DROP TABLE IF EXISTS "{name}"')
        for statement in TABLES.split(";\n"):
            db.execute(statement)
        create_entry_indexes(db)
        db.execute(f"PRAGMA user_version={signature}")


def create_entry_indexes(db: sqlite3.Connection) -> None:
    for name, definition in ENTRY_INDEXES.items():
        db.execute(f"CREATE INDEX IF NOT EXISTS {name} ON {definition}")


@cache
def code_signature(*packages: str) -> int:
    """A number that changes with akinator's own code, so that an upgrade never reads what older code derived.

    It is of the content, not of file times, so two installations of one version share an index.
    """
    signature = 0
    for package in packages:
        for folder, subfolders, names in os.walk(_SOURCE / package):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(name for name in names if name.endswith((".py", ".toml"))):
                with open(os.path.join(folder, name), "rb", buffering=0) as stream:
                    signature = zlib.crc32(stream.read(), signature)
    return signature >> 1  # SQLite's `user_version` is signed
