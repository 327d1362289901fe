"""Bringing one area of the index in line with its files, paying only for what changed."""

import io
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from msgspec.msgpack import encode

from akinator.model import limits
from akinator.model.findings import Finding
from akinator.store.listing import ESCAPES, Area, Listing, Stamp

Progress = Callable[
    [str, Sequence[Any]], Iterable[Any]
]  # wraps the steps of a long refresh, to show how far it is
_SHOWN_FROM_BYTES = 5_000_000


class Loader(Protocol):
    """Puts one kind of file into its tables."""

    def forget(self, file: int) -> None: ...
    def load(
        self, file: int, path: str, kind: str, content: bytes, first_line: int
    ) -> list[Finding]: ...
    def last_steps(self) -> list[Callable[[], object]]: ...


def refresh(
    db: sqlite3.Connection,
    root: Path,
    area: Area,
    list_files: Callable[[], Listing],
    budget: int | None,
    progress: Progress | None,
) -> str | None:
    """The area's version once it is up to date, or None if that would read more bytes than the budget."""
    before = _state(db, area)
    started, listing = time.time_ns(), list_files()
    if _hash(encode(_storable(listing))) == before[0]:
        return before[1]
    with db:
        db.execute("BEGIN IMMEDIATE")
        if (
            state := _state(db, area)
        ) != before:  # another process was here, and may have seen newer files
            started, listing = time.time_ns(), list_files()
        listing = _storable(listing)
        rows = db.execute(
            "SELECT path, stamp, n, size, hash, lines FROM files WHERE area = ?", (area,)
        )
        known = {row[0]: row[1:] for row in rows}
        stale = sorted(
            path
            for path, stamp in listing.items()
            if path not in known or known[path][0] != encode(stamp)
        )
        backlog = sum(listing[path][2] for path in stale)
        if budget is not None and backlog > budget:
            return None
        update = _Update(
            db, root, area, started, backlog > sum(stamp[2] for stamp in listing.values()) // 2
        )
        for path in known.keys() - listing.keys():
            update.remove(known[path][1])
        shown: Progress = (
            progress if progress and backlog > _SHOWN_FROM_BYTES else lambda _, steps: steps
        )
        for path in shown(f"Reading {area}", stale):
            update.read(path, listing[path], known.get(path))
        for step in shown(f"Indexing {area}", update.loaded.last_steps()) if update.loaded else ():
            step()
        version = os.urandom(8).hex() if update.loaded or not state[1] else state[1]
        settled = _hash(encode(listing)) if update.is_settled else os.urandom(8)
        db.execute("REPLACE INTO areas VALUES (?, ?, ?)", (area, settled, version))
    return version


def _state(db: sqlite3.Connection, area: Area) -> tuple[bytes, str]:
    return db.execute("SELECT listing, version FROM areas WHERE name = ?", (area,)).fetchone() or (
        b"",
        "",
    )


def _storable(listing: Listing) -> Listing:
    """A name that is not UTF-8 cannot be stored. It is kept with a mark in its place, and reported as unreadable."""
    if "".join(listing).isprintable():
        return listing
    return {path.encode(errors="replace").decode(): stamp for path, stamp in listing.items()}


def _hash(content: bytes | memoryview, kind: str = "") -> bytes:
    return blake2b(content, digest_size=16, person=kind.encode()).digest()


def _bounded_lines(stream: BinaryIO) -> bytes:
    """A large log file, with no more of an overlong line than shows that it is one."""
    kept, most = io.BytesIO(), 2 * limits.LOG_LINE_BYTES
    while line := stream.readline(most):
        kept.write(line)
        if len(line) == most and not line.endswith(b"\n"):
            while (rest := stream.readline(most)) and not rest.endswith(b"\n"):
                pass
            kept.write(b"\n")
    return kept.getvalue()


class _Update:
    def __init__(
        self, db: sqlite3.Connection, root: Path, area: Area, started: int, is_bulk: bool
    ) -> None:
        self._db = db
        self._root = root
        self._area = area
        self._is_log = area in ("log", "outbox")
        self._started = started
        self._is_bulk = is_bulk and area == "log"
        self.loaded: Loader | None = None  # set once any content has changed
        self.is_settled = True

    @property
    def _loader(self) -> Loader:
        """Made on first use: a file that was touched but not changed needs no parser imported."""
        if self.loaded is None:
            if self._is_log:
                from akinator.store.load_log import LogLoader

                self.loaded = LogLoader(self._db, self._is_bulk)
            else:
                from akinator.store.load_documents import DocumentLoader

                self.loaded = DocumentLoader(self._db)
        return self.loaded

    def remove(self, file: int) -> None:
        self._forget(file)
        self._db.execute("DELETE FROM files WHERE n = ?", (file,))

    def _forget(self, file: int) -> None:
        self._loader.forget(file)
        self._db.execute("DELETE FROM findings WHERE file = ?", (file,))

    def read(self, path: str, stamp: Stamp, known: tuple[Any, ...] | None) -> None:
        kind = stamp[4]
        content, trouble = self._content(path, kind)
        digest = _hash(content, ESCAPES if trouble else kind)
        _, file, size, old_digest, lines = known or (None, None, 0, None, 0)
        is_racy = self._is_racy(stamp)
        self.is_settled &= not is_racy
        whole_lines = content.count(b"\n") if self._is_log and content.endswith(b"\n") else 0
        row = (
            file,
            self._area,
            path,
            None if is_racy else encode(stamp),
            len(content),
            digest,
            whole_lines,
        )
        file = (
            self._db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
        )
        if digest == old_digest:
            return
        if (
            lines and _hash(memoryview(content)[:size], kind) == old_digest
        ):  # a log file that only grew
            findings = self._loader.load(file, path, kind, content[size:], lines + 1)
        else:
            loader = self._loader
            if known:
                self._forget(file)
            findings = [trouble] if trouble else loader.load(file, path, kind, content, 1)
        rows = [(file, it.code, it.severity, it.line, it.message) for it in findings]
        self._db.executemany("INSERT INTO findings VALUES (?, ?, ?, ?, ?)", rows)

    def _content(self, path: str, kind: str) -> tuple[bytes, Finding | None]:
        if kind == ESCAPES:
            message = "This link is broken or leads outside the root, so it was not read. Put the file itself here."
            return b"", Finding("outside-root", "warning", path, 1, message)
        try:
            with open(os.path.join(self._root, path), "rb") as stream:
                if os.fstat(stream.fileno()).st_size <= limits.MARKDOWN_BYTES:
                    return stream.read(), None
                return _bounded_lines(stream) if self._is_log else stream.read(
                    limits.MARKDOWN_BYTES + 1
                ), None
        except OSError as error:
            message = (
                f"The file cannot be read: {error.strerror}. Mend its permissions or its name."
            )
            return b"", Finding("unreadable", "error", path, 1, message)

    def _is_racy(self, stamp: Stamp) -> bool:
        """Whether the file could change again within the same clock tick, and so keep its stamp."""
        tick = 50_000_000 if stamp[1] % 1_000_000_000 else 2_100_000_000
        return any(self._started - tick < moment < time.time_ns() + tick for moment in stamp[:2])
