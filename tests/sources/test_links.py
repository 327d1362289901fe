"""Symbolic links between the tools' folders, and links that git checked out as text."""

import os

import pytest

from tests.ledgers import ids
from tests.repo import Repo

TEXT = "---\nalwaysApply: true\n---\n# Tabs\n\n- Always use tabs.\n"


def link(repo, name, target):
    path = repo.path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(repo.path / target, path.parent))


def listed(repo, *args):
    return [rule_id.removeprefix("rule/") for rule_id in ids(repo.json("rule", "list", *args))]


@pytest.mark.parametrize(
    ("name", "target"),
    [
        (".claude/rules", "rules"),
        (".claude/rules", "docs/adr"),
        (".claude/rules", "knowledge"),
        (".claude/rules", "failures"),
        (".cursor/rules", "rules"),
        ("rules/agents.md", "AGENTS.md"),
    ],
)
def test_the_export_is_never_read_back(repo, name, target):
    repo.write("akinator.toml", 'adrs = ["docs/adr"]\n')
    for folder in ("docs/adr", "knowledge", "failures"):
        (repo.path / folder).mkdir(parents=True)
    repo.write("AGENTS.md", "")
    repo.ok("rule", "add", "Tabs", "--mandate", "Always use tabs.")
    link(repo, name, target)
    repo.ok("export")
    assert listed(repo) == ["01"]
    assert repo.json("knowledge", "list") == repo.json("failure", "list") == []
    assert repo.run("export", "--check").code == 0
    repo.ok("rule", "retire", "01", "--why", "Gone")
    repo.ok("export")
    assert listed(repo) == []
    assert "tabs" not in repo.read("AGENTS.md")


@pytest.mark.parametrize(
    ("real", "links", "expected"),
    [
        ("AGENTS.md", ["CLAUDE.md", ".cursorrules", ".claude/rules/a.md"], "AGENTS.md"),
        ("CLAUDE.md", ["AGENTS.md", ".github/copilot-instructions.md"], "CLAUDE.md"),
        (".cursor/rules/a.mdc", [".claude/rules/a.md"], ".cursor/rules/a.mdc"),
        (".claude/rules/a.md", [".cursor/rules/a.mdc", "AGENTS.md"], ".claude/rules/a.md"),
        ("docs/a.md", [".claude/rules/a.md", ".cursor/rules/a.mdc"], ".claude/rules/a.md"),
        ("docs/a.md", ["AGENTS.md", "CLAUDE.md", "web/AGENTS.md"], "AGENTS.md"),
        ("docs/a.md", [".claude/rules/a.md", "AGENTS.md"], ".claude/rules/a.md"),
        (
            "docs/a.md",
            ["web/.claude/rules/a.md", "web/.cursor/rules/a.mdc"],
            "web/.claude/rules/a.md",
        ),
        (".claude/rules/a.md", ["rules/07-a.md"], "07"),
    ],
)
def test_one_file_under_several_names_counts_once(repo, real, links, expected):
    repo.write(real, TEXT)
    for name in links:
        link(repo, name, real)
    assert listed(repo) == listed(repo, "--for", "web/a.py") == [expected]


def test_one_guide_linked_into_two_folders_governs_both(repo):
    repo.write("api/AGENTS.md", TEXT)
    link(repo, "web/AGENTS.md", "api/AGENTS.md")
    assert listed(repo, "--for", "web/a.ts") == ["web/AGENTS.md"]
    assert listed(repo, "--for", "api/a.py") == ["api/AGENTS.md"]


def test_a_folder_that_two_tools_share_gives_each_its_own_files(repo):
    repo.write(".cursor/rules/a.mdc", TEXT)
    repo.write(".cursor/rules/b.md", TEXT)
    link(repo, ".claude/rules", ".cursor/rules")
    assert listed(repo) == [".claude/rules/b.md", ".cursor/rules/a.mdc"]


def checked_out_as_text(repo):
    repo.commit()
    repo.git("clone", "-q", "-c", "core.symlinks=false", ".", "../clone")
    return Repo(repo.path.parent / "clone")


@pytest.mark.parametrize(
    ("name", "target", "real"),
    [
        ("AGENTS.md", "CLAUDE.md", "CLAUDE.md"),
        ("web/CLAUDE.md", "web/AGENTS.md", "web/AGENTS.md"),
        (".claude/rules/a.md", ".cursor/rules/a.mdc", ".cursor/rules/a.mdc"),
        (".claude/rules", "rules", "rules/01-a.md"),
    ],
)
def test_a_link_checked_out_as_text_is_no_rule(repo, name, target, real):
    repo.write(real, TEXT)
    link(repo, name, target)
    clone = checked_out_as_text(repo)
    assert listed(clone) == listed(repo) != []
    assert clone.json("check") == []


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("AGENTS.md", "docs/rules/a.md"),
        (".claude/rules/a.md", "docs/rules/a.md"),
        (".claude/rules", "docs/rules"),
        (".claude", "docs"),
    ],
)
def test_a_link_checked_out_as_text_that_hides_a_rule_is_reported(repo, name, target):
    repo.write("docs/rules/a.md", TEXT)
    link(repo, name, target)
    assert len(listed(repo)) == 1
    clone = checked_out_as_text(repo)
    assert listed(clone) == []
    [finding] = clone.json("check")
    assert (finding["code"], finding["file"]) == ("link-as-text", name)


@pytest.mark.parametrize("text", ["Use tabs.", "@AGENTS.md", "docs/a.md\n", "Read docs/a.md"])
def test_a_short_file_is_not_taken_for_a_link(repo, text):
    repo.write("CLAUDE.md", text)
    assert listed(repo) == ["CLAUDE.md"]
