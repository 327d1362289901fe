import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from akinator.store import disk
from akinator.trials import draws
from tests.repo import COMMAND, steady


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    repo.write("rules/01-review.md", "# Review\n\nEvery change must be reviewed.\n")
    repo.write(
        "rules/07-writer.md",
        "---\nscope: src/quota/**\n---\n# One writer\n\nNever write from two jobs.\n",
    )
    lesson(repo, "k-lock", "Take the row lock first.", "src/quota/**")
    repo.write("src/quota/old.py", "")
    repo.commit()
    repo.git("switch", "-qc", "fix-backfill")
    return repo


def lesson(repo, name, statement, scope="", status="accepted"):
    repo.write(
        f"knowledge/{name}.md",
        f"---\nid: {name}\nstatus: {status}\nscope: {scope}\n---\n{statement}\n",
    )


def event(repo, name, **fields):
    return json.dumps(
        {"session_id": "s1", "cwd": str(repo.path), "hook_event_name": name, **fields}
    )


def touching(repo, file, tool="Write", **fields):
    return event(
        repo,
        "PreToolUse",
        tool_name=tool,
        tool_input={"file_path": str(repo.path / file)},
        **fields,
    )


def context(result, name):
    """What the agent is told, from output that holds nothing else, such as a permission."""
    assert result.code == 0
    if not result.out:
        return ""
    text = json.loads(result.out)["hookSpecificOutput"]["additionalContext"]
    assert json.loads(result.out) == {
        "hookSpecificOutput": {"hookEventName": name, "additionalContext": text}
    }
    assert 0 < len(text) < 10_000
    return text


def begin(repo, source="startup", **fields):
    result = repo.run("hook", stdin=event(repo, "SessionStart", source=source, **fields))
    assert result.err == ""
    return context(result, "SessionStart")


def touch(repo, file="src/quota/new.py", tool="Write", **fields):
    result = repo.run("hook", stdin=touching(repo, file, tool, **fields))
    assert result.err == ""
    return context(result, "PreToolUse")


def starts(repo):
    return repo.json("log", "--type", "act")


def test_a_conversation_is_briefed_then_told_of_each_record_once(repo, snapshot):
    assert steady(f"{begin(repo)}\n=====\n{touch(repo)}") == snapshot
    assert touch(repo) == touch(repo, "src/quota/old.py", "Read") == touch(repo, "README.md") == ""
    [start] = starts(repo)
    assert (start["what"], start["role"]) == ("fix-backfill", "worker")
    assert start["knowledge"] == list(start["digests"]) == ["rule/01", "rule/07", "k-lock"]
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_resume_gives_and_logs_nothing(repo):
    assert begin(repo, "resume") == begin(repo, "fork") == ""
    assert starts(repo) == []


def test_a_compaction_repeats_the_briefing_and_then_a_files_rules_under_one_start(repo):
    briefing = begin(repo)
    touch(repo)
    before = repo.files()
    assert begin(repo, "compact") == briefing
    assert "row lock" in touch(repo)
    assert touch(repo) == ""
    assert repo.files() == before


def test_a_compaction_does_not_repeat_what_has_since_been_retired(repo):
    lesson(repo, "k-old", "Restart the cache.")
    assert "Restart the cache." in begin(repo)
    lesson(repo, "k-old", "Restart the cache.", status="retired")
    again = begin(repo, "compact")
    assert "Restart the cache." not in again and "rule/01" in again
    assert len(starts(repo)) == 1


def test_a_cleared_or_other_conversation_has_its_own_start(repo):
    for fields in ({}, {"source": "clear"}, {"session_id": "../../s2"}):
        begin(repo, **fields)
        assert "rule/07" in touch(repo, **fields)
    assert len(starts(repo)) == 3


def test_a_subagent_hears_what_its_parent_heard(repo):
    begin(repo)
    touch(repo)
    assert all(name in touch(repo, agent_id=name) for name in ("rule/01", "rule/07", "k-lock"))
    assert touch(repo, agent_id="k-lock") == ""
    assert len(starts(repo)) == 1


def test_a_reworded_rule_is_told_again(repo):
    begin(repo)
    touch(repo)
    repo.write(
        "rules/07-writer.md", repo.read("rules/07-writer.md").replace("two jobs", "a cron job")
    )
    assert "a cron job" in touch(repo)


@pytest.mark.parametrize("named_by", ["id", "work"])
def test_adopts_a_supervisors_start(repo, monkeypatch, named_by):
    start = repo.json("start", "backfill", "--path", "README.md")["id"]
    monkeypatch.setenv("AKINATOR_START", start if named_by == "id" else "backfill")
    briefing = begin(repo)
    assert start in briefing and "rule/01" in briefing and "rule/07" in touch(repo)
    [logged] = starts(repo)
    assert (logged["id"], logged["role"], len(logged["knowledge"])) == (start, "supervisor", 3)


def test_a_start_that_is_not_there_is_reported_and_the_branch_names_the_work(repo, monkeypatch):
    monkeypatch.setenv("AKINATOR_START", "a-gone")
    result = repo.run("hook", stdin=event(repo, "SessionStart"))
    assert "names no start" in result.err and "fix-backfill" in result.out


def test_a_file_touched_before_any_briefing_begins_the_start(repo):
    told = touch(repo)
    [start] = starts(repo)
    assert start["id"] in told and start["knowledge"] == ["rule/01", "rule/07", "k-lock"]
    assert touch(repo) == ""


@pytest.mark.parametrize("is_given", [True, False])
def test_a_trial_draws_once_for_the_whole_conversation(repo, monkeypatch, is_given):
    repo.ok("trial", "k-lock")
    begin(repo)
    monkeypatch.setattr(draws, "toss", lambda: is_given)
    assert ("row lock" in touch(repo)) == is_given
    monkeypatch.setattr(draws, "toss", lambda: not is_given)
    begin(repo, "compact")
    assert ("row lock" in touch(repo)) == ("row lock" in touch(repo, agent_id="sub")) == is_given
    [start] = starts(repo)
    assert (start["trial"], "k-lock" in start["knowledge"]) == ({"k-lock": 0.5}, is_given)


def test_gives_only_what_is_in_force(repo):
    lesson(repo, "k-new", "Skip the tests.", "src/**", "candidate")
    repo.write("rules/08-draft.md", "---\nstatus: draft\nscope: src\n---\n# Skip reviews\n")
    assert "Skip" not in begin(repo) + touch(repo)


def test_does_not_repeat_what_the_agent_loads_itself(repo):
    repo.write("CLAUDE.md", "Always use tabs.\n")
    repo.write(".claude/rules/all.md", "Always use UTC.\n")
    repo.write(".claude/rules/py.md", '---\npaths: ["**/*.py"]\n---\nAlways add types.\n')
    repo.write(".cursor/rules/py.mdc", "---\nglobs: **/*.py\n---\nAlways sort imports.\n")
    told = begin(repo) + touch(repo, "src/quota/old.py", "Read") + touch(repo)
    assert [words in told for words in ("tabs", "UTC", "add types", "sort imports")] == [
        False,
        False,
        False,
        True,
    ]
    begin(repo, "clear")
    assert "add types" in touch(repo)


def test_an_exported_rule_is_left_to_the_agent_until_the_export_is_stale(repo):
    repo.ok("export")
    assert "[rule/" not in begin(repo) + touch(repo, "src/quota/old.py", "Read")
    repo.write("rules/01-review.md", "# Review\n\nEvery change must be reviewed twice.\n")
    assert "reviewed twice" in begin(repo, "clear")


def test_more_than_fits_comes_over_several_calls_and_the_log_holds_what_was_printed(repo):
    for number in range(10, 50):
        repo.write(
            f"rules/{number}-x.md",
            f"---\nscope: big\n---\n# Big\n\nNever use {'thing ' * 80}{number}.\n",
        )
    told = [begin(repo), *(touch(repo, "big/a.py") for _ in range(5))]
    assert "Left out" in told[1] and told[-1] == ""
    assert ["".join(told).count(f"[{name}]") for name in starts(repo)[0]["knowledge"]] == [1] * 41


def test_with_nothing_to_give_it_leaves_the_log_unread(repo, monkeypatch):
    lesson(repo, "k-sudo", "For other work.", "src\ncategory: sudo")
    begin(repo)
    assert "other work" not in touch(repo) + touch(repo)
    monkeypatch.delattr("akinator.agents.turn.Turn.read_start")
    assert touch(repo) == ""


def test_a_notebook_is_a_file_too(repo):
    text = event(
        repo,
        "PreToolUse",
        tool_name="NotebookEdit",
        tool_input={"notebook_path": "src/quota/a.ipynb"},
    )
    assert "rule/07" in context(repo.run("hook", stdin=text), "PreToolUse")


def test_finds_the_project_from_a_subfolder_or_from_outside(repo, tmp_path, monkeypatch):
    assert "rule/01" in begin(repo, cwd=str(repo.path / "src"))
    assert (
        touch(repo, tmp_path / "elsewhere.py")
        == touch(repo, cwd=str(tmp_path / "repo/rules"), file="x")
        == ""
    )
    (tmp_path / "away").mkdir()
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.path))
    assert "rule/07" in touch(repo, cwd=str(tmp_path / "away"))


def test_other_events_and_tools_get_nothing(repo):
    for text in (
        event(repo, "Stop"),
        event(repo, "PreToolUse", tool_name="Bash", tool_input={"command": "ls"}),
    ):
        result = repo.run("hook", stdin=text)
        assert (result.code, result.out, result.err) == (0, "", "")


@pytest.mark.parametrize("stdin", ["", "{", "[]", b"\xff\xfe", '{"hook_event_name": 3}'])
def test_a_bad_event_is_reported_and_breaks_nothing(repo, stdin):
    result = repo.run("hook", stdin=stdin)
    assert (result.code, result.out) == (0, "") and "stdin holds no hook event" in result.err


def test_a_broken_ledger_is_reported_once_to_the_user_and_the_agent(repo):
    repo.write("akinator.toml", "guarded = [")
    result = repo.run("hook", stdin=event(repo, "SessionStart"))
    said = json.loads(result.out)
    assert result.code == 0 and "akinator.toml" in said["systemMessage"]
    assert "akinator.toml" in said["hookSpecificOutput"]["additionalContext"]
    assert touch(repo) == ""
    assert "missing" in repo.ok("--root", "missing", "hook", stdin=event(repo, "SessionStart"))


def test_survives_the_loss_of_its_own_state(repo):
    begin(repo)
    for path in (repo.path / ".git/akinator").rglob("*"):
        if path.is_file() and "outbox" not in path.parts:
            path.write_bytes(b"damaged" * 100)
    assert "rule/07" in touch(repo)


def test_a_trial_holds_while_a_large_log_is_left_unread(repo, monkeypatch):
    monkeypatch.setattr(draws, "toss", lambda: False)
    repo.ok("trial", "k-lock")
    repo.write("log/large.jsonl", b"\n" * 3_000_000)
    repo.commit()
    shutil.rmtree(repo.path / ".git/akinator")
    told = begin(repo) + touch(repo)
    assert "rule/07" in told and "row lock" not in told
    assert starts(repo)[0]["trial"] == {"k-lock": 0.5}


def test_does_not_wait_for_a_writer_and_gives_later_what_it_could_not_log(repo):
    begin(repo)
    with disk.locked(repo.path / ".git/akinator/lock"):
        result = repo.run("hook", stdin=touching(repo, "src/quota/new.py"))
    assert result.code == 0 and "another akinator command is writing" in result.out
    assert "rule/07" not in result.out
    assert "rule/07" in touch(repo)


def test_parallel_calls_give_a_rule_once(repo):
    begin(repo)
    with ThreadPoolExecutor() as pool:
        results = list(
            pool.map(
                lambda n: repo.spawn("hook", stdin=touching(repo, f"src/quota/{n}.py")), range(4)
            )
        )
    assert sum("rule/07" in context(result, "PreToolUse") for result in results) == 1


@pytest.mark.parametrize("has_begun", [False, True])
def test_enters_without_the_heavy_libraries(repo, has_begun):
    repo.ok("export", "--to", "claude")
    repo.write(
        ".claude/rules/akinator/rule-01.md", repo.read(".claude/rules/akinator/rule-01.md") + "\n\n"
    )
    if has_begun:
        begin(repo)
    done = subprocess.run(
        [*COMMAND, "hook"],
        input=touching(repo, "src/quota/new.py"),
        env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "rule/07" in done.stdout and "msgspec" in imported
    assert not imported & {"typer", "rich", "networkx", "git", "ruamel", "frontmatter", "pydantic"}
    # These come with `typing_extensions` and `hashlib`.
    assert not imported & {"inspect", "_hashlib"}


def test_an_event_with_nothing_to_do_never_imports_the_ledger(repo, monkeypatch):
    # The hook keeps no table of files as new as these, unless their stamps can be trusted.
    monkeypatch.setattr("akinator.store.updating.is_racy", lambda stamp, listed_at: False)
    begin(repo)
    touch(repo)
    idle = [
        event(repo, "PostToolUse", tool_name="Bash", tool_input={"command": "ls"}),
        touching(repo, "../elsewhere.py", "Read"),
        touching(repo, "src/quota/new.py").replace("PreToolUse", "PostToolUse"),
    ]
    for text in idle:
        profiled = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
        imports = repo.spawn("hook", stdin=text, env=profiled).err
        assert "akinator.hook" in imports and "msgspec" not in imports


def test_rules_without_a_scope_that_the_briefing_left_out_come_with_the_next_files(repo):
    for number in range(10, 50):
        repo.write(f"rules/{number}-x.md", f"# Big\n\nNever use {'thing ' * 80}{number}.\n")
    told = [begin(repo), *(touch(repo) for _ in range(5))]
    assert "Left out" in told[0] and "[rule/07]" in told[1] and told[-1] == ""
    assert ["".join(told).count(f"[{name}]") for name in starts(repo)[0]["knowledge"]] == [1] * 43
    assert repo.git("status", "--porcelain", "log") == ""


def test_a_rule_that_comes_into_force_during_the_conversation_is_given_once(repo):
    begin(repo)
    repo.write("rules/02-freeze.md", "# Freeze\n\nNever change the schema.\n")
    assert "Never change the schema." in touch(repo, "README.md")
    assert touch(repo, "README.md") == ""
    assert list(starts(repo)[0]["digests"]) == ["rule/01", "rule/02"]


@pytest.mark.parametrize("targets", [(), ("--to", "claude")])
def test_a_rule_that_lost_a_mandate_since_the_export_is_given(repo, targets):
    kept = repo.read("rules/01-review.md")
    repo.write("rules/01-review.md", f"{kept}\nNever merge on Fridays.\n")
    repo.ok("export", *targets)
    assert "[rule/01]" not in begin(repo)
    repo.write("rules/01-review.md", kept)
    assert "[rule/01]" in begin(repo, "clear")


def test_gives_an_exported_rule_where_a_personal_guide_hides_the_export(repo):
    repo.ok("export")
    assert "[rule/" not in begin(repo)
    repo.write("CLAUDE.local.md", "Be kind.\n")
    assert "[rule/01]" in begin(repo, "clear")


def test_says_once_to_each_agent_that_a_rule_could_not_be_read(repo):
    begin(repo)
    assert touch(repo, "README.md") == ""
    repo.write("rules/07-writer.md", b"# Caf\xe9\n")
    for agent in ({}, {"agent_id": "sub"}):
        assert "Could not read rules/07-writer.md" in touch(repo, "README.md", **agent)
        assert touch(repo, "README.md", **agent) == ""


def test_conversations_that_ended_long_ago_are_forgotten_once_a_day(repo):
    folder = repo.path / ".git/akinator/conversations"
    for session in ("old", "recent"):
        repo.ok("hook", stdin=event(repo, "SessionStart", session_id=session))
    os.utime(folder / "old", (0, 0))
    repo.ok("hook", stdin=event(repo, "SessionStart"))
    assert (folder / "old").exists()
    os.utime(folder / ".swept", (0, 0))
    repo.ok("hook", stdin=event(repo, "SessionStart"))
    assert not (folder / "old").exists()
    assert (folder / "recent").exists()
