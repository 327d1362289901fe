"""Finding records by their words, or by the start of their id."""

from collections.abc import Sequence

from msgspec import Struct

from akinator.lineage.nodes import nodes
from akinator.model import ids
from akinator.model.entries import ENTRY_TYPES
from akinator.model.errors import Refusal
from akinator.model.results import clipped
from akinator.search.lookup import matching_entries, matching_files
from akinator.search.words import query_words
from akinator.store.context import Context
from akinator.store.links import AREAS

_PASSAGE_LENGTH = 160
_COMPLETION_TITLE_LENGTH = 60
_MOST_COMPLETIONS = 200


class Hit(Struct, frozen=True):
    """A record that was found.

    :ivar passage: The part of a file that matched.
    :ivar partial: Whether it lacks some of the words.
    """

    id: str
    type: str
    title: str
    status: str
    file: str
    passage: str
    partial: bool = False


class Found(Struct, frozen=True):
    """The hits of a search, and how many more records matched."""

    hits: list[Hit]
    omitted: int


def search(ctx: Context, text: str, *, limit: int = 20) -> Found:
    """Return the records that hold the words, or some of them, in any inflection.

    The best `limit` files come first, and then as many log records.
    """
    if not text.strip():
        raise Refusal("there is nothing to search for", "Give a word or two.")
    if limit < 0:
        raise Refusal(f"the limit {limit} is negative", "Give the most records to list.")
    words = query_words(text)
    ctx.index.need_everything()
    files = matching_files(ctx.index, words, limit, ctx.docs.merges.survivors())
    entries = matching_entries(ctx.index, words, limit)
    found_ids = [*files.passages, *entries.ids]
    partial_ids = {*files.partial, *entries.partial}
    hits = []
    for node in nodes(ctx, found_ids).values():
        passage = clipped(files.passages.get(node.id, ""), _PASSAGE_LENGTH)
        partial = node.id in partial_ids
        hits.append(Hit(node.id, node.type, node.title, node.status, node.file, passage, partial))
    return Found(hits, omitted=files.total + entries.total - len(found_ids))


def ids_starting(ctx: Context, typed: str, types: Sequence[str] = ()) -> list[tuple[str, str]]:
    """Return ids for a shell to complete, each with its title, as the pairs that Typer takes.

    Of the log, only recent records are offered.
    """
    spellings = {}
    for record_type in types or (*AREAS, *ENTRY_TYPES):
        for record_id in _ids_of_type(ctx, record_type):
            if ids.short(record_id).startswith(typed):
                spellings[record_id] = ids.short(record_id)
            elif record_id.startswith(typed):
                spellings[record_id] = record_id
    offered = nodes(ctx, list(spellings)[:_MOST_COMPLETIONS]).values()
    return [(spellings[node.id], clipped(node.title, _COMPLETION_TITLE_LENGTH)) for node in offered]


def _ids_of_type(ctx: Context, record_type: str) -> list[str]:
    if record_type in AREAS:
        return ctx.docs.ids(record_type)
    return [entry.id for entry in ctx.log.select(record_type, last=_MOST_COMPLETIONS)]
