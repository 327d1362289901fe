"""Finding a file's record by a value derived from it, without reading the others.

Adding a record asks these questions, so a batch of thousands would otherwise be quadratic.
"""

from akinator.store.index import Index
from akinator.store.schema import KeyName


def failures_with(index: Index, name: KeyName, value: str) -> list[str]:
    """Return the ids of the failures that have a key, in id order."""
    index.need("failures")
    sql = """SELECT id FROM doc_keys CROSS JOIN docs USING (file)
             WHERE name = ? AND value = ? ORDER BY sort"""
    return [failure_id for (failure_id,) in index.query(sql, name, value)]


def last_created_before(index: Index, moment: str) -> str:
    """Return when the latest knowledge before a moment was created, or "" if there is none."""
    index.need("knowledge")
    sql = "SELECT max(value) FROM doc_keys WHERE name = 'created' AND value < ?"
    [(latest,)] = index.query(sql, moment)
    return latest or ""
