"""The index's tables, and opening a database that has them."""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from akinator.store.tokens import TOKENIZER, separate

_SOURCE = Path(__file__).parent.parent
_PACKAGES_THAT_FILL_IT = ("model", "formats", "sources", "store")
# These derive nothing that the index keeps.
_FRONT_ENDS = ("cli", "dashboard", "evaluation", "ledger", "mcp_server", "__pycache__")

# The index can be rebuilt, so its last changes need not outlive a power cut.
_USUAL_SYNC = "PRAGMA synchronous=NORMAL"
# A negative cache size is in KiB.
_USUAL_CACHE = "PRAGMA cache_size=-65536"
# Large pages take a tenth off the first index of a large log, and threads a quarter off its sorts.
_PRAGMAS = f"{_USUAL_CACHE}; PRAGMA secure_delete=OFF; PRAGMA page_size=16384; PRAGMA threads=2"
# SQLite sorts in runs as large as its cache. With short runs, the first index of 300,000 lines
# takes 96 MB of memory instead of 244, and no more time.
_CACHE_FOR_SORTING = "PRAGMA cache_size=-4096"

# The names in `doc_keys`.
# "commit" is a failure's cause or its fix.
# "fingerprint" is the one in a failure's file. "title-fingerprint" is that of its title today.
# "import" is a path that a rule file names with `@`. Punctuation follows a doubtful one.
KeyName = Literal[
    "adopted-from",
    "commit",
    "created",
    "fingerprint",
    "title-fingerprint",
    "title-outline",
    "import",
    "doubtful-import",
]

# The prefix in `scopes` of a record that has no scope. No path from the root starts with it.
NO_SCOPE = "/"

TABLES = f"""
-- `listing` is a hash of the area's stamps. `version` changes whenever its content does.
CREATE TABLE areas(name TEXT PRIMARY KEY, listing BLOB, version TEXT);
CREATE TABLE files(
    n INTEGER PRIMARY KEY, area TEXT, path TEXT, stamp BLOB, size INT, hash BLOB, lines INT);
CREATE INDEX files_by_area ON files(area, path);
CREATE TABLE findings(file INT, code TEXT, severity TEXT, line INT, message TEXT);
CREATE INDEX findings_by_file ON findings(file);
CREATE TABLE cache(name TEXT PRIMARY KEY, key TEXT, value BLOB);
-- Files from which text was removed by hand. It may still lie in free pages and full-text segments.
CREATE TABLE scrubbed(path TEXT PRIMARY KEY);

CREATE TABLE docs(
    file INTEGER PRIMARY KEY, id TEXT, type TEXT, status TEXT, sort TEXT, has_order INT, data BLOB);
CREATE INDEX docs_with_order ON docs(type, id) WHERE has_order;
CREATE INDEX docs_by_id ON docs(id, type, status);
CREATE INDEX docs_by_type ON docs(type, sort);
CREATE TABLE aliases(file INT, name TEXT, PRIMARY KEY(file, name)) WITHOUT ROWID;
CREATE INDEX aliases_by_name ON aliases(name);
CREATE TABLE doc_keys(file INT, name TEXT, value TEXT);
CREATE INDEX doc_keys_by_value ON doc_keys(name, value);
CREATE INDEX doc_keys_by_file ON doc_keys(file);
CREATE TABLE links(file INT, source TEXT, type TEXT, field TEXT, ref TEXT, line INT);
CREATE INDEX links_by_field ON links(field, type);
CREATE INDEX links_by_file ON links(file);
CREATE TABLE scopes(file INT, type TEXT, prefix TEXT, PRIMARY KEY(file, prefix)) WITHOUT ROWID;
CREATE INDEX scopes_by_prefix ON scopes(type, prefix);
CREATE VIRTUAL TABLE doc_words USING fts5(
    title, prose, fields, whole UNINDEXED, tokenize="{TOKENIZER}");

-- One row for each log line. An id with one line is its own record. One with more also gets a
-- folded row, with file 0. `live` marks the records. `kind` is the class, the kind or a problem's
-- status. `key` is an observation's key or a start's work.
CREATE TABLE entries(
    n INTEGER PRIMARY KEY AUTOINCREMENT, file INT, line INT, live INT,
    id TEXT, type TEXT, kind TEXT, key TEXT, at TEXT, by TEXT, text TEXT, data TEXT);
CREATE TABLE cites(
    target TEXT, field TEXT, entry INT, PRIMARY KEY(target, field, entry)) WITHOUT ROWID;
CREATE VIRTUAL TABLE entry_words USING fts5(
    text, content='', columnsize=0, tokenize="{TOKENIZER}");
-- With 16 MiB for new words instead of one, a large load takes a sixth less time.
INSERT INTO entry_words(entry_words, rank) VALUES ('hashsize', 16777216);
"""

# A large load drops these and builds them afterwards, which is several times faster.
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
    db = _open(path or ":memory:", timeout)
    try:
        db.executescript(_PRAGMAS)
        # The mode changes only in a new index or after a kill, and is not worth three syncs.
        db.execute("PRAGMA synchronous=OFF")
        _use_write_ahead_log(db)
        db.execute(_USUAL_SYNC)
        if _signature_of(db) != index_signature():
            _create(db, index_signature())
    except BaseException:
        db.close()
        raise
    return db


def as_json(values: Iterable[object]) -> str:
    """Return a list as one SQL parameter, for `json_each`."""
    return msgspec.json.encode(list(values)).decode()


def private_copy(db: sqlite3.Connection) -> sqlite3.Connection:
    """Return a copy that no other process can open. SQLite deletes it when it is closed."""
    copy = _open("", timeout=0)
    copy.executescript(_PRAGMAS)
    db.backup(copy)
    return copy


def delete(path: Path) -> None:
    """Delete an index with its journals. A process that has it open can read on."""
    for suffix in ("-wal", "-shm", "-journal", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def _open(name: Path | str, timeout: float) -> sqlite3.Connection:
    # `Ledger` lets only one thread in at a time.
    db = sqlite3.connect(name, timeout=timeout, isolation_level=None, check_same_thread=False)
    db.create_function("separate", 1, separate, deterministic=True)
    return db


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    """Let readers and one writer work at once."""
    # This is busy only while another process is changing the mode too.
    with suppress(sqlite3.OperationalError):
        db.execute("PRAGMA journal_mode=WAL")


@contextmanager
def writing_directly(db: sqlite3.Connection) -> Iterator[None]:
    """Write each new page once, and not to the write-ahead log first. Readers wait meanwhile.

    That takes a quarter off the first index of a large log, and a kill is still rolled back.
    """
    # The mode stays as it is if another process has the index open.
    with suppress(sqlite3.OperationalError):
        db.execute("PRAGMA journal_mode=DELETE")
    try:
        yield
    finally:
        _use_write_ahead_log(db)


def _signature_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _create(db: sqlite3.Connection, signature: int) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        if _signature_of(db) == signature:
            return
        # In this order a full-text table is dropped before the tables that it owns.
        old_tables = db.execute(
            """SELECT name FROM sqlite_master
               WHERE type = 'table' AND name != 'sqlite_sequence' ORDER BY rootpage"""
        ).fetchall()
        for (name,) in old_tables:
            db.execute(f'DROP TABLE IF EXISTS "{name}"')
        for statement in TABLES.split(";\n"):
            db.execute(statement)
        create_entry_indexes(db)
        db.execute(f"PRAGMA user_version={signature}")
    if old_tables:
        # The old pages may hold text that has since been scrubbed.
        db.execute("VACUUM")


def create_entry_indexes(db: sqlite3.Connection) -> None:
    """Build those of the log's indexes that are missing."""
    db.execute(_CACHE_FOR_SORTING)
    try:
        for name, definition in ENTRY_INDEXES.items():
            db.execute(f"CREATE INDEX IF NOT EXISTS {name} ON {definition}")
    finally:
        db.execute(_USUAL_CACHE)


def index_signature() -> int:
    """Return the signature of the code that fills the index."""
    return code_signature(*_PACKAGES_THAT_FILL_IT)


@cache
def features_signature() -> int:
    """Return the signature of the code that caches values in the index.

    The code that fills the index is left out, since a change there empties the cache too.
    """
    packages = {entry.name for entry in os.scandir(_SOURCE) if entry.is_dir()}
    return code_signature(*sorted(packages.difference(_PACKAGES_THAT_FILL_IT, _FRONT_ENDS)))


@cache
def code_signature(*packages: str) -> int:
    """Return a number that changes with the code, so an upgrade never reads what old code derived.

    It is of the content, not of file times, so two installations of one version share an index.
    """
    signature = 0
    for package in packages:
        for path in _source_files(package):
            with open(path, "rb", buffering=0) as stream:
                signature = zlib.crc32(stream.read(), signature)
    # SQLite's `user_version` is a signed 32-bit number.
    return signature >> 1


def _source_files(package: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(_SOURCE / package):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(names):
            if name.endswith((".py", ".toml")):
                yield os.path.join(folder, name)
