import re

from akinator.store import load_documents, reuse, schema

# The log's tables, the index's own, and the one whose text `seed` copies by itself.
OTHER_TABLES = {"entries", "cites", "entry_words", "areas", "cache", "scrubbed", "doc_words"}


def test_a_past_ledger_is_seeded_from_every_table_of_documents():
    tables = set(re.findall(r"CREATE (?:VIRTUAL )?TABLE (\w+)", schema.TABLES))
    assert tables - OTHER_TABLES == set(reuse.DOCUMENT_TABLES)


def test_only_the_changed_guides_of_the_past_are_parsed(repo, monkeypatch):
    repo.write("docs/adr/0001-use-sqlite.md", "# Use SQLite\n\n## Status\n\nAccepted\n")
    repo.write("web/AGENTS.md", "# Web\n\n- Use tabs.\n")
    repo.write("AGENTS.md", "# Guide\n\n- Never push to main.\n")
    repo.commit("Start")
    repo.write("AGENTS.md", "# Guide\n\n- Never force a push.\n")
    repo.ok("check")
    parsed = []
    rows_of = load_documents.rows_of

    def noting(path, kind, content):
        parsed.append(path)
        return rows_of(path, kind, content)

    monkeypatch.setattr(load_documents, "rows_of", noting)
    repo.ok("check", "--since", "HEAD")
    assert parsed == ["AGENTS.md"]
