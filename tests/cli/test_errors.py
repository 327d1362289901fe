"""Errors from below the command line name no flag, and the command line supplies them."""

import ast
import re

import pytest

from akinator import Ledger, Refusal
from tests.ledgers import failure, rule
from tests.repo import PROJECT

FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
# Every caller can run git, so its flags may be named.
GIT_COMMAND = re.compile(r"`git [^`]*`")


def flags_in_errors(source):
    """Return the flags in the causes and remedies of a module's errors."""
    module = ast.parse(source)
    flags = []
    for node in ast.walk(module):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Refusal", "Fault"):
            parts = [word.value for word in node.keywords if word.arg in ("cause", "remedy")]
            for text in texts_behind([*node.args, *parts], module):
                flags += FLAG.findall(GIT_COMMAND.sub("", text))
    return flags


def texts_behind(expressions, module):
    """Yield the strings in expressions, and in the variables and functions that they use."""
    waiting = list(expressions)
    followed = set()
    while waiting:
        for node in ast.walk(waiting.pop()):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
            elif isinstance(node, ast.Name) and node.id not in followed:
                followed.add(node.id)
                waiting += values_of(node.id, module)


def values_of(name, module):
    """Yield what a module assigns to a name, or returns from a function of that name."""
    for node in ast.walk(module):
        match node:
            case ast.Assign(targets=[ast.Name(target)]) | ast.AugAssign(ast.Name(target)):
                if target == name and not runs_git(node.value):
                    yield node.value
            case ast.FunctionDef(function) if function == name:
                yield from (line for line in ast.walk(node) if isinstance(line, ast.Return))


def runs_git(expression):
    """Tell whether a value is what git printed, so that the flags in it are git's own."""
    return bool(re.search(r"subprocess\.run\(|\._ask\(", ast.unparse(expression)))


def test_no_error_below_the_command_line_names_a_flag():
    found = {}
    for path in (PROJECT / "akinator").rglob("*.py"):
        if path.parent.name != "cli" and (flags := flags_in_errors(path.read_text("utf-8"))):
            found[str(path.relative_to(PROJECT))] = flags
    assert found == {}


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("Refusal('it is empty', f'Give --why {x}.')", ["--why"]),
        ("remedy = 'Give --why.'\nFault('no', remedy=remedy)", ["--why"]),
        ("def how():\n return command('--all')\nRefusal('no', how())", ["--all"]),
        ("Fault('no', 'Run `git fetch --refetch`.')", []),
        ("Refusal('no', 'List them.', terminal_remedy='Run `akinator rule list --all`.')", []),
    ],
)
def test_the_search_for_flags(source, flags):
    assert flags_in_errors(source) == flags


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("rule set 01", "--scope GLOB..., --forbid TEXT, --from FAILURE, --accept"),
        ("rule set 01 --scope src --adr none.md", "--adr FILE"),
        ("evolve 01 --keep", "--why TEXT"),
        ("supersede 01 --by 01", "--by NEW"),
        ("decide Go --on 01 --refs 01", "--on ID..., --refs ID..."),
        ("decide Go --class deploy", "--approved-by ID"),
        ("dashboard --output akinator.toml", "--output FILE"),
    ],
)
def test_the_command_line_names_the_options_that_an_error_is_about(repo, words, options):
    rule(repo, "01-a", f"caused: {failure(repo, 'lost')}")
    repo.write("akinator.toml", 'guarded = ["deploy"]\n')
    assert repo.refused(*words.split()).endswith(f"\n  On the command line: {options}\n")


def test_only_the_command_line_is_given_a_command_to_paste(repo):
    assert repo.refused("show", "99").count("\n") == 2
    assert "`akinator rule list --all`" in repo.refused("show", "99")
    with Ledger(repo.path) as ledger, pytest.raises(Refusal) as refusal:
        ledger.show("99")
    assert "--" not in str(refusal.value)
