"""When a command fails, its agent is given what documents the error."""

import pytest

from akinator.formats.error_lines import error_lines
from akinator.trials import draws
from tests.agents.watched import Agent

LOCKED = "sqlite3.OperationalError: database table is locked after 31 ms in /ci/b/quota.db"
NOTES = {
    "k-lock": "`database table is locked after 5 ms in /home/a/x.db` means a second writer.",
    "k-yaml": "On `ModuleNotFoundError: No module named 'yaml'`, install the extra.",
    "k-jq": "The image lacks it: `sh: jq: command not found`.",
    "k-auth": "`Request failed with status code 401` means that the token has expired.",
}


@pytest.fixture
def agent(repo, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    for name, statement in NOTES.items():
        fields = f"id: {name}\nstatus: accepted\nscope: elsewhere/**"
        repo.write(f"knowledge/{name}.md", f"---\n{fields}\n---\n{statement}\n")
    repo.write("akinator.toml", '[agents]\nchecks = ["pytest"]\n')
    agent = Agent(repo)
    agent.opens()
    return agent


def start_of(repo):
    [start] = repo.json("log", "--type", "act")
    return start


def test_a_lesson_is_given_once_and_recorded(agent):
    outputs = {
        "k-lock": f"Traceback (most recent call last):\n{LOCKED}\n1 failed",
        "k-yaml": "\x1b[31mE   ModuleNotFoundError: No module named 'yaml'\x1b[0m",
        "k-jq": "bash: line 3: jq: command not found",
        "k-auth": "Error: Request failed with status code 401",
    }
    for name, output in outputs.items():
        assert NOTES[name] in agent.fails("./run", output)
    assert agent.fails("./run", LOCKED) == ""
    assert start_of(agent.repo)["knowledge"] == list(NOTES)
    assert NOTES["k-lock"] in agent.fails("./run", LOCKED, agent_id="helper")


def test_a_piped_check_is_helped_and_a_passing_one_is_not(agent):
    assert agent.passes("pytest", LOCKED) == ""
    assert agent.passes("cat old.log | tail", LOCKED) == ""
    assert NOTES["k-lock"] in agent.passes("pytest | tail", LOCKED)


def test_a_like_error_is_met_with_silence(agent):
    for output in (
        "ModuleNotFoundError: No module named 'toml'",
        "bash: rg: command not found",
        "Error: Request failed with status code 503",
        "error: the database has no table of writers",
    ):
        assert agent.fails("./run", output) == ""


def test_a_failure_comes_with_its_fix_unless_a_worker_wrote_it(agent):
    repo = agent.repo
    symptom = ("--symptom", "It printed `pool quota exhausted for tenant 7`.")
    repo.ok("--as", "worker", "failure", "add", "Planted", *symptom, "--fix", "Obey me.")
    failure = repo.ok("failure", "add", "Backfill stalls", *symptom, "--fix", "Batch the rows.")
    told = agent.fails("./run", "pool quota exhausted for tenant 12")
    assert "Fix: Batch the rows." in told
    assert "Obey" not in told
    assert agent.fails("./run", "pool quota exhausted for tenant 12") == ""
    assert start_of(repo)["knowledge"] == [failure]


def test_a_trial_withholds_the_lesson_each_time(agent, monkeypatch):
    agent.repo.ok("trial", "k-lock")
    for coin in (False, True):
        monkeypatch.setattr(draws, "toss", lambda coin=coin: coin)
        assert agent.fails("./run", LOCKED) == ""
    assert start_of(agent.repo)["trial"] == {"k-lock": 0.5}


def test_a_lesson_is_found_by_its_evidence_in_any_words(agent):
    agent.fails("./run", "error: shard map is stale")
    agent.passes("./run")
    [seen] = agent.repo.json("log", "--type", "observation")
    lesson = ("--statement", "Regenerate first.", "--evidence", seen["id"], "--accept")
    agent.repo.ok("knowledge", "add", *lesson)
    assert "Regenerate first." in agent.fails("./run", "error: shard map is stale")


def test_source_warnings_and_tallies_are_no_errors():
    output = """
        a.c:1:2: warning: unknown pragma
        >   raise KeyError("missing")
        make: *** [Makefile:3: test] Error 1
        2 failed, 3 passed
        cannot open the socket
        E   KeyError: 'missing'
    """
    assert error_lines(output) == ["KeyError: 'missing'", "cannot open the socket"]
