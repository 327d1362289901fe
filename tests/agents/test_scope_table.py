"""The hook's quick answer that there is nothing to do, which must never hide a change."""

import json
from unittest import mock

import pytest

from akinator import Ledger
from akinator.agents.scope_table import ScopeTable
from akinator.hook import answering
from akinator.store.listing import Lister
from tests.agents.watched import Agent

FILE = "src/quota/job.py"
SCOPED = "---\nscope: src/**\n---\n"
NEWS = "Never trust the cache.\n"
LESSON = "---\nid: k-1\nstatus: accepted\nscope: src/**\n---\n"


@pytest.fixture
def agent(repo, monkeypatch):
    # These files are moments old, and no table would be made of them.
    monkeypatch.setattr("akinator.store.updating.is_racy", lambda stamp, listed_at: False)
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    repo.write("rules/01-src.md", f"{SCOPED}Always log.\n")
    repo.write("rules/02-sql.md", "---\nscope: '**/*.sql'\n---\nAlways quote names.\n")
    repo.write("GEMINI.md", "Always be brief.\n\n@docs/more.md\n")
    repo.write("src/GEMINI.md", "Always test.\n")
    (repo.path / "rules/deep/er").mkdir(parents=True)
    agent = Agent(repo)
    agent.opens()
    assert "Always log" in reads(agent)
    return agent


def reads(agent, file=FILE, **fields):
    return agent.send("PreToolUse", tool_name="Read", tool_input={"file_path": file}, **fields)


def test_files_with_nothing_new_are_settled_without_the_ledger(agent):
    write = {"tool_name": "Write", "tool_input": {"file_path": "src/new.py", "content": "x"}}
    with mock.patch.object(answering, "answer") as answer:
        reads(agent)
        reads(agent, "web/never/seen.ts")
        agent.send("PreToolUse", **write)
        agent.send("PostToolUse", **write)
    answer.assert_not_called()
    assert "quote names" in reads(agent, "db/schema.sql")
    assert "Always log" in reads(agent, agent_id="helper")
    agent.send("SessionStart", source="compact")
    assert "Always log" in reads(agent)


@pytest.mark.parametrize(
    "files",
    [
        {"rules/01-src.md": SCOPED + NEWS},
        {"rules/02-sql.md": SCOPED + NEWS},
        {"rules/deep/er/03-new.md": SCOPED + NEWS},
        {"knowledge/k-1.md": LESSON + NEWS},
        {"src/GEMINI.md": NEWS},
        {"src/quota/GEMINI.md": NEWS},
        {"src/.cursor/rules/a.mdc": f"---\nalwaysApply: true\n---\n{NEWS}"},
        {"src/docs/adr/0001-cache.md": f"# Cache\n\nStatus: accepted\n\n## Decision\n\n{NEWS}"},
        {"docs/more.md": NEWS},
        {"akinator.toml": '[folders]\nrules = "law"\n', "law/01-a.md": SCOPED + NEWS},
    ],
    ids=lambda files: next(iter(files)),
)
def test_no_change_to_what_governs_a_file_is_missed(agent, files):
    for file, text in files.items():
        agent.repo.write(file, text)
    assert "trust the cache" in reads(agent)


def test_a_new_forbid_stops_the_very_next_edit(agent):
    forbid = "---\nscope: src/**\nforbid: [{text: sleep}]\n---\nAlways log.\n"
    agent.repo.write("rules/01-src.md", forbid)
    event = {"session_id": "s1", "hook_event_name": "PreToolUse", "tool_name": "Write"}
    event["tool_input"] = {"file_path": FILE, "content": "sleep"}
    assert '"deny"' in agent.repo.run("hook", stdin=json.dumps(event)).out
    # The table is current again after a read, and must not pass the edit either.
    reads(agent)
    assert '"deny"' in agent.repo.run("hook", stdin=json.dumps(event)).out


def test_a_file_that_could_change_unseen_leaves_no_table(agent, monkeypatch):
    table = agent.repo.path / ".git/akinator/scopes.json"
    assert table.exists()
    monkeypatch.setattr("akinator.store.updating.is_racy", lambda stamp, listed_at: True)
    agent.repo.write("rules/01-src.md", SCOPED + NEWS)
    assert "trust the cache" in reads(agent)
    assert not reads(agent)
    assert not table.exists()


def test_an_edit_with_news_stamps_the_rules_once(agent):
    write = {"tool_name": "Write", "tool_input": {"file_path": "db/new.sql", "content": "x"}}
    with (
        mock.patch.object(Lister, "area", autospec=True, side_effect=Lister.area) as listing,
        mock.patch.object(ScopeTable, "is_current") as is_current,
    ):
        assert "quote names" in agent.send("PreToolUse", **write)
    assert [call.args[1] for call in listing.call_args_list].count("rules") == 1
    is_current.assert_not_called()


def test_an_event_sees_the_rules_as_they_were_when_it_began(repo):
    repo.write("rules/01-src.md", f"{SCOPED}Always log.\n")
    with Ledger(repo.path) as ledger:
        assert len(ledger.rules()) == 1
        repo.write("rules/02-src.md", f"{SCOPED}Always test.\n")
        with ledger.one_event():
            assert len(ledger.rules()) == 2
            repo.write("rules/03-src.md", SCOPED + NEWS)
            assert len(ledger.rules()) == 2
        assert len(ledger.rules()) == 3
