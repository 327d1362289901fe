"""Whoever writes a secret is told that it was redacted, whichever way the write came."""

import pytest

from akinator import Ledger
from akinator.ledger.vetted import VettedLedger
from tests.ledgers import TOKEN, failure, lesson, line, rule

WRITES = [
    "observe §",
    "decide Ship --why §",
    "act §",
    "outcome p-1 --result failed --note §",
    "outcome p-1 --exec -- echo §",
    "correct p-1 --why §",
    "problem add §",
    "problem resolve p-1 --fix §",
    "failure add Boom --symptom §",
    "failure seen lost --note §",
    "rule add Lock --mandate §",
    "rule set 07 --scope src --why §",
    "rule retire 07 --why §",
    "evolve 07 --keep --why §",
    "supersede 07 --by 08 --why §",
    "knowledge add --statement Know --how §",
    "knowledge retire k-a --why §",
    "orient-noise failure/lost --why §",
    "start §",
]


@pytest.fixture
def repo(repo):
    rule(repo, "07-lock", f"caused: {failure(repo, 'lost')}")
    rule(repo, "08-batch", mandate="Always write in batches.")
    lesson(repo, "k-a")
    repo.write("log/old.jsonl", line("p-1", title="Slow", status="open"))
    return repo


@pytest.mark.parametrize("command", WRITES)
def test_a_command_announces_it_once(repo, command):
    result = repo.run(*command.replace("§", TOKEN).split())
    assert result.code == 0, result
    assert result.err.count("Redacted what looks like a secret (GitHub token)") == 1
    assert TOKEN not in result.err
    assert not any(TOKEN.encode() in content for content in repo.files().values())


def test_the_api_announces_it_for_that_call_alone(repo):
    with Ledger(repo.path) as ledger:
        [note] = ledger.observe(f"Saw {TOKEN}").notes
        assert "GitHub token" in note
        assert ledger.observe("Saw password=[REDACTED] and token=$TOKEN").notes == []


def test_a_worker_hears_of_it_through_mcp(repo):
    pytest.importorskip("mcp")
    from akinator.mcp_server.tools import Tools

    with VettedLedger(repo.path, role="worker") as ledger:
        tools = Tools(ledger)
        answers = [
            tools.briefing(f"rotate {TOKEN}"),
            tools.report_failure("Boom", TOKEN),
            tools.report_outcome("p-1", "failed", TOKEN),
            tools.propose_lesson("Know this", how=TOKEN),
        ]
        assert [answer.count("Redacted what") for answer in answers] == [1, 1, 1, 1]
        assert "Redacted" not in tools.report_outcome("p-1", "failed", "It broke")
