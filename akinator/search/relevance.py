"""How well records match the words of a piece of work."""

import math
from collections import Counter
from collections.abc import Iterable

from akinator.store.documents import AREAS
from akinator.store.index import Index
from akinator.store.tokens import separate

_TITLE_BONUS = 2


def relevance(index: Index, record_type: str, words: Iterable[str]) -> dict[str, float]:
    """A score for each record that holds one of the words. Rare words count most, and more so in the title.

    SQLite's own ranking is not used: it depends on which other files happen to be in the index.
    """
    index.need(*AREAS[record_type])
    ids = dict(
        index.query("SELECT file, id FROM docs INDEXED BY docs_by_id WHERE type = ?", record_type)
    )
    scores: Counter[int] = Counter()
    for word in words:
        phrase = '"' + separate(word).replace('"', '""') + '"'
        for query, bonus in ((phrase, 1), (f"title: {phrase}", _TITLE_BONUS)):
            rows = index.query("SELECT rowid FROM doc_words WHERE doc_words MATCH ?", query)
            files = [file for (file,) in rows if file in ids]
            weight = round(100 * bonus * math.log(len(ids) / len(files))) if files else 0
            for file in files if weight else ():
                scores[file] += weight
    return {ids[file]: score for file, score in scores.items()}
