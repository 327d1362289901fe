"""Full-text search. Users' words reach SQLite only as quoted strings, never as query syntax."""

import re
import unicodedata
from itertools import groupby

from akinator.store import tokens
from akinator.store.index import DOCUMENTS, LOG, Index

_SORTABLE = 2000  # past this many matches, walking the log from its end is faster than sorting them


def _all_of(text: str) -> str:
    text = re.sub(tokens.UNSPACED_RUN, r" \g<0> ", text.replace("\ufe0f", " "))
    words = ["".join(letters) for is_word, letters in groupby(text, _is_letter) if is_word]
    return " ".join(f'"{tokens.separate(word)}"' for word in words[:32])


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"


def matching_documents(index: Index, text: str, most: int) -> tuple[list[tuple[str, str]], int]:
    """The best files, each as its id and the passage that matched, and how many match in all."""
    index.need(*DOCUMENTS)
    if not (words := _all_of(text)):
        return [], 0
    best = """SELECT file, id FROM doc_words CROSS JOIN docs ON file = doc_words.rowid WHERE doc_words MATCH ?
              ORDER BY bm25(doc_words, 8, 1), sort LIMIT ?"""
    passage = "SELECT snippet(doc_words, 1, '', '', '…', 20) FROM doc_words WHERE doc_words MATCH ? AND rowid = ?"
    found = [
        (name, tokens.rejoin(index.query(passage, words, file)[0][0]))
        for file, name in index.query(best, words, most)
    ]
    return found, index.query("SELECT count(*) FROM doc_words WHERE doc_words MATCH ?", words)[0][0]


def matching_entries(index: Index, text: str, most: int) -> tuple[list[str], int]:
    """The latest log records, and how many match in all."""
    index.need(*LOG)
    if not (words := _all_of(text)):
        return [], 0
    matches = "FROM entry_words WHERE entry_words MATCH ?"
    total = index.query(f"SELECT count(*) {matches}", words)[0][0]
    source = (
        "entries WHERE n"
        if total <= _SORTABLE
        else "entries INDEXED BY entries_by_time WHERE live AND +n"
    )
    sql = f"SELECT id FROM {source} IN (SELECT rowid {matches}) ORDER BY at DESC, id DESC LIMIT ?"
    return [row[0] for row in index.query(sql, words, most)], total
