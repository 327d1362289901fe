"""Secrets in other tools' files, and files that could not be read in full."""

import pickle

import pytest

from akinator import Ledger, PartialViewWarning, Refusal
from akinator.formats.markdown.marks import BLOCK_BEGIN
from tests.ledgers import codes, rule

PASSWORD = "Zq8vLm2xRt5k"


@pytest.mark.parametrize("file", [".claude/rules/t.md", "AGENTS.md", ".cursorrules"])
def test_a_secret_in_another_tools_file_is_a_warning_and_is_not_briefed(repo, file):
    repo.write(file, f"- Always set DB_PASSWORD={PASSWORD}\n")
    [finding] = repo.json("check")
    assert (finding["code"], finding["severity"]) == ("secret", "warning")
    assert "Always set DB_PASSWORD=[REDACTED]" in repo.ok("start", "work")


@pytest.mark.parametrize("value", ["Password123", "postgres", "sk_live_1234567890abcdef"])
def test_an_example_in_another_tools_file_is_left_alone(repo, value):
    repo.write(".claude/rules/t.md", f"- Always set DB_PASSWORD={value}\n")
    assert repo.json("check") == []
    assert value in repo.ok("start", "work")


def test_records_in_other_formats_are_named(repo):
    repo.write("akinator.toml", 'adrs = ["d"]\n')
    for name in ("index.rst", "README.adoc", "template.adoc", "a.png", "3-c.rst", "3-c.md"):
        repo.write(f"d/{name}", "# T\n")
    assert repo.json("check") == []
    repo.write("d/1-a.adoc", "= T\n")
    repo.write("d/old/2-b.RST", "T\n")
    assert codes(repo) == {"other-format"}
    assert "d/1-a.adoc, d/old/2-b.RST" in repo.run("rule", "list").err


def test_an_unclosed_block_is_a_gap(repo):
    repo.write("AGENTS.md", f"- Always lint.\n\n{BLOCK_BEGIN}\n\n- Never lint.\n")
    for command in (["conflicts"], ["rule", "list"]):
        assert "Could not read AGENTS.md" in repo.run(*command).err


def test_a_link_to_an_unreadable_file_does_not_dangle(repo):
    repo.write("rules/01-old.md", b"Caf\xe9\n")
    rule(repo, "02-new", "supersedes: ['01', '11']")
    with Ledger(repo.path) as ledger:
        unread, dangling = ledger.check()
    assert (unread.code, dangling.code) == ("not-utf8", "dangling-id")
    assert "rule/11" in dangling.message


def test_since_names_each_unread_file_once(repo):
    repo.write("rules/01-old.md", b"Caf\xe9\n")
    repo.commit()
    repo.write("rules/02-new.md", b"Caf\xe9\n")
    result = repo.run("check", "--since", "HEAD")
    output = result.out + result.err
    assert (output.count("01-old.md"), output.count("02-new.md")) == (1, 1)


def test_the_warning_names_its_caller_and_can_be_pickled(repo):
    repo.write("rules/01-old.md", b"Caf\xe9\n")
    with Ledger(repo.path) as ledger, pytest.warns(PartialViewWarning) as caught:
        ledger.rules()
    [warning] = caught
    assert warning.filename == __file__
    assert pickle.loads(pickle.dumps(warning.message)).gaps == warning.message.gaps


def test_a_search_refuses_a_negative_limit(repo):
    with Ledger(repo.path) as ledger, pytest.raises(Refusal, match="negative"):
        ledger.search("lock", limit=-1)
