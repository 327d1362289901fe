"""The log as a whole."""

from collections.abc import Iterator
from typing import Any

import msgspec

from akinator.formats.new_text import choice
from akinator.model.entries import ENTRY_TYPES
from akinator.store import streaming
from akinator.store.context import Context


class Synced(msgspec.Struct, frozen=True):
    copied: int
    released: int


def log(ctx: Context, *, type: str = "", id: str = "") -> Iterator[dict[str, Any]]:
    """Every matching record, folded, oldest first. They are read as you iterate."""
    record_type = choice(type, ENTRY_TYPES, "type") if type else None
    return streaming.records(ctx.index, record_type, ctx.records.entry(id).id if id else None)


def sync(ctx: Context) -> Synced:
    """Copy into the log the outbox's lines that this tree lacks, and release those that the default branch holds."""
    ctx.require_supervisor("sync")
    return Synced(*ctx.write.sync())
