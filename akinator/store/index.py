"""The disposable SQLite index that serves every read."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import msgspec

from akinator.model.errors import Fault
from akinator.store import schema
from akinator.store.listing import Area, Lister, Listing
from akinator.store.location import Place
from akinator.store.refresh import Progress, refresh

T = TypeVar("T")

RULES: tuple[Area, ...] = ("rules", "guides")
DOCUMENTS: tuple[Area, ...] = (*RULES, "failures", "knowledge")
LOG: tuple[Area, ...] = ("log", "outbox")
FAILURES = (
    sqlite3.DatabaseError,
    msgspec.DecodeError,
    UnicodeDecodeError,
)  # how damage to the index shows
ATTEMPTS = 3  # as it is, then rebuilt, then in memory

_UNWRITABLE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
_MANY_LOG_FILES = 1000
_SETTLED_NS = (
    100_000_000  # a folder that changed more recently could change again and keep its time
)
_IMPATIENT_LOG_BYTES = 2 * 1024 * 1024


class Index:
    """Each area is checked against the files once an operation, and only if the operation reads it.

    An impatient index never waits for another process, and leaves a large backlog of the log unread.
    """

    def __init__(
        self,
        place: Place,
        lister: Lister,
        *,
        patient: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.lister = lister
        self._place = place
        self._path = place.state / "index.sqlite"
        self.patient = patient
        self._progress = progress
        self._in_memory = False
        self._db: sqlite3.Connection | None = None
        self._versions: dict[Area, str] = {}
        self._guides_near_only = False
        self.behind = False

    @property
    def db(self) -> sqlite3.Connection:
        if self._db is None:
            try:
                self._db = schema.connect(
                    None if self._in_memory else self._path, 300 if self.patient else 0.3
                )
            except OSError as error:
                raise sqlite3.OperationalError(error) from error
        return self._db

    def query(self, sql: str, *parameters: object) -> list[Any]:
        return self.db.execute(sql, parameters).fetchall()

    def expire(self) -> None:
        """Files may have changed: check each area again before its next use."""
        self._versions.clear()
        self._guides_near_only = self.behind = False

    def need(self, *areas: Area) -> str:
        """Bring areas up to date. Gives a mark that changes whenever their content does."""
        for area in areas:
            if area in self._versions:
                continue
            if area == "log" and not self.patient:
                self._glance_at_log()
            else:
                self._refresh(area, partial(self.lister.area, area))
        return " ".join(self._versions[area] for area in areas)

    def _glance_at_log(self) -> None:
        """List a log of many files again only once git or akinator has touched it: its lines are never edited."""
        folders, marks = self.recall("log-glance", tuple[list[str], list[int]]) or ([], [])
        if folders and marks == self.lister.log_marks(folders):
            self._versions["log"] = self.query("SELECT version FROM areas WHERE name = 'log'")[0][0]
            return
        settled_before = time.time_ns() - _SETTLED_NS
        self._refresh("log", partial(self.lister.area, "log"))
        paths = [path for (path,) in self.query("SELECT path FROM files WHERE area = 'log'")]
        if len(paths) >= _MANY_LOG_FILES:
            folders = list({path.rpartition("/")[0] for path in paths})
            if max(marks := self.lister.log_marks(folders)) < settled_before:
                self.remember("log-glance", (folders, marks))

    def need_guides_near(self, paths: Sequence[str]) -> None:
        """Spare the search of the whole repository for guides, if no new one lies above these paths."""
        if "guides" in self._versions or not self.query(
            "SELECT 1 FROM areas WHERE name = 'guides'"
        ):
            return
        known = {path for (path,) in self.query("SELECT path FROM files WHERE area = 'guides'")}
        listing = self.lister.guides(sorted(known | self.lister.guides_above(paths)))
        if listing.keys() <= known:
            self._refresh("guides", lambda: self.lister.guides(sorted(known)))
            self._guides_near_only = True

    def need_all_guides(self) -> None:
        if self._guides_near_only:
            self._guides_near_only = False
            del self._versions["guides"]
        self.need("guides")

    def _refresh(self, area: Area, list_files: Callable[[], Listing]) -> None:
        budget = _IMPATIENT_LOG_BYTES if area == "log" and not self.patient else None
        version = refresh(self.db, self._place.root, area, list_files, budget, self._progress)
        self.behind |= version is None
        self._versions[area] = version or "behind"

    def cached(
        self,
        name: str,
        areas: Iterable[Area],
        shape: type[T],
        compute: Callable[[], T],
        key: str = "",
    ) -> T:
        """`compute()`, kept until one of the areas or the key changes."""
        key = f"{self.need(*areas)} {key}"
        value = self.recall(name, shape, key)
        if value is None:
            value = compute()
            self.remember(name, value, key)
        return value

    def recall(self, name: str, shape: type[T], key: str = "") -> T | None:
        rows = self.query(
            "SELECT value FROM cache WHERE name = ? AND key = ?", name, _cache_key(key)
        )
        return msgspec.msgpack.decode(rows[0][0], type=shape) if rows else None

    def remember(self, name: str, value: object, key: str = "") -> None:
        if not self.behind:
            self.query(
                "REPLACE INTO cache VALUES (?, ?, ?)",
                name,
                _cache_key(key),
                msgspec.msgpack.encode(value),
            )

    def recover(self, error: Exception) -> bool:
        """After a failure of the index: start a new one, or go on in memory. False when there is nothing to try."""
        if self._in_memory:
            return False
        self.close()
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if isinstance(error.__cause__, OSError) or code in _UNWRITABLE:
            self._in_memory = True
            return True
        for suffix in ("-wal", "-shm", ""):
            with suppress(OSError):
                self._path.with_name(self._path.name + suffix).unlink()
        self._in_memory = self._path.exists()
        return True

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
        self._db = None
        self.expire()


def index_fault(error: Exception) -> Fault:
    """What to raise when `recover` has not helped."""
    return Fault(f"the index failed: {error}", "Run the command again.")


def _cache_key(key: str) -> str:
    return f"{schema.code_signature('')} {key}"
