"""Outcomes, errors and reminders that come from watching an agent's commands."""

import shlex

import pytest

from akinator.decisions.named_checks import checks_in
from akinator.formats.shell_line import read_line
from akinator.store.context import Context
from tests.agents.watched import Agent
from tests.ledgers import TOKEN

CHECKS = ["pytest -q", "make test*", "cd web && npm test", "* tox *"]


@pytest.mark.parametrize(
    ("line", "code", "result"),
    [
        ("pytest -q", 0, "confirmed"),
        ("pytest -q", 1, "failed"),
        ("pytest -q", None, "unknown"),
        ("pytest -q", 130, "unknown"),
        ("cd 'a b' && CI=1 timeout 60 pytest  -q >log 2>&1;\n", 0, "confirmed"),
        ("cd $(git rev-parse --show-toplevel) &&\n pytest -q # all", 1, "failed"),
        ("(cd x; pytest -q) && git commit -m 'a; b' && echo done", 0, "confirmed"),
        ("cat >a.py <<EOF\nit's || x\nEOF\npytest -q", 0, "confirmed"),
        ("/bin/bash -lc 'pytest -q'", 0, "confirmed"),
        ("akinator outcome a-1 --exec -- pytest -q", 1, "failed"),
        ("make test-unit", 0, "confirmed"),
        ("cd web && npm test", 1, "failed"),
        ("uv run tox", 0, "confirmed"),
        ("pytest -q || true", 0, "unknown"),
        ("true || pytest -q", 0, "unknown"),
        ("true || (cd x; pytest -q)", 0, "unknown"),
        ("pytest -q | tail -5", 0, "unknown"),
        ("pytest -q | grep FAILED", 1, "unknown"),
        ("pytest -q; echo $?", 0, "unknown"),
        ("pytest -q\necho done", 0, "unknown"),
        ("pytest -q &", 0, "unknown"),
        ("! pytest -q", 0, "unknown"),
        ("if pytest -q; then echo ok; fi", 0, "unknown"),
        ("bash -c 'pytest -q' &", 0, "unknown"),
        ("pytest -q && sed -i s/a/b/ a.py", 0, "unknown"),
        ("pytest -q && echo 'x = 1' >> a.py", 0, "unknown"),
        ("pytest -q && cat >a.py <<EOF\nx\nEOF", 0, "unknown"),
        ("pytest -q && git status >/dev/null 2>&1", 0, "confirmed"),
        ("pytest -q && git push", 1, "unknown"),
        ("pip install x && pytest -q", 1, "unknown"),
        ("pytest -q tests/test_one.py", 0, None),
        ("npm test", 0, None),
        ("make test --dry-run", 0, None),
        ("echo tox -e py", 0, None),
        ("echo 'x && pytest -q'", 0, None),
        ("git commit -F - <<'EOF'\npytest -q\nEOF", 0, None),
    ],
)
def test_what_a_line_shows_of_a_check(line, code, result):
    seen = checks_in(read_line(line), CHECKS, code)
    assert [check.result for check in seen] == list(filter(None, [result]))


@pytest.fixture
def agent(repo, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    repo.write("akinator.toml", '[agents]\nchecks = ["pytest", "pytest -q", "ruff check"]\n')
    repo.write(".gitignore", ".env\n")
    repo.write("a.py", "")
    repo.commit()
    agent = Agent(repo)
    assert "`ruff check`" in agent.opens()
    return agent


def result_at_stop(agent):
    assert agent.stops() == ""
    ctx = Context(agent.repo.path)
    [start] = ctx.log.select("act", "start")
    return ctx.log.verdict(start.id).result


def test_each_stop_gives_the_outcome_that_then_holds(agent):
    assert result_at_stop(agent) == "unknown"
    agent.fails("pytest")
    agent.edits("a.py")
    assert result_at_stop(agent) == "failed"
    agent.passes("pytest -q")
    assert result_at_stop(agent) == "confirmed"
    before = agent.repo.files()
    agent.stops()
    assert agent.repo.files() == before
    agent.edits(".env")
    assert result_at_stop(agent) == "unknown"


@pytest.mark.parametrize(
    "change",
    [
        lambda repo: repo.write("a.py", "by a shell"),
        lambda repo: repo.write("dirty.py", "again"),
        lambda repo: (repo.path / "a.py").unlink(),
        lambda repo: (repo.write("new.py", ""), repo.commit()),
    ],
)
def test_a_change_by_any_means_takes_back_a_pass(agent, change):
    agent.repo.write("dirty.py", "")
    agent.passes("pytest -q")
    change(agent.repo)
    assert result_at_stop(agent) == "unknown"


def test_committing_and_syncing_are_no_edits(agent):
    agent.edits("a.py")
    agent.passes("pytest -q")
    agent.repo.ok("sync")
    agent.repo.commit()
    assert result_at_stop(agent) == "confirmed"


def test_a_pass_makes_up_for_no_other_check(agent):
    agent.fails("pytest -q", agent_id="helper")
    agent.passes("ruff check")
    assert result_at_stop(agent) == "failed"


def test_a_run_in_the_background_or_elsewhere_confirms_nothing(agent):
    agent.passes("pytest -q", run_in_background=True)
    assert result_at_stop(agent) == "unknown"
    agent.passes("cd ../other && pytest -q")
    assert result_at_stop(agent) == "unknown"


def test_an_agent_cannot_name_its_own_check_or_talk_over_a_failure(agent):
    agent.fails("pytest -q")
    agent.stops()
    agent.repo.write("akinator.toml", '[agents]\nchecks = ["true"]\n')
    agent.passes("true")
    agent.repo.ok("--as", "worker", "outcome", "main", "--result", "confirmed")
    assert result_at_stop(agent) == "failed"


def test_without_checks_a_stop_records_nothing(repo):
    agent = Agent(repo)
    agent.opens()
    agent.passes("pytest -q")
    agent.stops()
    assert repo.json("log", "--type", "observation") == []


@pytest.mark.parametrize(("checks", "result"), [("pytest", "unknown"), ("true", "confirmed")])
def test_a_workers_command_confirms_only_if_it_is_a_check(repo, checks, result):
    repo.write("akinator.toml", f'[agents]\nchecks = ["{checks}"]\n')
    repo.ok("start", "fix")
    assert result in repo.run("--as", "worker", "outcome", "fix", "--exec", "--", "true").err


def errors(repo):
    return [seen for seen in repo.json("log", "--type", "observation") if seen["kind"] == "error"]


def test_an_error_that_is_overcome_twice_is_offered_as_a_lesson(agent):
    repo = agent.repo
    for line_number in (3, 40):
        assert repo.json("orient") == []
        error = f"{repo.path}/a.py:{line_number}: error: token={TOKEN} has expired"
        agent.fails("./build -v", f"compiling\n{error}\n1 error")
        repo.write("a.py", str(line_number))
        agent.passes("./build")
    first, second = errors(repo)
    assert first["key"] == second["key"]
    assert first["detail"].startswith("a.py:3: error: token=[REDACTED] has expired\n")
    assert first["data"]["files"] == ["a.py"]
    stored = [path for path in repo.path.rglob("*") if path.is_file()]
    assert not any(TOKEN.encode() in path.read_bytes() for path in stored)

    [signal] = repo.json("orient")
    repo.ok(*shlex.split(signal["commands"][0])[1:])
    assert repo.json("orient") == []


def test_an_error_stays_open_until_its_command_is_seen_to_pass(agent):
    agent.fails("pytest tests/test_a.py", "E   KeyError: 'quota'")
    agent.fails("cat missing.txt", "cat: missing.txt: No such file or directory")
    for command in ("cat missing.txt", "pytest tests/test_b.py", "pytest -q || true"):
        agent.passes(command)
    assert errors(agent.repo) == []
    agent.passes("pytest -q")
    [seen] = errors(agent.repo)
    assert seen["detail"].startswith("KeyError: 'quota'")


def test_an_agent_hears_of_the_outbox_before_it_commits(agent):
    for command in ("git log --grep commit", "echo git push", "akinator sync && git commit -a"):
        assert agent.plans(command) == ""
    assert "akinator sync" in agent.plans("git add -A && git -C . commit -m Fix")
    assert agent.plans("git add -A && git -C . commit -m Fix") == ""
    assert "akinator sync" in agent.plans("git push")
    agent.repo.ok("sync")
    assert agent.plans("git push origin main") == ""


def test_a_pass_confirms_nothing_that_was_edited_while_the_check_ran(agent):
    agent.plans("pytest -q")
    agent.edits("a.py")
    agent.passes("pytest -q")
    assert result_at_stop(agent) == "unknown"
    agent.plans("pytest -q")
    agent.passes("pytest -q")
    assert result_at_stop(agent) == "confirmed"


def test_a_check_that_is_named_with_a_variable_is_seen_without_it(repo):
    repo.write("akinator.toml", '[agents]\nchecks = ["DJANGO_SETTINGS=ci tox"]\n')
    agent = Agent(repo)
    agent.opens()
    agent.fails("tox")
    assert result_at_stop(agent) == "failed"
