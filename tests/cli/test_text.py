"""Secrets, limits, and text that must stay text."""

import shlex

import pytest

from tests.ledgers import TOKEN, codes, failure, ids, line, rule

WRITES = [
    "observe {}",
    "decide {} --why {}",
    "act {}",
    "outcome d-1 --result failed --note {}",
    "correct d-1 --why {}",
    "problem add {} --severity {}",
    "problem resolve p-1 --fix {} --lesson {}",
    "failure add {} --symptom {} --trigger {} --cause {} --fix {}",
    "failure seen lost --note {}",
    "rule add {} --mandate {}",
    "evolve 01 --keep --why {}",
    "supersede 01 --by 02 --why {}",
    "rule set 02 --scope src --why {}",
    "rule retire 02 --why {}",
]


@pytest.fixture
def repo(repo):
    rule(repo, "01-a", f"caused: {failure(repo, 'lost')}")
    rule(repo, "02-b")
    repo.write("log/a.jsonl", line("d-1") + line("p-1"))
    return repo


def filled(command, text):
    return [text if word == "{}" else word for word in command.split()]


def test_secrets_reach_no_file_file_name_or_output(repo):
    text = f'{TOKEN} at redis://:hunter2pw@host with {{"password": "opensesame"}}'
    results = [repo.run(*filled(command, text)) for command in WRITES]
    assert {result.code for result in results} == {0}
    stored = [(path, path.read_bytes()) for path in repo.path.rglob("*") if path.is_file()]
    for secret in (TOKEN[4:20], "hunter2pw", "opensesame"):
        assert secret.lower() not in repr((results, stored)).lower()


def test_ids_hashes_and_paths_are_left_alone(repo):
    commit = "9fceb02d0ae598e95dc970b74767f19372d61af8"
    text = f"d-4f7k2m9qx1bc at {commit} in src/auth/token_store/secret_key.py"
    assert repo.record(repo.ok("observe", text))["detail"] == text


def test_existing_bytes_are_never_redacted(repo):
    file = rule(repo, "03-c", mandate=f"Never use {TOKEN}.")
    repo.ok("caused", "03", "lost")
    assert TOKEN in file.read_text()
    assert "secret" in codes(repo)
    repo.ok("evolve", "03", "--draft")
    assert [path for path, content in repo.files().items() if TOKEN.encode() in content] == [file]


@pytest.mark.parametrize(
    "command",
    [
        "observe Seen --key {}",
        "problem add Slow --key {}",
        "rule add One --scope {}",
        "decide Go --class {}",
    ],
)
def test_a_secret_that_would_change_what_matches_is_refused(repo, command):
    for text in (TOKEN, f"failure/{TOKEN}", "AKIA" + "Q7RZ2M4XW9KT3BVD"):
        message = repo.refused(*filled(command, text))
        assert "Leave the secret out" in message
        assert text not in message


def test_bytes_that_are_not_utf8_are_refused_wherever_they_are_typed(repo):
    lookups = [
        "correct {} --why No",
        "outcome {} --result failed",
        "rule list --for {}",
        "caused 01 {} --undo",
    ]
    for command in (*WRITES, *lookups, "decide Go --class {}", "log --id {}"):
        assert "UTF-8" in repo.refused(*filled(command, "caf\udce9"))


def test_markup_is_stored_as_typed_and_printed_as_text(repo, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    text = '[red]\x1b[2J</script>"]-->$(id)\n::error::x'
    assert repo.record(repo.ok("observe", text))["detail"] == text
    repo.ok("problem", "add", text)
    repo.ok("failure", "add", text, "--symptom", text, "--caused-by", repo.ok("rule", "add", text))
    for command in ("log", "problem list", "failure list", "rule list", "evolve", "evolve 03"):
        shown = repo.ok(*command.split())
        assert "[red]" in shown
        assert "$(id)" in shown
        assert "\x1b" not in shown
        assert "\n::" not in shown


def test_suggested_commands_quote_odd_ids(repo):
    rule(repo, "it's $(odd)", "caused: lost")
    for suggested in repo.json("evolve")[1]["commands"]:
        repo.ok(*shlex.split(suggested)[1:])
    assert ids(repo.json("evolve")) == ["rule/01"]


@pytest.mark.parametrize(
    ("command", "text", "limit"),
    [
        ("observe {}", "word " * 14_000, "64 KiB"),
        ("failure add Broke --symptom {}", "word " * 430_000, "2 MiB"),
        ("rule add One --scope {}", "{a,b}" * 10, "1,000"),
        (
            "rule add One --scope {}",
            ",".join(f"folder{number:03}/{'x' * 200}" for number in range(400)),
            "64 KiB",
        ),
        (
            "rule set 01 --scope {}",
            ",".join(f"folder{number:03}/{'x' * 200}" for number in range(400)),
            "64 KiB",
        ),
    ],
    ids=["log line", "file", "braces", "new frontmatter", "changed frontmatter"],
)
def test_writing_past_a_limit_is_refused_by_name(repo, command, text, limit):
    assert limit in repo.refused(*filled(command, text))


def test_a_long_line_under_the_limit_is_kept_whole(repo):
    text = "word " * 13_000 + "end"
    assert repo.record(repo.ok("observe", text))["detail"] == text
