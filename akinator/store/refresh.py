"""Bringing one area of the index in line with its files, paying only for what changed."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.msgpack import encode

from akinator.model.hashing import blake2b
from akinator.store import schema
from akinator.store.areas import Area
from akinator.store.scanning import Listing

if TYPE_CHECKING:
    from akinator.store.parsing_ahead import ParsedAhead

# Wraps the steps of a long refresh under a label, to show how far it is.
Progress = Callable[[str, Sequence[Any]], Iterable[Any]]

_SHOW_PROGRESS_FROM_BYTES = 5_000_000
_WRITE_DIRECTLY_FROM_BYTES = 20_000_000


class AreaState(NamedTuple):
    """An area's row in the index."""

    listing_hash: bytes = b""
    version: str = ""


class Refreshed(NamedTuple):
    """An area's files, and its version. It has none if too much was left to read."""

    listing: Listing
    version: str | None


def refresh(
    db: sqlite3.Connection,
    root: Path,
    area: Area,
    list_files: Callable[[], Listing],
    *,
    budget: int | None = None,
    progress: Progress | None = None,
    ahead: "ParsedAhead | None" = None,
) -> Refreshed:
    """Read an area's changed files into the index.

    :param budget: If the changed files hold more bytes than this, none of them is read.
    """
    state = _state(db, area)
    listed_at = time.time_ns()
    listing = _storable(list_files())
    if _listing_hash(listing) == state.listing_hash:
        return Refreshed(listing, state.version)

    # Most commands find nothing changed, and so never import this.
    from akinator.store.updating import AreaUpdate

    is_first_in_full = not state.version and budget is None
    is_large_first = is_first_in_full and _bytes_in(listing) > _WRITE_DIRECTLY_FROM_BYTES
    with _write_transaction(db, directly=is_large_first):
        if _state(db, area) != state:
            # Another process was here meanwhile, and may have seen newer files.
            state = _state(db, area)
            listed_at = time.time_ns()
            listing = _storable(list_files())
        update = AreaUpdate(db, area, ahead)
        stale = update.stale_files(listing)
        bytes_to_read = sum(listing[path].size for path in stale)
        if budget is not None and bytes_to_read > budget:
            return Refreshed(listing, None)
        if progress is None or bytes_to_read <= _SHOW_PROGRESS_FROM_BYTES:
            progress = _without_progress

        update.is_bulk = area == "log" and bytes_to_read > _bytes_in(listing) // 2
        update.remove_all_but(listing)
        for path in progress(f"Reading {area}", stale):
            update.read(root, path, listing[path], listed_at)
        if update.has_changes:
            for step in progress(f"Indexing {area}", update.last_steps()):
                step()

        version = state.version
        if update.has_changes or not version:
            version = new_version()
        store_state(db, area, version, listing if update.is_settled else None)
    return Refreshed(listing, version)


def was_never_read(db: sqlite3.Connection, area: Area) -> bool:
    """Return whether the index holds nothing of an area, not even that it is empty."""
    sql = """SELECT 1 FROM areas WHERE name = ?1
             UNION ALL SELECT 1 FROM files WHERE area = ?1 LIMIT 1"""
    return db.execute(sql, (area,)).fetchone() is None


def new_version() -> str:
    """Return a version that no area has had."""
    return os.urandom(8).hex()


def store_state(db: sqlite3.Connection, area: Area, version: str, listing: Listing | None) -> None:
    """Record an area's version. Without a listing, the next refresh looks at each file again."""
    # Random bytes match no listing, and still tell another process that this one was here.
    listing_hash = os.urandom(8) if listing is None else _listing_hash(listing)
    db.execute("REPLACE INTO areas VALUES (?, ?, ?)", (area, listing_hash, version))


@contextmanager
def _write_transaction(db: sqlite3.Connection, *, directly: bool) -> Iterator[None]:
    if db.in_transaction:
        # This is the transaction that holds a change's staged writes. It must not be committed.
        yield
        return
    with ExitStack() as stack:
        if directly:
            stack.enter_context(schema.writing_directly(db))
        stack.enter_context(db)
        db.execute("BEGIN IMMEDIATE")
        yield


def _bytes_in(listing: Listing) -> int:
    return sum(stamp.size for stamp in listing.values())


def _without_progress(label: str, steps: Sequence[Any]) -> Iterable[Any]:
    return steps


def _state(db: sqlite3.Connection, area: Area) -> AreaState:
    row = db.execute("SELECT listing, version FROM areas WHERE name = ?", (area,)).fetchone()
    return AreaState(*row or ())


def _listing_hash(listing: Listing) -> bytes:
    return blake2b(encode(listing), digest_size=16).digest()


def _storable(listing: Listing) -> Listing:
    """Put `?` into names that are not UTF-8. Such a file is then reported as unreadable."""
    if "".join(listing).isprintable():
        return listing
    return {path.encode(errors="replace").decode(): stamp for path, stamp in listing.items()}
