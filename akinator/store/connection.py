"""The connection to the index: to its file, to a private copy, or to memory after a failure."""

import sqlite3
from contextlib import suppress
from pathlib import Path

import msgspec

from akinator.model.errors import Fault
from akinator.store import schema

# The errors by which damage to the index shows.
FAILURES = (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError)
ATTEMPTS = 3  # as it is, then rebuilt, then in memory

_UNWRITABLE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
_PRIMARY_CODE = 0xFF  # the part of an extended error code that names its family

_PATIENT_WAIT_SECONDS = 300
_IMPATIENT_WAIT_SECONDS = 0.3


class Connection:
    """Opens the database on first use, and again after each `close`."""

    def __init__(self, path: Path, *, patient: bool) -> None:
        self.stages_privately = False  # whether the open change is loaded into a copy
        self._path = path
        self._timeout = _PATIENT_WAIT_SECONDS if patient else _IMPATIENT_WAIT_SECONDS
        self._in_memory = False
        self._db: sqlite3.Connection | None = None

    @property
    def db(self) -> sqlite3.Connection:
        """The open database."""
        if self._db is None:
            path = None if self._in_memory else self._path
            try:
                self._db = schema.connect(path, self._timeout)
            except OSError as error:
                raise sqlite3.OperationalError(error) from error
        return self._db

    def begin_staging(self) -> None:
        """Open the transaction for a change's staged writes, unless it is open already."""
        if self.db.in_transaction:
            return
        if self.stages_privately:
            shared = self.db
            self._db = schema.private_copy(shared)
            shared.close()
        self.db.execute("BEGIN IMMEDIATE")

    def end_staging(self) -> None:
        """Drop all that was loaded since `begin_staging`."""
        if self._db and self._db.in_transaction:
            if self.stages_privately:
                self.close()
            else:
                self._db.rollback()
        self.stages_privately = False

    def recover(self, error: Exception) -> bool:
        """Delete a damaged index, or else turn to memory. Return False if it was in memory."""
        if self._in_memory:
            return False
        self.close()
        code = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE
        if isinstance(error.__cause__, OSError) or code in _UNWRITABLE:
            self._in_memory = True
            return True
        with suppress(OSError):
            schema.delete(self._path)
        self._in_memory = self._path.exists()
        return True

    def close(self) -> None:
        """Close the database, if it is open."""
        if self._db is not None:
            self._db.close()
        self._db = None


def index_fault(error: Exception) -> Fault:
    """Return the error to raise when `recover` has not helped."""
    return Fault(f"the index failed: {error}", "Run the command again.")
