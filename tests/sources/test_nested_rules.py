"""Other tools' rule files that lie outside their folders at the root."""

import shutil

import pytest

from tests.ledgers import ids

NESTED = ["web/.claude/rules/a.md", "web/.cursor/rules/deep/b.mdc"]


def governing(repo, path):
    return [name.removeprefix("rule/") for name in ids(repo.json("rule", "list", "--for", path))]


def write_nested(repo):
    repo.write(NESTED[0], "Never use tabs.\n")
    repo.write(NESTED[1], "---\nglobs: **/*.ts\n---\nAlways sort imports.\n")
    repo.write("web/.claude/rules/README.md", "Always read this first.\n")


@pytest.mark.parametrize("has_git", [True, False])
def test_a_nested_folder_of_rules_speaks_for_the_folder_that_holds_it(repo, has_git):
    if not has_git:
        shutil.rmtree(repo.path / ".git")
    assert governing(repo, "web/src/a.ts") == []
    write_nested(repo)
    assert governing(repo, "web/src/a.ts") == NESTED
    assert governing(repo, "web/a.css") == NESTED[:1]
    assert governing(repo, "api/a.ts") == []


def test_only_the_roots_cursorrules_is_read_and_it_applies_everywhere(repo):
    assert governing(repo, "web/a.ts") == []
    repo.write(".cursorrules", "Always use tabs.\n")
    repo.write("web/.cursorrules", "Never use tabs.\n")
    assert governing(repo, "web/a.ts") == [".cursorrules"]
    assert repo.json("check") == []
    repo.write(".cursorrules", "---\nglobs: api/**\n---\nAlways use tabs.\n")
    assert governing(repo, "web/a.ts") == [".cursorrules"]
    assert [finding["code"] for finding in repo.json("check")] == ["bad-scope"]


def test_copilots_instructions_apply_everywhere(repo):
    repo.write(".github/copilot-instructions.md", "Always use tabs.\n")
    assert governing(repo, "web/a.ts") == [".github/copilot-instructions.md"]


def test_the_past_has_them_too(repo):
    write_nested(repo)
    repo.write(".cursorrules", "Always use tabs.\n")
    repo.commit()
    assert [conflict["rules"] for conflict in repo.json("conflicts")] == [
        ["rule/.cursorrules", f"rule/{NESTED[0]}"]
    ]
    assert repo.json("conflicts", "--since", "HEAD") == []
