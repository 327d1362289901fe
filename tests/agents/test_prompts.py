"""The lessons that a prompt is given."""

import json

import pytest

from akinator.trials import draws
from tests.knowledge.notes import QUOTA, keep_notes
from tests.trials.histories import lesson

TASK = "Could you look at the nightly backfill? It keeps running out of storage quota, zanzibar."


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    keep_notes(repo)
    return repo


def send(repo, name, **fields):
    event = {"session_id": "s1", "cwd": str(repo.path), "hook_event_name": name, **fields}
    result = repo.run("hook", stdin=json.dumps(event))
    assert (result.code, result.err) == (0, "")
    return result.out and json.loads(result.out)["hookSpecificOutput"]["additionalContext"]


def begin(repo, source="startup"):
    return send(repo, "SessionStart", source=source)


def ask(repo, prompt=TASK):
    return send(repo, "UserPromptSubmit", prompt=prompt)


def start_of(repo):
    [start] = repo.json("log", "--type", "act")
    return start


def test_lessons_wait_for_a_prompt_that_matches_and_come_once(repo):
    ban = lesson(repo, "ban", "Raising limits", kind="ban")
    assert "7 lessons kept until a prompt matches" in begin(repo)
    assert ask(repo, "yes, go on") == ask(repo, "Add a dark theme to the settings page") == ""
    assert "Pass --batch 500." in ask(repo)
    assert ask(repo) == ""
    assert start_of(repo)["knowledge"] == [ban, QUOTA]
    begin(repo, "compact")
    assert "Pass --batch 500." in ask(repo)
    assert not any(
        b"zanzibar" in file.read_bytes() for file in repo.path.rglob("*") if file.is_file()
    )


def test_a_handful_is_given_at_the_start_and_not_again(repo):
    for name in ("tls", "fonts"):
        (repo.path / f"docs/solutions/ops/{name}.md").unlink()
    assert "Pass --batch 500." in begin(repo)
    assert ask(repo) == ""


def test_a_request_is_found_beside_a_paste_and_begins_the_conversation(repo):
    paste = "\n".join(f"  at frame{number} (module{number}.js)" for number in range(500))
    assert ask(repo, paste) == ""
    assert "Pass --batch 500." in ask(repo, f"{paste}\nso the backfill has hit its quota")
    assert start_of(repo)["knowledge"] == [QUOTA]


@pytest.mark.parametrize("tried", [QUOTA, "all"])
@pytest.mark.parametrize("is_given", [True, False])
def test_a_draw_at_a_prompt_stands_and_is_counted(repo, monkeypatch, tried, is_given):
    repo.ok("trial", tried)
    begin(repo)
    monkeypatch.setattr(draws, "toss", lambda: is_given)
    assert bool(ask(repo)) == is_given
    monkeypatch.setattr(draws, "toss", lambda: not is_given)
    assert QUOTA not in begin(repo, "compact")
    assert bool(ask(repo)) == is_given
    start = start_of(repo)
    assert (start["trial"], QUOTA in start.get("knowledge", [])) == ({QUOTA: 0.5}, is_given)
    repo.ok("outcome", start["id"], "--result", "confirmed")
    [effect] = repo.json("effect", tried)
    assert (effect["given"], effect["withheld"]) == (is_given, not is_given)


def test_a_category_hides_a_matching_lesson_only_from_work_of_another_category(repo):
    statement = "Rotate the signing certificate before a release"
    added = ["--statement", statement, "--category", "deploy", "--accept"]
    repo.ok("knowledge", "add", *added)
    task = "Rotate the signing certificate"
    assert statement not in begin(repo)
    assert statement in ask(repo, task)
    assert statement in send(repo, "SubagentStart", agent_id="a") + send(
        repo, "UserPromptSubmit", prompt=task, agent_id="a"
    )
    briefing = repo.ok("start", "job", "--about", task)
    assert statement in briefing and "another category" not in briefing
    assert statement not in repo.ok("start", "job", "--about", task, "--category", "docs")
