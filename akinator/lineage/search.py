"""Finding records by their words, or by the start of their id."""

from collections.abc import Sequence

from msgspec import Struct

from akinator.lineage.nodes import nodes
from akinator.model import ids
from akinator.model.entries import ENTRY_TYPES
from akinator.model.errors import Refusal
from akinator.model.results import clipped
from akinator.search.words import matching_documents, matching_entries
from akinator.store.context import Context
from akinator.store.documents import AREAS


class Hit(Struct, frozen=True):
    id: str
    type: str
    title: str
    status: str
    file: str
    passage: str


class Found(Struct, frozen=True):
    hits: list[Hit]
    omitted: int


def search(ctx: Context, text: str, *, limit: int = 20) -> Found:
    """The records that hold all the words, in any inflection: the best `limit` files, then the latest log records."""
    if not text.strip():
        raise Refusal("there is nothing to search for", "Give a word or two.")
    documents, in_files = matching_documents(ctx.index, text, limit)
    entries, in_log = matching_entries(ctx.index, text, limit)
    passages = dict(documents)
    hits = [
        Hit(it.id, it.type, it.title, it.status, it.file, clipped(passages.get(it.id, ""), 160))
        for it in nodes(ctx, [*passages, *entries]).values()
    ]
    return Found(hits, in_files + in_log - len(documents) - len(entries))


def ids_starting(ctx: Context, typed: str, types: Sequence[str] = ()) -> list[tuple[str, str]]:
    """Ids and titles for a shell to complete. Of the log, only recent records are offered."""
    names = []
    for record_type in types or (*AREAS, *ENTRY_TYPES):
        is_file = record_type in AREAS
        names += (
            ctx.docs.ids(record_type)
            if is_file
            else [it.id for it in ctx.log.select(record_type, last=200)]
        )
    spelled = {it: ids.short(it) if ids.short(it).startswith(typed) else it for it in names}
    offered = [it for it in names if spelled[it].startswith(typed)][:200]
    return [(spelled[it.id], clipped(it.title, 60)) for it in nodes(ctx, offered).values()]
