"""Tables in a pipe and on a terminal."""

import re

import pytest
from rich.cells import cell_len

TITLE = "[red]Mind[/red] :smile: \\x1b[2J " + "数据库迁移必须先备份" * 4 + " and more words" * 4
SCOPE = "src/**/tests/**/*.py"


@pytest.fixture
def repo(repo):
    repo.write("rules/01-a.md", f'---\ntitle: "{TITLE}"\nscope: ["{SCOPE}"]\n---\n')
    repo.write("rules/02-b.md", "# Short\n")
    return repo


def without_spaces(text):
    return "".join(text.split())


def test_a_pipe_gets_one_plain_line_a_row(repo):
    assert repo.ok("rule", "list").splitlines() == [
        "RULE     STATUS  SCOPE                 TITLE",
        f"rule/01  active  {SCOPE}  {TITLE}",
        "rule/02  active  everywhere            Short",
    ]


@pytest.mark.parametrize("columns", [30, 60, 80, 120])
def test_a_terminal_gets_every_character_within_its_width(repo, columns):
    shown = repo.screen("rule", "list", columns=columns)
    assert max(map(cell_len, shown.splitlines())) <= columns
    assert without_spaces(TITLE) in without_spaces(shown)
    assert {"rule/01", "rule/02", SCOPE} <= set(shown.split())


def test_a_title_wraps_within_its_column(repo):
    header, rule, _, continued, *_ = repo.screen("rule", "list", columns=80).splitlines()
    assert set(rule) == {"─"}
    assert len(continued) - len(continued.lstrip()) == header.index("TITLE")


@pytest.mark.parametrize("columns", [40, 64])
def test_a_terminal_too_narrow_for_the_columns_gets_a_block_a_row(repo, columns):
    lines = [line.split() for line in repo.screen("rule", "list", columns=columns).splitlines()]
    assert lines[:3] == [["RULE", "rule/01"], ["STATUS", "active"], ["SCOPE", SCOPE]]


@pytest.mark.parametrize("words", ["rule list", "graph", "show 01", "search mind"])
def test_only_akinators_own_colours_reach_a_terminal(repo, words):
    sent = repo.on_terminal(*words.split())
    assert "\x1b[36mrule/01" in sent
    assert not re.search(r"\x1b(?!\[[\d;]*m)", sent)


@pytest.mark.parametrize("words", ["rule list", "graph", "show 01"])
def test_no_color_keeps_the_layout_and_sends_no_escape_code(repo, words):
    assert repo.on_terminal(*words.split(), NO_COLOR="1") == repo.screen(*words.split())


def test_a_dumb_terminal_gets_what_a_pipe_gets(repo):
    assert repo.on_terminal("rule", "list", TERM="dumb") == repo.run("rule", "list").out


def test_a_very_long_table_is_not_drawn(repo, monkeypatch):
    monkeypatch.setattr("akinator.cli.tables._MOST_ROWS_DRAWN", 1)
    assert repo.screen("rule", "list") == repo.run("rule", "list").out


def test_a_review_on_a_terminal_keeps_angle_brackets(repo):
    repo.commit()
    repo.ok("rule", "add", "Box Vec<T> and `Rc<T>`")
    assert "Box Vec<T> and Rc<T>" in repo.screen("review", "main")
