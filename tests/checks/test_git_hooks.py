"""`check --since`, run by git itself."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.pages import blocks
from tests.repo import Repo
from tests.review.ledgers import rule

# What pre-commit tells its hooks of a push. It gives no range when the whole history is new.
AS_PRE_COMMIT_DOES = """
read local_ref local_id remote_ref remote_id
export PRE_COMMIT_REMOTE_BRANCH=$remote_ref
case $remote_id in *[!0]*) export PRE_COMMIT_FROM_REF=$remote_id;; esac
akinator check --since HEAD && akinator conflicts --since HEAD
"""
[FROM_THE_MANUAL] = [block for block in blocks("docs/reviewer.md", "sh") if block.startswith("#!")]


@pytest.fixture(autouse=True)
def akinator_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def clone(repo, tmp_path):
    """A repository with an empty remote, a rule, and an old finding."""
    repo.git("init", "-q", "--bare", tmp_path / "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    repo.write("rules/01-a.md", rule())
    repo.write("rules/02-old.md", rule("caused: gone\n", "Use tabs.", "Tabs"))
    repo.commit()
    return repo


def install(repo, name, script):
    repo.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


def stopped(repo, *args):
    """Return what a hook said as it stopped a git command."""
    done = subprocess.run(["git", *args], cwd=repo.path, capture_output=True, encoding="utf-8")
    assert done.returncode == 1, done
    return done.stdout + done.stderr


@pytest.mark.parametrize("script", [AS_PRE_COMMIT_DOES, FROM_THE_MANUAL], ids=["framework", "own"])
def test_a_push_is_checked_for_what_its_commits_bring(clone, script):
    clone.git("push", "-q", "origin", "main")
    install(clone, "pre-push", script)
    clone.commit("Nothing new")
    clone.git("push", "-q", "origin", "main")

    clone.write("rules/03-b.md", rule(mandate="Never take the row lock.", title="Fast"))
    clone.commit()
    assert "1 conflict" in stopped(clone, "push", "origin", "main")
    clone.git("rm", "-q", "rules/01-a.md")
    clone.commit()
    assert "[deleted-record]" in stopped(clone, "push", "origin", "main")


def test_the_first_push_of_a_history_is_checked_whole(clone):
    install(clone, "pre-push", AS_PRE_COMMIT_DOES)
    assert "[dangling-id]" in stopped(clone, "push", "origin", "main")


def test_a_hook_in_a_linked_work_tree_checks_a_ledger_below_the_top(repo, tmp_path):
    repo.write("svc/a/akinator.toml", "")
    repo.write("svc/a/rules/01-a.md", rule("scope: src/**\n"))
    repo.write("svc/a/src/a.py", "")
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    install(repo, "pre-commit", "akinator --root svc/a check --since HEAD")
    linked = Repo(tmp_path / "linked")
    linked.commit("Nothing new")
    linked.git("rm", "-q", "svc/a/rules/01-a.md")
    assert "[deleted-record]" in stopped(linked, "commit", "-m", "Delete")
