"""Which files hold a word, where, and how often."""

import sqlite3
from collections.abc import Sequence
from functools import cache
from itertools import starmap
from threading import Lock

from msgspec import Struct

from akinator.search.words import phrase
from akinator.store import tokens
from akinator.store.index import Index

_OPEN_TERMS = """CREATE VIRTUAL TABLE IF NOT EXISTS temp.doc_terms
                 USING fts5vocab(main, doc_words, instance)"""
_OF_TERM = """SELECT doc, max(col = 'title'), max(col = 'fields'), sum(col = 'prose')
              FROM temp.doc_terms WHERE term = CAST(? AS TEXT) GROUP BY doc"""
_OF_PHRASE = """
    SELECT rowid,
           rowid IN (SELECT rowid FROM doc_words WHERE doc_words MATCH 'title:' || ?1),
           rowid IN (SELECT rowid FROM doc_words WHERE doc_words MATCH 'fields:' || ?1),
           1
    FROM doc_words WHERE doc_words MATCH ?1"""

# The stemmer can cut a character in two, so a term may not be UTF-8.
_TERMS = "SELECT doc, CAST(term AS BLOB) FROM terms ORDER BY doc, offset"
_STEMMING_LOCK = Lock()


class Posting(Struct, gc=False):
    """One word in one file. `row` is the file's row in the index."""

    row: int
    in_title: bool
    in_fields: bool
    mentions: int  # in the prose


def postings(index: Index, words: Sequence[str]) -> list[list[Posting]]:
    """Return the postings of each word. Inflections of one word count as one."""
    index.query(_OPEN_TERMS)
    found = []
    for terms, word in _by_terms(words).items():
        if len(terms) == 1:
            rows = index.query(_OF_TERM, terms[0])
        else:
            # A word of an unspaced script is a phrase, of which SQLite gives no count.
            rows = index.query(_OF_PHRASE, phrase(word))
        found.append(list(starmap(Posting, rows)))
    return found


def rows_with_pair(index: Index, first: str, second: str) -> list[int]:
    """Return the rows of the files in which one word directly follows another."""
    sql = "SELECT rowid FROM doc_words WHERE doc_words MATCH ?"
    return [row for (row,) in index.query(sql, f"{phrase(first)} + {phrase(second)}")]


def _by_terms(words: Sequence[str]) -> dict[tuple[bytes, ...], str]:
    """Return the words by the terms that the index makes of them."""
    terms: dict[int, list[bytes]] = {}
    with _STEMMING_LOCK:
        db = _stemming_table()
        try:
            rows = enumerate(map(tokens.separate, words))
            db.executemany("INSERT INTO words(rowid, word) VALUES (?, ?)", rows)
            for position, term in db.execute(_TERMS):
                terms.setdefault(position, []).append(term)
        finally:
            db.rollback()
    return {tuple(stems): words[position] for position, stems in terms.items()}


@cache
def _stemming_table() -> sqlite3.Connection:
    """Return an empty table, since only a table can run SQLite's stemmer.

    It is in memory, because a prompt is never stored. Making it anew for each lesson of a batch
    took a tenth of the batch's time.
    """
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.execute(f'CREATE VIRTUAL TABLE words USING fts5(word, tokenize="{tokens.TOKENIZER}")')
    db.execute("CREATE VIRTUAL TABLE terms USING fts5vocab(words, instance)")
    return db
