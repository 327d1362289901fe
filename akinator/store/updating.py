"""Putting single files into the index's tables, from the disk or from a change's staged writes."""

import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from msgspec.msgpack import encode

from akinator.model.findings import Finding
from akinator.store import file_bytes
from akinator.store.areas import Area
from akinator.store.file_bytes import FileBytes, digest_of
from akinator.store.scanning import ESCAPES, Listing, Stamp
from akinator.store.staging import StagedFile, StagedLine, StagedWrite

if TYPE_CHECKING:
    from akinator.store.parsing_ahead import ParsedAhead

_SECOND_NS = 1_000_000_000
_FINE_TICK_NS = 50_000_000
# A time with no fraction suggests a file system that counts whole seconds, or two as FAT does.
_COARSE_TICK_NS = 2_100_000_000

_FILE_ROWS = "SELECT path, n, stamp, size, hash, lines FROM files WHERE area = ?"


class Loader(Protocol):
    """Puts one kind of file into its tables. `file` is the file's number in the index."""

    def forget(self, file: int) -> None:
        """Remove all that came from a file."""

    def load(
        self, file: int, path: str, kind: str, content: bytes, first_line: int
    ) -> list[Finding]:
        """Add a file's content, or the part that it has gained, and return what is wrong in it."""

    def last_steps(self) -> list[Callable[[], object]]:
        """Return the work that is left once every file is loaded."""


class _Indexed(NamedTuple):
    """What the index has of a file. Only a log file that ends in a whole line counts its lines."""

    number: int
    stamp: bytes | None
    size: int
    digest: bytes
    lines: int


class AreaUpdate:
    """One update of one area, inside the caller's transaction."""

    def __init__(
        self, db: sqlite3.Connection, area: Area, ahead: "ParsedAhead | None" = None
    ) -> None:
        self._db = db
        self._ahead = ahead
        self._area = area
        self._is_log = area in ("log", "outbox")
        self.is_bulk = False  # whether most of the area is about to be read
        self.has_changes = False
        self.is_settled = True  # whether every stamp can be trusted next time

    @cached_property
    def _indexed(self) -> dict[str, _Indexed]:
        rows = self._db.execute(_FILE_ROWS, (self._area,))
        return {path: _Indexed(*columns) for path, *columns in rows}

    @cached_property
    def _loader(self) -> Loader:
        # A file that was touched but not changed needs no parser imported.
        self.has_changes = True
        if self._is_log:
            from akinator.store.load_log import LogLoader

            return LogLoader(self._db, self.is_bulk)
        from akinator.store.load_documents import DocumentLoader

        return DocumentLoader(self._db, self._ahead)

    def stale_files(self, listing: Listing) -> list[str]:
        """Return the files that are new or have another stamp, sorted."""
        stamps = {path: indexed.stamp for path, indexed in self._indexed.items()}
        return sorted(path for path, stamp in listing.items() if stamps.get(path) != encode(stamp))

    def remove_all_but(self, listing: Listing) -> None:
        """Remove the files that are no longer listed."""
        for path in self._indexed.keys() - listing.keys():
            self._remove(path, self._indexed[path])

    def read(self, root: Path, path: str, stamp: Stamp, listed_at: int) -> None:
        """Load a file from the disk."""
        trusted_stamp = None
        if is_racy(stamp, listed_at):
            self.is_settled = False
        else:
            trusted_stamp = encode(stamp)
        content = file_bytes.read(root, path, stamp.kind)
        self._load(path, stamp.kind, content, self._indexed.get(path), trusted_stamp)

    def show(self, writes: Sequence[StagedWrite], listing: Listing) -> None:
        """Load the area's staged writes, as if they had landed."""
        lines = []
        for write in writes:
            if isinstance(write, StagedFile):
                self._show_file(write, listing)
            elif isinstance(write, StagedLine):
                lines.append(write.line + b"\n")
        if lines:
            # No file has been chosen for them yet.
            path = f"(staged {os.urandom(4).hex()})"
            self._load(path, "log", FileBytes(b"".join(lines)), None, None)

    def last_steps(self) -> list[Callable[[], object]]:
        """Return the work that is left once every file is loaded."""
        return self._loader.last_steps()

    def _show_file(self, staged: StagedFile, listing: Listing) -> None:
        kind = listing[staged.file].kind if staged.file in listing else staged.kind
        row = self._db.execute(f"{_FILE_ROWS} AND path = ?", (self._area, staged.file)).fetchone()
        indexed = _Indexed(*row[1:]) if row else None
        if staged.content is not None:
            self._load(staged.file, kind, FileBytes(staged.content), indexed, None)
        elif indexed:
            self._remove(staged.file, indexed)

    def _load(
        self, path: str, kind: str, content: FileBytes, old: _Indexed | None, stamp: bytes | None
    ) -> None:
        raw = content.raw
        digest = digest_of(raw, ESCAPES if content.trouble else kind)
        lines = 0
        if self._is_log and raw.endswith(b"\n"):
            lines = raw.count(b"\n")
        row = (old.number if old else None, self._area, path, stamp, len(raw), digest, lines)
        number = self._db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        assert number is not None
        if old and old.digest == digest:
            return

        loader = self._loader
        if old and _has_only_grown(old, raw, kind):
            self._note(number, loader.load(number, path, kind, raw[old.size :], old.lines + 1))
            return
        if old:
            if self._is_edit_by_hand(old, lines):
                self._note_scrub(path)
            self._forget(path, old)
        if content.trouble:
            self._note(number, [content.trouble])
        else:
            self._note(number, loader.load(number, path, kind, raw, 1))

    def _is_edit_by_hand(self, old: _Indexed, lines: int) -> bool:
        # akinator never rewrites a file of the log, and only ever shortens one of the outbox.
        if self._area == "outbox":
            return lines >= old.lines > 0
        return self._area == "log"

    def _note(self, number: int, findings: list[Finding]) -> None:
        rows = [
            (number, found.code, found.severity, found.line, found.message) for found in findings
        ]
        self._db.executemany("INSERT INTO findings VALUES (?, ?, ?, ?, ?)", rows)

    def _note_scrub(self, path: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO scrubbed VALUES (?)", (path,))

    def _remove(self, path: str, old: _Indexed) -> None:
        self._forget(path, old)
        self._db.execute("DELETE FROM files WHERE n = ?", (old.number,))

    def _forget(self, path: str, old: _Indexed) -> None:
        self._loader.forget(old.number)
        codes = self._db.execute("SELECT code FROM findings WHERE file = ?", (old.number,))
        if ("secret",) in codes.fetchall():
            self._note_scrub(path)
        self._db.execute("DELETE FROM findings WHERE file = ?", (old.number,))


def _has_only_grown(old: _Indexed, raw: bytes, kind: str) -> bool:
    return old.lines > 0 and digest_of(memoryview(raw)[: old.size], kind) == old.digest


def is_racy(stamp: Stamp, listed_at: int) -> bool:
    """Return whether a file could change again within one clock tick, and so keep its stamp."""
    tick = _FINE_TICK_NS if stamp.changed % _SECOND_NS else _COARSE_TICK_NS
    earliest = listed_at - tick
    latest = time.time_ns() + tick
    return earliest < stamp.modified < latest or earliest < stamp.changed < latest
