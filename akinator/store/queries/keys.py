"""Finding a file's record by a value derived from it, without reading the others.

Adding a record asks these questions, so a batch of thousands would otherwise be quadratic.
"""

from collections import Counter
from collections.abc import Sequence

from akinator.store.index import Index
from akinator.store.schema import KeyName

# A word in more titles than this tells none of them apart.
_MOST_WITH_A_WORD = 100


def failures_with(index: Index, name: KeyName, value: str) -> list[str]:
    """Return the ids of the failures that have a key, in id order."""
    index.need("failures")
    sql = """SELECT id FROM doc_keys CROSS JOIN docs USING (file)
             WHERE name = ? AND value = ? ORDER BY sort"""
    return [failure_id for (failure_id,) in index.query(sql, name, value)]


def failures_titled(index: Index, phrases: Sequence[str], most: int) -> list[str]:
    """Return the ids of the few failures whose titles hold most of these full-text phrases."""
    index.need("failures")
    sql = """SELECT id FROM doc_words CROSS JOIN docs ON file = doc_words.rowid
             WHERE doc_words MATCH ? AND +type = 'failure' LIMIT ?"""
    held: Counter[str] = Counter()
    for phrase in phrases:
        rows = index.query(sql, f"title: {phrase}", _MOST_WITH_A_WORD + 1)
        names = [name for (name,) in rows]
        if len(names) <= _MOST_WITH_A_WORD:
            held.update(names)
    return sorted(held, key=lambda name: (-held[name], name))[:most]


def last_created_before(index: Index, moment: str) -> str:
    """Return when the latest knowledge before a moment was created, or "" if there is none."""
    index.need("knowledge")
    sql = "SELECT max(value) FROM doc_keys WHERE name = 'created' AND value < ?"
    [(latest,)] = index.query(sql, moment)
    return latest or ""
