"""Long lines on a terminal."""

import pytest

from akinator.cli.output import echo_markdown
from akinator.cli.styles import paint
from akinator.cli.wrapping import wrapped

TITLE = "Never let a background worker hold the lock of the billing table for long"


@pytest.mark.parametrize("command", ["check", "graph", "log"])
def test_a_terminal_gets_whole_words_and_a_pipe_whole_lines(repo, command):
    repo.write("rules/01-locks.md", f"---\nscope: [nowhere/**]\n---\n# {TITLE}\n")
    repo.ok("decide", TITLE)
    piped = repo.run(command).out
    shown = repo.screen(command, columns=60)
    assert max(map(len, piped.splitlines())) > 60 >= max(map(len, shown.splitlines()))
    assert shown.split() == piped.split()


def test_rendered_markdown_keeps_a_command_on_one_line(capsys, monkeypatch):
    monkeypatch.setattr("akinator.cli.output._takes_colour", lambda _: True)
    monkeypatch.setenv("COLUMNS", "40")
    echo_markdown("To see the weaker ones, run `akinator conflicts --possible`.")
    assert "akinator conflicts --possible" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("proven  one two three four", ["proven  one two", "        three four"]),
        ("To mend it: akinator waive a:1 --why x", ["To mend it:", "  akinator waive a:1 --why x"]),
        (paint("To go:", "dim") + " akinator show a b", ["To go:", " akinator show a b"]),
        ("    akinator decide 'a b c d e'", ["    akinator decide 'a b c d e'"]),
        ("Look with `akinator log`. Then", ["Look with", "  `akinator log`.", "  Then"]),
        ("caused  failure/long-name", ["caused", " failure/long-name"]),
        ("```\none two three four five\n```", ["```", "one two three four five", "```"]),
        ("锁锁锁锁锁 锁锁锁锁锁", ["锁锁锁锁锁", "  锁锁锁锁锁"]),
        (
            "Run: akinator correct d-1 " + paint("[secret]", "dim"),
            ["Run:", "  akinator correct d-1", "  [secret]"],
        ),
    ],
)
def test_lines_hang_and_what_is_pasted_stays_whole(text, lines):
    assert str(wrapped(text, 18)).split("\n") == lines
