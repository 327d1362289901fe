"""The real agents, from `init` to the outcome. Only `make test-agents` runs this."""

import socket

import pytest

from tests.real_agents.agents import Codex, Gemini, converse
from tests.real_agents.scripted_model import ToolCall

PROMPT = "The quota backfill deadlocks against the ledger. Fix it."


@pytest.fixture(params=[Codex(), Gemini()], ids=lambda agent: agent.name)
def agent(request):
    return request.param


@pytest.fixture(autouse=True)
def no_network():
    interfaces = [name for _, name in socket.if_nameindex()]
    assert interfaces == ["lo"], "The agents must have no network. Run `make test-agents`."


@pytest.fixture
def repo(repo, agent):
    repo.write("akinator.toml", '[agents]\nchecks = ["sh check.sh"]\n')
    repo.write("check.sh", "grep -q locked src/quota.py || { echo 'LockError: no lock'; exit 3; }")
    repo.write("src/quota.py", "backfill()\n")
    repo.write("rules/01-review.md", "# Review\n\nEvery change must be reviewed.\n")
    repo.write(
        "rules/07-sleep.md",
        """
        ---
        scope: src/**
        introduced_by: failure/hang
        forbid: [{text: "time.sleep("}]
        ---
        # No sleeping

        Never sleep to wait for a lock.
        """,
    )
    repo.write("failures/hang.md", "# Workers hung all night\n")
    # With only a handful of lessons, the first briefing would give them all.
    for topic in "fonts colours icons menus tabs maps charts badges forms links".split():
        repo.ok("knowledge", "add", "--statement", f"Cache the {topic}.", "--accept")
    lesson = "The quota backfill deadlocks unless it takes the row lock first."
    repo.ok("knowledge", "add", "--statement", lesson, "--accept")
    repo.ok("init", "--hooks", "--agent", agent.name)
    repo.commit()
    return repo


@pytest.fixture
def run(agent, repo, tmp_path):
    return lambda *script: converse(agent, repo.path, tmp_path / "home", PROMPT, script)


def results(repo):
    [start] = repo.json("log", "--type", "act")
    outcomes = [entry for entry in repo.json("log") if entry.get("kind") == "outcome"]
    return [outcome["result"] for outcome in outcomes if start["id"] in outcome["refs"]]


def test_the_lesson_arrives_the_edit_is_stopped_and_the_outcome_is_recorded(agent, repo, run):
    first, after_denial, *_, last = run(
        agent.replace("src/quota.py", "backfill()", "time.sleep(5)"),
        agent.replace("src/quota.py", "backfill()", "locked(backfill)"),
        agent.shell("sh check.sh"),
    )
    assert "Every change must be reviewed" in first and "takes the row lock first" in first
    assert "Cache the" not in last and last.count("takes the row lock first") == 1

    assert "Never sleep" not in first
    for words in ("Never sleep to wait for a lock", "Workers hung all night", "akinator waive"):
        assert words in after_denial
    assert repo.read("src/quota.py") == "locked(backfill)\n"

    assert results(repo) == ["confirmed"]
    assert not any(b"Fix it" in content for content in repo.files().values())


def test_a_failed_check_is_recorded_and_the_agent_may_not_decide(agent, repo, run):
    *_, last = run(agent.shell("akinator decide Go"), agent.shell("sh check.sh"))
    assert "a worker may not" in last
    assert results(repo) == ["failed"]


@pytest.mark.parametrize("agent", [Gemini()], ids=["gemini"])
def test_a_subagent_and_its_parent_each_hear_the_rules(run):
    read = ToolCall("read_file", {"file_path": "src/quota.py"})
    _, _, to_subagent, _, to_parent = run(
        ToolCall("invoke_agent", {"agent_name": "generalist", "prompt": "Look."}),
        read,
        ToolCall("complete_task", {"result": {"response": "Seen."}}),
        read,
    )
    for request in (to_subagent, to_parent):
        assert "must be reviewed" in request and "Never sleep" in request
