"""The line that a slow call shows on a terminal."""

import io
import sys
import time

import pytest

from akinator.cli import progress
from akinator.cli.main import main

ERASE_LINE = "\x1b[2K"


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def shown_by_check(repo, monkeypatch):
    """What `check` sends to a terminal's stderr, when a stand-in does the checking."""

    def run(checking):
        screen = Screen()
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys, "stderr", screen)
        monkeypatch.setattr("akinator.checks.check.check", lambda *_, **__: checking(screen))
        assert main(["--root", str(repo.path), "check"]) == 0
        return screen.getvalue()

    return run


def test_a_slow_call_shows_a_line_that_is_erased_before_the_answer(shown_by_check, monkeypatch):
    def last_until_shown(screen):
        deadline = time.monotonic() + 30
        while "akinator check" not in screen.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
        return []

    monkeypatch.setattr(progress, "_SECONDS_BEFORE_SHOWING", 0)
    before_answer, _ = shown_by_check(last_until_shown).split("No findings")
    assert "akinator check" in before_answer
    assert before_answer.endswith(ERASE_LINE)


def test_a_quick_call_shows_none(shown_by_check, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_SHOWING", 60)
    assert shown_by_check(lambda screen: []).startswith("No findings")
