"""The one ranking of records by the words that they hold.

It is BM25F: a word is worth more the fewer of the candidates hold it, and more in a title or in
the frontmatter than in the prose. SQLite's own ranking is not used, because it takes its counts
from whichever files happen to be in the index. The constants were chosen on the tuning set of
`benchmarks/lessons`.

For a briefing the candidates are only the eligible records, so a record that cannot be given never
changes what is.
"""

import math
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from akinator.search.postings import Posting, postings, rows_with_pair
from akinator.store.index import Index
from akinator.store.links import AREAS

# In mentions in the prose.
_TITLE_WORTH = 8
_FIELDS_WORTH = 3
_HALF_SATURATED = 4  # this many earn half of what a word can

_PAIR_WORTH = 0.3  # of a word, for two neighbours that stand together in the record too

_LENGTH_DISCOUNT = 0.75
_SHORT_FILE = 1000  # bytes; files below it are taken as equally long, so equal matches tie
# Among a few records a word can be in all of them and still be telling, so more are imagined.
_IMAGINED_RECORDS = 20
_RARITY_DAMPING = 0.7

# That no candidate holds a word says little until they have this many bytes in all.
_AMPLE_TEXT = 50_000
_LEAST_UNKNOWN_WORTH = 0.25

_CANDIDATES = """SELECT file, id, max(size, ?) FROM docs INDEXED BY docs_by_id
                 CROSS JOIN files ON n = file WHERE type = ?"""


class Ranked(Struct, gc=False):
    """A record that holds some of the words. `row` is its row in the index."""

    id: str
    row: int
    is_short: bool
    score: float = 0
    words_held: int = 0
    words_in_title: int = 0


class Ranking(NamedTuple):
    """The records that hold any of the words, best first, and what there was to find."""

    matches: list[Ranked]
    words: int
    full_score: float  # what the words are worth together; each adds at most 1


class _RankedFile(Struct, gc=False):
    id: str
    size: int


def rank(
    index: Index,
    words: Sequence[str],
    record_types: Collection[str],
    among: Collection[str] | None = None,
) -> Ranking:
    """Rank the candidates that hold any of the words, in any inflection.

    :param record_types: The types of file that are candidates.
    :param among: If given, the ids of the only candidates.
    """
    if among is not None and not among:
        return Ranking([], 0, 0)
    index.need(*(area for record_type in record_types for area in AREAS[record_type]))
    by_word = postings(index, words)
    # Listing 10,000 candidates costs more than all the rest, where no file holds a word.
    candidates = _candidates(index, record_types, among) if any(by_word) else {}
    if not candidates:
        return Ranking([], 0, 0)
    total_size = sum(candidate.size for candidate in candidates.values())
    usual_size = total_size / len(candidates)
    unknown_worth = min(1, max(_LEAST_UNKNOWN_WORTH, total_size / _AMPLE_TEXT))

    found: dict[int, Ranked] = {}
    full_score = 0.0
    for everywhere in by_word:
        holding = [posting for posting in everywhere if posting.row in candidates]
        worth = _rarity(len(holding), len(candidates)) if holding else unknown_worth
        full_score += worth
        for posting in holding:
            candidate = candidates[posting.row]
            if posting.row not in found:
                found[posting.row] = Ranked(
                    candidate.id, posting.row, candidate.size == _SHORT_FILE
                )
            ranked = found[posting.row]
            ranked.score += worth * _strength(posting, candidate.size / usual_size)
            ranked.words_held += 1
            ranked.words_in_title += posting.in_title
    for first, second in pairwise(words):
        rows = [row for row in rows_with_pair(index, first, second) if row in found]
        worth = _PAIR_WORTH * _rarity(len(rows), len(candidates))
        for row in rows:
            found[row].score += worth
    matches = sorted(found.values(), key=lambda ranked: (-ranked.score, ranked.id))
    return Ranking(matches, len(by_word), full_score)


def _candidates(
    index: Index, record_types: Collection[str], among: Collection[str] | None
) -> dict[int, _RankedFile]:
    """Return each candidate by its row."""
    candidates = {}
    for record_type in record_types:
        for row, record_id, size in index.query(_CANDIDATES, _SHORT_FILE, record_type):
            if among is None or record_id in among:
                candidates[row] = _RankedFile(record_id, size)
    return candidates


def _rarity(holding: int, candidates: int) -> float:
    """Return 1 for a word that one candidate holds, and less the more do."""
    records = candidates + _IMAGINED_RECORDS + 1
    share = math.log(records / (holding + 0.5)) / math.log(records / 1.5)
    return math.pow(share, _RARITY_DAMPING)


def _strength(posting: Posting, relative_size: float) -> float:
    """Return how much a file is about a word, from 0 to 1."""
    mentions = posting.mentions / (1 - _LENGTH_DISCOUNT + _LENGTH_DISCOUNT * relative_size)
    mentions += _TITLE_WORTH * posting.in_title + _FIELDS_WORTH * posting.in_fields
    return mentions / (mentions + _HALF_SATURATED)
