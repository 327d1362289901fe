"""The files and log records that hold the words of a query, or some of them."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from akinator.search.ranking import Ranked, rank
from akinator.search.words import all_of, any_of, is_unspaced, phrase, without_filler
from akinator.store import tokens
from akinator.store.index import LOG, Index
from akinator.store.links import AREAS
from akinator.store.schema import as_json

_PASSAGE_WORDS = 20
_PASSAGE_CHARACTERS = 60  # in an unspaced script, where the index takes each for a word
_MOST_SORTED = 2000  # past this many matches, walking the log from its end is faster than sorting

_TITLE_LINE = r"\A\s*# .*"
_HEADING = r"(?m)^#{2,6} +(?P<words>.*)"

_PASSAGE = """SELECT snippet(doc_words, 1, '', '', '…', ?) FROM doc_words
              WHERE doc_words MATCH ? AND rowid = ?"""
_LAST_HOLDING = (
    "SELECT rowid FROM entry_words WHERE entry_words MATCH ? ORDER BY rowid DESC LIMIT ?"
)
_LATEST_FIRST = """SELECT n, id FROM entries WHERE n IN (SELECT value FROM json_each(?))
                   ORDER BY at DESC, id DESC"""


class FileMatches(NamedTuple):
    """The passage that matched in each of the best files, by id, and how many match in all.

    :ivar partial: The ids of those that lack some of the words.
    """

    passages: dict[str, str]
    total: int
    partial: Collection[str]


class LogMatches(NamedTuple):
    """The ids of the best matching records, and how many match in all."""

    ids: list[str]
    total: int
    partial: Collection[str] = ()


def matching_files(
    index: Index, words: Sequence[str], most: int, survivors: Mapping[str, str]
) -> FileMatches:
    """Return the best of the rules, failures and knowledge, first those with all the words.

    :param survivors: The id of the failure that stands for each merged one, and takes its place.
    """
    words = without_filler(words)
    ranking = rank(index, words, AREAS)
    best: dict[str, Ranked] = {}
    for match in sorted(ranking.matches, key=lambda match: match.words_held < ranking.words):
        best.setdefault(survivors.get(match.id, match.id), match)
    partial = {record_id for record_id, match in best.items() if match.words_held < ranking.words}
    # A record quotes only its own file: a reader may be allowed the survivor and not the other.
    own_matches = {match.id: match for match in ranking.matches}
    passages = dict.fromkeys(list(best)[:most], "")
    for record_id in passages.keys() & own_matches.keys():
        passages[record_id] = _passage(index, words, own_matches[record_id])
    return FileMatches(passages, len(best), partial)


def matching_entries(index: Index, words: Sequence[str], most: int) -> LogMatches:
    """Return the latest log records that hold all the words, or else those that hold most."""
    if not words:
        return LogMatches([], 0)
    index.need(*LOG)
    matching = "FROM entry_words WHERE entry_words MATCH ?"
    [(total,)] = index.query(f"SELECT count(*) {matching}", all_of(words))
    if not total:
        return _partly_matching_entries(index, without_filler(words), most)
    if total <= _MOST_SORTED:
        source = f"entries WHERE n IN (SELECT rowid {matching})"
    else:
        source = (
            f"entries INDEXED BY entries_by_time WHERE live AND +n IN (SELECT rowid {matching})"
        )
    latest = f"SELECT id FROM {source} ORDER BY at DESC, id DESC LIMIT ?"
    rows = index.query(latest, all_of(words), most)
    return LogMatches([record_id for (record_id,) in rows], total)


def _partly_matching_entries(index: Index, words: Sequence[str], most: int) -> LogMatches:
    """Return the log records that hold at least half of the words, those with more first."""
    held: Counter[int] = Counter()
    for word in words:
        held.update(row for (row,) in index.query(_LAST_HOLDING, phrase(word), _MOST_SORTED))
    enough = [row for row, count in held.items() if 2 * count >= len(words)]
    ids_by_row = dict(index.query(_LATEST_FIRST, as_json(enough)))
    best = sorted(ids_by_row, key=lambda row: -held[row])[:most]
    partial = {ids_by_row[row] for row in best if held[row] < len(words)}
    return LogMatches([ids_by_row[row] for row in best], len(ids_by_row), partial)


def _passage(index: Index, words: Sequence[str], match: Ranked) -> str:
    """Return the words around a match, without the title, which is shown beside them anyway."""
    length = _PASSAGE_CHARACTERS if any(map(is_unspaced, words)) else _PASSAGE_WORDS
    [(indexed,)] = index.query(_PASSAGE, length, any_of(words), match.row)
    below_title = re.sub(_TITLE_LINE, "", tokens.rejoin(indexed))
    return re.sub(_HEADING, lambda heading: heading["words"].rstrip(": \r") + ":", below_title)
