"""The one ranking of records by the words that they hold.

A word is worth more the fewer of the candidates hold it, and more again in a title. SQLite's own
ranking is not used, because it takes its counts from whichever files happen to be in the index.
"""

import math
from collections.abc import Collection, Iterable

from msgspec import Struct

from akinator.search.words import phrase
from akinator.store.documents import AREAS
from akinator.store.index import Index

_POINTS = 100  # scores are whole numbers, so that equal matches tie exactly
_TITLE_POINTS = 200


class Ranked(Struct, gc=False):
    """A record that holds some of the words. `row` is its row in the index."""

    id: str
    row: int
    score: int = 0
    words_held: int = 0


def rank(
    index: Index,
    words: Iterable[str],
    record_types: Iterable[str],
    among: Collection[str] | None = None,
) -> list[Ranked]:
    """Return the candidates that hold any of the words, in any inflection, best first.

    :param record_types: The types of file that are candidates.
    :param among: If given, the ids of the only candidates.
    """
    candidates = _candidates(index, record_types, among)
    found: dict[int, Ranked] = {}
    for word in words:
        holding = _matching_rows(index, phrase(word), candidates)
        if not holding:
            continue
        points = round(_POINTS * _rarity(holding, candidates))
        for row in holding:
            if row not in found:
                found[row] = Ranked(candidates[row], row)
            found[row].score += points
            found[row].words_held += 1

        if titled := _matching_rows(index, f"title: {phrase(word)}", candidates):
            points = round(_TITLE_POINTS * _rarity(titled, candidates))
            for row in titled:
                found[row].score += points
    return sorted(found.values(), key=lambda ranked: (-ranked.score, ranked.id))


def _candidates(
    index: Index, record_types: Iterable[str], among: Collection[str] | None
) -> dict[int, str]:
    """Return the id of each candidate, by its row."""
    # That index holds all three columns, so no record is read.
    sql = "SELECT file, id FROM docs INDEXED BY docs_by_id WHERE type = ?"
    ids: dict[int, str] = {}
    for record_type in record_types:
        index.need(*AREAS[record_type])
        ids.update(index.query(sql, record_type))
    if among is None:
        return ids
    return {row: record_id for row, record_id in ids.items() if record_id in among}


def _matching_rows(index: Index, query: str, candidates: Collection[int]) -> list[int]:
    rows = index.query("SELECT rowid FROM doc_words WHERE doc_words MATCH ?", query)
    return [row for (row,) in rows if row in candidates]


def _rarity(matching: Collection[int], candidates: Collection[int]) -> float:
    return math.log(len(candidates) / len(matching))
