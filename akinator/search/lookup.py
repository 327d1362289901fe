"""The files and log records that hold every word of a query."""

from collections.abc import Sequence
from typing import NamedTuple

from akinator.search.ranking import Ranked, rank
from akinator.search.words import all_of, is_unspaced
from akinator.store import tokens
from akinator.store.documents import AREAS
from akinator.store.index import LOG, Index
from akinator.store.schema import as_json

_PASSAGE_WORDS = 20
_PASSAGE_CHARACTERS = 60  # in an unspaced script, where the index takes each for a word
_MOST_READ = 200  # counting mentions takes a pass over the file's text
_SHORT_PROSE = 300  # characters; keeps one mention in a stub from outweighing a page on the subject
_MOST_SORTED = 2000  # past this many matches, walking the log from its end is faster than sorting

_SHORTEST_FIRST = """SELECT file FROM docs CROSS JOIN files ON n = file
                     WHERE file IN (SELECT value FROM json_each(?)) ORDER BY size, sort"""
# `highlight` adds one character to the prose for each mention.
_MENTIONS = """SELECT rowid, length(highlight(doc_words, 1, '', '.')) - length(prose), length(prose)
               FROM doc_words
               WHERE doc_words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))"""
_PASSAGE = """SELECT snippet(doc_words, 1, '', '', '…', ?) FROM doc_words
              WHERE doc_words MATCH ? AND rowid = ?"""


class FileMatches(NamedTuple):
    """The passage that matched in each of the best files, by id, and how many match in all."""

    passages: dict[str, str]
    total: int


class LogMatches(NamedTuple):
    """The ids of the latest matching records, and how many match in all."""

    ids: list[str]
    total: int


def matching_files(index: Index, words: Sequence[str], most: int) -> FileMatches:
    """Return the best of the rules, failures and knowledge that hold all the words."""
    matches = [match for match in rank(index, words, AREAS) if match.words_held == len(words)]
    if not matches:
        return FileMatches({}, 0)
    best = _with_ties_broken(index, words, matches)[:most]
    passages = {match.id: _passage(index, words, match) for match in best}
    return FileMatches(passages, len(matches))


def matching_entries(index: Index, words: Sequence[str], most: int) -> LogMatches:
    """Return the latest log records that hold all the words."""
    if not words:
        return LogMatches([], 0)
    index.need(*LOG)
    matching = "FROM entry_words WHERE entry_words MATCH ?"
    [(total,)] = index.query(f"SELECT count(*) {matching}", all_of(words))
    if total <= _MOST_SORTED:
        source = f"entries WHERE n IN (SELECT rowid {matching})"
    else:
        source = (
            f"entries INDEXED BY entries_by_time WHERE live AND +n IN (SELECT rowid {matching})"
        )
    latest = f"SELECT id FROM {source} ORDER BY at DESC, id DESC LIMIT ?"
    rows = index.query(latest, all_of(words), most)
    return LogMatches([record_id for (record_id,) in rows], total)


def _with_ties_broken(index: Index, words: Sequence[str], matches: list[Ranked]) -> list[Ranked]:
    """Return the matches by score, and among equals, first those that dwell on the words."""
    by_row = {match.row: match for match in matches}
    ordered = [by_row[row] for (row,) in index.query(_SHORTEST_FIRST, as_json(by_row))]
    ordered.sort(key=lambda match: -match.score)

    leading = as_json(match.row for match in ordered[:_MOST_READ])
    density = {}
    for row, mentions, length in index.query(_MENTIONS, all_of(words), leading):
        density[row] = mentions / (length + _SHORT_PROSE)
    return sorted(ordered, key=lambda match: (-match.score, -density.get(match.row, 0)))


def _passage(index: Index, words: Sequence[str], match: Ranked) -> str:
    length = _PASSAGE_CHARACTERS if any(map(is_unspaced, words)) else _PASSAGE_WORDS
    [(indexed,)] = index.query(_PASSAGE, length, all_of(words), match.row)
    return tokens.rejoin(indexed)
