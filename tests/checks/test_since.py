import shlex
import subprocess

import pytest

from akinator.checks.definition import Check, Code
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.history import at_ref
from tests.repo import Repo
from tests.review.ledgers import TOKEN, codes, line, rule

LOG = line("o-a", detail="one") + line("o-b", detail="two")
SINCE = ("--since", "main")


@pytest.fixture
def branch(repo):
    repo.write(
        "rules/01-a.md", rule("scope: src/**\n") + "\n## Enforcement\n\n`src/a.py::test_a`\n"
    )
    repo.write("src/a.py", "def test_a(): ...\n")
    repo.write("log/a.jsonl", LOG)
    repo.commit()
    repo.git("switch", "-qc", "work")
    return repo


def restore(repo):
    [finding] = repo.json("check", *SINCE)
    words = shlex.split(finding["message"].partition("To restore it: ")[2])
    if ">" in words:
        repo.write(words[-1], repo.git(*words[1:-2]) + "\n")
    else:
        repo.git(*words[1:])
    assert codes(repo, *SINCE) == []


def test_old_findings_stay_quiet_when_their_lines_and_files_move(repo):
    old = rule("caused: gone\nscope: gone/**\n") + f"\n{TOKEN}\n\n## Enforcement\n\n`ci/gone.sh`\n"
    repo.write("rules/01-a.md", old)
    repo.write("log/a.jsonl", line("d-a", knowledge=["k-gone"]) + '{"id":\n')
    repo.commit()
    repo.git("mv", "rules/01-a.md", "rules/01-b.md")
    repo.write("rules/01-b.md", old.replace("caused:", "# a comment\ncaused:"))
    assert (len(codes(repo)), codes(repo, *SINCE)) == (6, [])
    repo.write("rules/01-b.md", old.replace(TOKEN, TOKEN + "2"))
    repo.write("log/b.jsonl", line("d-b", knowledge=["k-lost"]) + '{"op":\n')
    assert codes(repo, *SINCE) == ["dangling-id", "torn-line", "secret"]


def test_a_change_to_code_alone_can_bring_findings(branch):
    branch.write("src/a.py", "def test_b(): ...\n")
    assert codes(branch, *SINCE) == ["dead-enforcement"]
    branch.git("mv", "src", "lib")
    assert codes(branch, *SINCE) == ["empty-scope", "dead-enforcement"]


def test_a_deleted_rule_fails_until_it_is_restored(branch):
    branch.git("rm", "-q", "rules/01-a.md")
    branch.commit()
    assert branch.run("check", *SINCE).code == 1
    restore(branch)


@pytest.mark.parametrize("name", ["01-renamed.md", "02-a.md"])
def test_a_renamed_or_renumbered_rule_is_not_deleted(branch, name):
    branch.git("mv", "rules/01-a.md", f"rules/{name}")
    assert codes(branch, *SINCE) == []


def test_what_the_base_gained_later_is_not_missing(branch):
    branch.git("switch", "-q", "main")
    branch.write("rules/02-b.md", rule())
    branch.write("log/b.jsonl", line("o-c"))
    branch.commit()
    branch.git("switch", "-q", "work")
    assert codes(branch, *SINCE) == []


@pytest.mark.parametrize(
    "content", [LOG.replace("two", "2"), line("o-a", detail="one"), line("o-c"), None]
)
def test_a_rewritten_log_fails_until_it_is_restored(branch, content):
    branch.write("log/a.jsonl", content) if content else branch.git("rm", "-q", "log/a.jsonl")
    assert codes(branch, *SINCE) == ["log-rewritten"]
    restore(branch)
    assert branch.record("o-b")["detail"] == "two"
    assert ("o-c" in branch.ok("log", "--json")) == (content == line("o-c"))


def test_a_revert_can_keep_the_log(repo):
    repo.commit()
    repo.write("src/a.py", "")
    repo.ok("decide", "Add a.py")
    repo.commit()
    repo.git("revert", "--no-commit", "HEAD")
    assert codes(repo, *SINCE) == ["log-rewritten"]
    repo.git("restore", "--source=HEAD", "--staged", "--worktree", "--", "log")
    assert codes(repo, *SINCE) == []


def test_lines_may_move_and_change_their_endings(branch):
    branch.git("rm", "-q", "log/a.jsonl")
    branch.write("log/2027/b.jsonl", ("\ufeff" + LOG.replace("\n", "\r\n\r\n")).encode())
    assert codes(branch, *SINCE) == []


def test_a_correction_accounts_for_a_removal(branch):
    branch.write("log/a.jsonl", line("o-a", detail="one"))
    correction = branch.ok("correct", "o-b", "--why", "It held a secret")
    assert codes(branch, *SINCE) == []
    branch.ok("correct", correction, "--why", "It did not")
    assert codes(branch, *SINCE) == ["log-rewritten"]


def test_a_ledger_below_the_top_with_moved_folders_and_links(repo):
    repo.write("app/akinator.toml", '[folders]\nrules = "docs/rules"\n')
    repo.write("app/docs/rules/01-a.md", rule())
    repo.write("app/team/b.md", rule(mandate="Use tabs."))
    (repo.path / "app/.claude").mkdir()
    (repo.path / "app/.claude/rules").symlink_to("../team")
    repo.commit()
    with at_ref(Context(repo.path / "app"), "main") as past:
        assert {old.file for old in past.docs.rules()} == {
            "docs/rules/01-a.md",
            ".claude/rules/b.md",
        }
        with pytest.raises(Refusal, match="cannot be changed"):
            past.write.append()
    repo.git("rm", "-q", "app/docs/rules/01-a.md", "app/team/b.md")
    found = repo.json("--root", "app", "check", *SINCE)
    assert [
        (finding["file"], finding["severity"])
        for finding in found
        if finding["code"] == "deleted-record"
    ] == [
        (".claude/rules/b.md", "warning"),
        ("docs/rules/01-a.md", "error"),
    ]


@pytest.mark.parametrize("command", [("check", "--since"), ("review",)])
def test_a_missing_base_gets_a_clear_answer(repo, tmp_path, command):
    assert "no commit yet" in repo.refused(*command, "main")
    repo.commit("One")
    repo.git("branch", "old")
    repo.commit("Two")
    assert "Nearest: main" in repo.refused(*command, "mian")
    assert "Nearest: main." in repo.refused(*command, "origin/master")
    assert "knows no ref" in repo.refused(*command, "")
    (tmp_path / "plain").mkdir()
    assert "not in a git repository" in repo.refused("--root", tmp_path / "plain", *command, "main")
    clone = [
        "git",
        "clone",
        "-q",
        "--depth=1",
        "--no-single-branch",
        repo.path.as_uri(),
        tmp_path / "shallow",
    ]
    subprocess.run(clone, check=True)
    for ref in ("origin/old", "origin/other"):
        assert "fetch-depth: 0" in Repo(tmp_path / "shallow").refused(*command, ref)
    repo.git("switch", "-q", "--orphan", "apart")
    repo.commit("Three")
    assert "share no history" in repo.refused(*command, "main")


def test_without_the_git_program(branch, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = branch.spawn("check", *SINCE)
    assert (result.code, "takes git" in result.err) == (2, True)


@pytest.mark.parametrize("harm", [None, "copied", "state/index.sqlite"])
def test_the_kept_copy_of_one_commit_never_answers_for_another(repo, harm):
    def past(ref):
        with at_ref(Context(repo.path), ref) as base:
            return {old.file: old.title for old in base.docs.rules()}

    repo.write("rules/a.md", "# One\n")
    repo.write("rules/b.md/c.md", "# Deep\n")
    repo.write("rules/same.md", "# Same\n")
    repo.commit()
    repo.git("rm", "-rq", "rules/b.md")
    repo.write("rules/a.md", "# Two\n")
    repo.write("rules/b.md", "# Flat\n")
    repo.commit()
    first = past("HEAD~")
    assert first == {"rules/a.md": "One", "rules/b.md/c.md": "Deep", "rules/same.md": "Same"}
    if harm:
        repo.write(f".git/akinator/past/{harm}", "Not what it was. " * 99)
        assert repo.run("check", "--since", "HEAD").code == 0
    assert past("HEAD") == {"rules/a.md": "Two", "rules/b.md": "Flat", "rules/same.md": "Same"}
    assert past("HEAD~") == first


def test_a_new_check_needs_nothing_to_tell_old_from_new(repo, monkeypatch):
    todo = Code("todo", "warning", "A file has a TODO", "Do it.")

    def find(inspection):
        for file in inspection.files:
            if "TODO" in inspection.read(file):
                yield todo.finding(file, 1, "Do it.")

    monkeypatch.setattr("akinator.checks.since.CHECKS", [Check(find, [todo])])
    repo.write("src/old.py", "# TODO\n")
    repo.commit()
    repo.write("src/new.py", "# TODO\n")
    assert [finding["file"] for finding in repo.json("check", *SINCE)] == ["src/new.py"]


def test_unchanged_records_come_from_the_index_and_still_follow_the_base(repo, monkeypatch):
    # Files this new are otherwise read again each time, as they might still be changing.
    monkeypatch.setattr("akinator.store.updating.is_racy", lambda *stamp: False)
    repo.write("AGENTS.md", "Keep it short.\n")
    repo.write("rules/01-a.md", rule("introduced_by: nothing\n"))
    repo.write("rules/02-b.md", rule(mandate="Retry once."))
    repo.commit()
    assert codes(repo, "--since", "HEAD") == []
    assert not list(repo.path.glob(".git/akinator/past/tree/rules/02*"))

    repo.write("rules/02-b.md", rule(mandate="Retry twice."))
    assert "- Retry once.\n+ Retry twice." in repo.ok("review", "HEAD")
    repo.commit()
    assert repo.json("review", "HEAD")["rules"] == []
    assert "- Retry once.\n+ Retry twice." in repo.ok("review", "HEAD~1")
