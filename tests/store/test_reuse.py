import re

from akinator.store import reuse, schema

# The log's tables, the index's own, and the one whose text `seed` copies by itself.
OTHER_TABLES = {"entries", "cites", "entry_words", "areas", "cache", "scrubbed", "doc_words"}


def test_a_past_ledger_is_seeded_from_every_table_of_documents():
    tables = set(re.findall(r"CREATE (?:VIRTUAL )?TABLE (\w+)", schema.TABLES))
    assert tables - OTHER_TABLES == set(reuse.DOCUMENT_TABLES)
