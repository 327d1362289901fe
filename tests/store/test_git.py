"""Git's answers are about the ledger's own repository, and its failures are never answers."""

import os

import pytest

from akinator.store.git import Git
from akinator.store.location import locate
from tests.repo import Repo
from tests.review.ledgers import codes, line, rule

COMMANDS = [
    ("rule", "list"),
    ("conflicts",),
    ("check",),
    ("check", "--since", "main"),
    ("review",),
    ("orient",),
    ("graph",),
    ("search", "lock"),
    ("decide", "Use one queue"),
]


@pytest.fixture
def ledger(repo):
    repo.write(".gitignore", "build/\n")
    repo.write("build/AGENTS.md", "- Never take the row lock.\n")
    repo.write("web/AGENTS.md", "- Always use tabs.\n")
    repo.write("rules/01-a.md", rule("scope: web/**\n"))
    repo.commit()
    return repo


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_repository_that_git_refuses_gets_gits_reason(ledger, monkeypatch, command):
    before = ledger.files()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    result = ledger.run(*command)
    assert (result.code, result.out) == (3, "")
    assert "dubious ownership" in result.err and "safe.directory" in result.err
    assert ledger.files() == before


def test_a_damaged_git_index_is_not_an_empty_one(ledger):
    ledger.write(".git/index", "Not an index. " * 9)
    result = ledger.run("check")
    assert (result.code, result.out) == (3, "")
    assert "git failed" in result.err and "index" in result.err


def test_exit_1_with_a_complaint_is_not_a_no(ledger, tmp_path, monkeypatch):
    stub = Repo(tmp_path).write("bin/git", "#!/bin/sh\necho 'xcrun: no tools' >&2\nexit 1\n")
    stub.chmod(0o755)
    monkeypatch.setenv("PATH", f"{stub.parent}{os.pathsep}{os.environ['PATH']}")
    result = ledger.run("decide", "Use one queue")
    assert (result.code, "xcrun: no tools" in result.err) == (3, True)


@pytest.mark.parametrize(
    "variables",
    [
        {"GIT_DIR": "{other}/.git"},
        {"GIT_DIR": "{other}/.git", "GIT_WORK_TREE": "{other}"},
        {"GIT_INDEX_FILE": "{other}/.git/index"},
        {"GIT_COMMON_DIR": "{other}/.git", "GIT_OBJECT_DIRECTORY": "{other}/.git/objects"},
        {"GIT_LITERAL_PATHSPECS": "1"},
    ],
    ids=" ".join,
)
def test_inherited_variables_change_no_answer(ledger, tmp_path, monkeypatch, variables):
    other = Repo.create(tmp_path / "other")
    other.write("a.txt", "")
    other.commit()
    ledger.write("rules/02-b.md", rule(mandate="Retry once.", title="Retries"))
    expected = [ledger.json("rule", "list"), ledger.json("review")]
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(other=other.path))
    assert [ledger.json("rule", "list"), ledger.json("review")] == expected


def test_a_repository_with_sha256_ids(tmp_path):
    repo = Repo(tmp_path)
    repo.git("init", "-q", "-b", "main", "--object-format=sha256")
    repo.write("rules/01-a.md", rule())
    repo.write("log/a.jsonl", line("o-a"))
    repo.commit()
    repo.write("rules/02-b.md", rule(mandate="Never take the row lock.", title="Fast"))
    repo.write("log/a.jsonl", "")
    review = repo.json("review")
    assert len(review["commit"]) == 64
    assert [change["id"] for change in review["rules"]] == ["rule/02"]
    assert len(review["conflicts"]) == len(repo.json("conflicts", "--since", "main")) == 1
    assert codes(repo, "--since", "main") == ["log-rewritten"]


def test_a_branch_without_a_commit_is_no_failure(repo):
    repo.ok("decide", "Use one queue")
    assert "is called 'd-gone'" in repo.refused("correct", "d-gone", "--why", "Wrong")


def test_records_may_be_written_into_a_submodule(repo):
    inner = Repo.create(repo.path / "log")
    inner.commit()
    repo.commit()
    repo.ok("decide", "Use one queue")
    inner.write(".gitignore", "*.jsonl\n")
    assert "makes git ignore" in repo.refused("decide", "Use two")


def test_the_branch_is_that_of_the_work_tree_and_none_when_detached(repo, tmp_path):
    repo.write("a.txt", "a")
    repo.commit()
    repo.git("worktree", "add", "-qb", "fix/größe", str(tmp_path / "other"))
    repo.git("switch", "-q", "--detach")
    assert Git(locate(tmp_path / "other")).branch() == "fix/größe"
    assert Git(locate(repo.path)).branch() == ""
