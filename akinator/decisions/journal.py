"""The log as a whole."""

from collections.abc import Iterator
from typing import Any

from akinator.formats.new_text import choice
from akinator.model.entries import ENTRY_TYPES
from akinator.store import streaming
from akinator.store.context import Context


def log(ctx: Context, *, type: str = "", id: str = "") -> Iterator[dict[str, Any]]:
    """Return every matching record, folded, oldest first. They are read as you iterate."""
    record_type = None
    if type:
        record_type = choice(type, ENTRY_TYPES, "type")
    record_id = None
    if id:
        record_id = ctx.records.entry(id).id
    return streaming.records(ctx.index, record_type, record_id)
