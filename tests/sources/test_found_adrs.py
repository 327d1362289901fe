"""Decision records that are read with no set-up."""

import pytest

from akinator.model.config import Config
from akinator.sources.found_adrs import FoundDecisionRecords
from akinator.store.areas import area_of
from tests.agents.test_hook import begin, touch


def adr(title):
    return f"# {title}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will use {title}.\n"


def scopes(repo, *paths):
    return {
        rule["file"]: rule["scope"]
        for rule in repo.json("rule", "list", *(f"--for={path}" for path in paths))
    }


@pytest.mark.parametrize(
    ("file", "package"),
    [
        ("docs/adr/0001-a.md", ""),
        ("docs/ADRs/use-postgres.md", ""),
        ("adr/ADR-7.md", ""),
        ("doc/architecture/decisions/0001-a.md", ""),
        ("website/content/architecture-decisions/adr-001-a.md", ""),
        ("docs/decisions/storage/20240131-a.md", ""),
        (".github/decision-records/0001-a.md", ""),
        ("packages/api/docs/adr/0001-a.md", "packages/api"),
        ("services/Pay/adr/0001-a.md", "services/Pay"),
    ],
)
def test_a_record_in_a_usual_place_speaks_for_its_package(file, package):
    assert area_of(Config(), file) == "guides"
    assert FoundDecisionRecords().home(file) == package


@pytest.mark.parametrize(
    "file",
    [
        "crates/adrs/CHANGELOG.md",
        "src/decisions/notes.md",
        "docs/quadrant/0001-a.md",
        "docs/adr/images/notes.md",
        "tests/fixtures/docs/adr/0001-a.md",
        "examples/shop/docs/adr/0001-a.md",
        ".claude/commands/adr/write.md",
        "{{cookiecutter.name}}/docs/adr/0001-a.md",
    ],
)
def test_other_files_are_not_taken_for_records(file):
    assert area_of(Config(), file) is None


def test_records_are_read_unless_the_settings_choose(repo):
    ours, theirs = "docs/adr/0001-a.md", "api/docs/adr/0001-b.md"
    repo.write(ours, adr("Postgres"))
    repo.write(theirs, adr("Redis"))
    assert scopes(repo) == {ours: [], theirs: ["api/**"]}
    assert scopes(repo, "web/a.ts") == {ours: []}
    assert {rule["source"] for rule in repo.json("rule", "list")} == {"adr"}
    repo.write("akinator.toml", "adrs = []\n")
    assert scopes(repo, "api/a.py") == scopes(repo) == {}
    repo.write("akinator.toml", 'adrs = ["docs/adr"]\n')
    assert scopes(repo, "api/a.py") == scopes(repo) == {ours: []}


def test_a_new_record_is_seen_by_a_command_about_one_path(repo):
    repo.write("docs/a/decisions/0001-a.md", adr("Postgres"))
    assert len(scopes(repo)) == 1
    repo.write("api/docs/adr/0001-b.md", adr("Redis"))
    assert len(scopes(repo, "api/a.py")) == 2
    repo.write("docs/a/decisions/0002-c.md", adr("Kafka"))
    assert len(scopes(repo, "api/a.py")) == 3


def test_the_base_has_the_same_records(repo):
    repo.write("docs/adr/0001-a.md", adr("Postgres").replace("Accepted", "Mulling"))
    repo.commit()
    assert [found["code"] for found in repo.json("check")] == ["unknown-status"]
    assert repo.json("check", "--since", "HEAD") == []
    (repo.path / "docs/adr/0001-a.md").unlink()
    assert "deleted-record" in repo.run("check", "--since", "HEAD").out


def test_many_records_flood_neither_an_agent_nor_the_export(repo):
    for number in range(1, 13):
        repo.write(f"docs/adr/{number:04}-a.md", adr(f"Tool{number}"))
    repo.write("docs/adr/0013-a.md", "---\nscope: [src/**]\n---\n" + adr("Kafka"))
    briefing = repo.ok("start", "upgrade tool9", "--path", "web/a.ts")
    assert "Tool9" in briefing
    assert briefing.count("rule/docs/adr/") == 5
    assert "7 less relevant ADRs" in briefing

    begin(repo)
    assert touch(repo, "web/a.ts") == ""
    assert "Kafka" in touch(repo, "src/a.py")

    assert "Held back 12 ADRs" in repo.run("export").err
    assert "Kafka" in repo.read("AGENTS.md")
    assert "Tool" not in repo.read("AGENTS.md")


def test_an_empty_file_is_no_rule(repo):
    repo.write("docs/adr/0001-later.md", "\n")
    assert repo.json("rule", "list") == []


def test_a_record_that_opens_with_a_section_is_titled_by_its_name(repo):
    repo.write("docs/adr/0008-error-codes.md", "# Context:\n\nText.\n\n# Decision\n\nUse codes.\n")
    repo.write("docs/adr/0009-limits.md", "# Context limits\n\n## Decision\n\nUse limits.\n")
    titles = [rule["title"] for rule in repo.json("rule", "list")]
    assert titles == ["0008-error-codes", "Context limits"]
