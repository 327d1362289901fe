"""Dispatch, help, completion, global and list options, and exit codes."""

import re
import shlex
import subprocess
import sys
from unittest import mock

import pytest

from akinator.cli.app import build_command
from akinator.cli.commands import PANELS, commands_in
from akinator.cli.grammar import Subcommand
from tests.repo import COMMAND

HANDLERS = {name: handler for panel in PANELS for name, handler in commands_in(panel).items()}


@pytest.mark.parametrize("name", HANDLERS)
def test_each_command_has_an_example_that_parses(repo, monkeypatch, name):
    about = build_command(name, HANDLERS[name]).help
    example = re.search(r"Example:\s+`[^`]*akinator (.+?)`", about, re.DOTALL)[1]
    before_redirection = re.split(r" [<>|] ", example)[0]
    reached = []
    monkeypatch.setattr(Subcommand, "invoke", lambda _, ctx: reached.append(ctx.command_path))
    repo.ok(*shlex.split(before_redirection))
    assert reached == [f"akinator {name}"]


def test_the_help_of_conflicts_has_its_options_and_dismiss(repo):
    assert "dismiss" in repo.ok("--help")
    shown = repo.ok("conflicts", "--help")
    assert "--since" in shown
    assert re.search(r"dismiss +Record that two rules", shown)
    assert "--match" in repo.ok("conflicts", "dismiss", "--help")


@pytest.mark.parametrize("words", ["conflicts dismis", "conflicts --json dismiss 1 2"])
def test_conflicts_takes_no_other_word(repo, words):
    assert "unexpected extra argument" in repo.refused(*words.split())


@pytest.mark.parametrize(("typed", "meant"), [("grpah", "graph"), ("rule lsit", "list")])
def test_a_mistyped_command_gets_a_suggestion(repo, typed, meant):
    assert f"Did you mean '{meant}'?" in repo.refused(*typed.split())


def test_a_choice_takes_any_letter_case_and_the_ledger_refuses_others(repo):
    repo.ok("problem", "add", "Slow")
    assert len(repo.json("problem", "list", "--status", " OPEN ")) == 1
    assert repo.refused("log", "--type", "Nope") == (
        "error: there is no type 'Nope'\n  Use one of: observation, problem, decision, act.\n"
    )


def test_help_leads_with_the_commands_to_start_with(repo):
    shown = repo.ok("--help")
    assert shown.index("Start here") < shown.rindex("evolve  ") < shown.index("Rules and failures")
    assert "retire" in repo.ok("rule", "--help")
    assert re.fullmatch(r"akinator \d+\.\d+\.\d+", repo.ok("--version"))


@pytest.mark.parametrize("words", ["", "rule", "start", "supersede", "rule list"])
def test_help_shows_no_python_types(repo, words):
    shown = repo.ok(*words.split(), "--help")
    assert "--help" in shown
    assert not re.search(r"<(bool|str|list)", shown)


def test_json_escapes_what_a_terminal_would_obey(repo):
    title = "Caf\xe9 \x9b2J \u202e"
    repo.write("rules/01-a.md", f"# {title}\n")
    assert "Caf\xe9 \\u009b2J \\u202e" in repo.ok("rule", "list", "--json")
    assert repo.json("rule", "list")[0]["title"] == title


@pytest.mark.parametrize(
    "words", ["grpah", "rule lsit", "graph --nope", "graph --format png", "decide", "--root"]
)
def test_wrong_usage_exits_2(repo, words):
    assert repo.refused(*words.split())


def test_wrong_usage_of_the_hook_does_not_block_the_agent(repo):
    result = repo.run("hook", "--nope")
    assert (result.code, result.out, "No such option" in result.err) == (0, "", True)


@pytest.mark.parametrize(
    "spelling", ["--on 1 2", "--on 1 --on 2", "--on 1,2", "--on=1 2", "--on 1, 2 1"]
)
def test_list_options_take_every_spelling(repo, spelling):
    repo.ok("rule", "add", "One")
    repo.ok("rule", "add", "Two")
    assert repo.record(repo.ok("decide", "Go", *spelling.split()))["knowledge"] == [
        "rule/01",
        "rule/02",
    ]


def test_global_options_stand_anywhere_but_never_take_text(repo):
    assert repo.record(repo.ok("decide", "Go", "--as", "owner"))["role"] == "owner"
    record = repo.record(repo.ok("--as=owner", "decide", "--why", "--as", "--", "--root"))
    assert (record["role"], record["why"], record["what"]) == ("owner", "--as", "--root")


def test_a_bug_exits_3_without_a_traceback(repo, monkeypatch):
    monkeypatch.delenv("AKINATOR_DEBUG")
    monkeypatch.setattr("akinator.rules.listing.rules", lambda *_, **__: 1 / 0)
    result = repo.run("rule", "list")
    assert result.code == 3
    assert "a bug in akinator" in result.err
    assert "Traceback" not in result.err


@pytest.mark.parametrize(("error", "code"), [(EOFError, 3), (KeyboardInterrupt, 130)])
def test_no_error_exits_with_the_code_for_findings(repo, monkeypatch, error, code):
    monkeypatch.delenv("AKINATOR_DEBUG")
    monkeypatch.setattr("akinator.rules.listing.rules", mock.Mock(side_effect=error))
    assert repo.run("rule", "list").code == code


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("evolve 0", "01"),
        ("decide x --on 01 ru", "rule/01"),
        ("rule li", "list"),
        ("conflicts d", "dismiss"),
        ("conflicts --json --si", "--since"),
        ("conflicts dismiss 0", "01"),
    ],
)
def test_the_shell_completes_ids_and_commands(repo, monkeypatch, typed, offered):
    repo.ok("rule", "add", "One")
    monkeypatch.setenv("_AKINATOR_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"akinator {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert repo.ok().split() == [offered]


@pytest.mark.parametrize("words", ["rule list --for a.py", "decide Go --on 1"])
def test_everyday_commands_import_no_heavy_library(repo, words):
    repo.ok("rule", "add", "One")
    repo.ok("rule", "list")
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *words.split()]
    imports = subprocess.run(
        command, cwd=repo.path, capture_output=True, text=True, check=True
    ).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"networkx", "rich", "git", "ruamel", "yaml", "jinja2"}
    assert "akinator.cli.labels" not in loaded


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("line", "code"), [("observe x >&-", 0), ("rule list 2>&-", 0), ("evolve 99 2>/dev/full", 2)]
)
def test_closed_or_full_streams_change_no_exit_code(repo, line, code):
    done = subprocess.run(
        f"{shlex.join(COMMAND)} {line}", shell=True, cwd=repo.path, capture_output=True
    )
    assert (done.returncode, done.stderr) == (code, b"")


def test_text_options_are_parsed_without_pydantic(repo):
    script = """import sys; from akinator.cli.main import main
main(["search", "lock", "--root", "."]); print("pydantic" in sys.modules)"""
    done = subprocess.run([sys.executable, "-c", script], cwd=repo.path, capture_output=True)
    assert done.stdout.split()[-1] == b"False"
