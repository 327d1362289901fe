"""A sentence that outlives its adopted rule, and the patch that takes it out."""

import pytest

from akinator.ledger import Ledger
from tests.pages import run_page

OLD = "Never use tabs."
NEW = "Use tabs only in `Makefile`."


def end_line(repo, text, line, mandates=(), scope=()):
    """Write a guide, and retire one of its lines, or supersede it if there are mandates."""
    repo.write("CLAUDE.md", text.encode())
    with Ledger(repo.path) as ledger:
        if mandates:
            successor = ledger.add_rule("Indentation", mandates=mandates, scope=scope)
            ledger.supersede(f"CLAUDE.md:{line}", by=successor.id)
        else:
            ledger.retire_rule(f"CLAUDE.md:{line}", why="Make needs them")


def reported(repo):
    findings = [each for each in repo.json("check") if each["code"] == "retired-mandate"]
    return [(finding["file"], finding["line"]) for finding in findings]


def apply_patch(repo):
    patch = repo.path / ".git" / "patch"
    patch.write_bytes(repo.run("check", "--diff").out.encode())
    repo.git("apply", patch)


@pytest.mark.manual
def test_the_manuals_example_runs(repo):
    run_page("docs/sources.md", repo.path)


@pytest.mark.parametrize(
    ("before", "line", "mandates", "after"),
    [
        (f"- Use uv.\r\n- {OLD}\r\n", 2, [NEW], f"- Use uv.\r\n- {NEW}\r\n"),
        ("- **Never** use\n  [tabs](t.md).\n- Use uv.\n", 2, [], "- Use uv.\n"),
        (f"- {OLD}\n", 1, [NEW, "Use uv."], f"- {NEW}\n- Use uv.\n"),
        ("It is old. Never use\ntabs. Use uv.\n", 1, [NEW], f"It is old. {NEW} Use uv.\n"),
        (f"# A\n\n{OLD}\n\nUse uv.\n", 3, [], "# A\n\nUse uv.\n"),
        (f"| A | B |\n|-|-|\n| C | {OLD} |\n", 3, [], "| A | B |\n|-|-|\n"),
        (f"- Use uv.\n- {OLD}", 2, [NEW], f"- Use uv.\n- {NEW}"),
    ],
    ids=["crlf", "wrapped", "two-for-one", "prose", "paragraph", "row", "no-line-end"],
)
def test_the_patch_changes_only_the_sentence(repo, before, line, mandates, after):
    end_line(repo, before, line, mandates)
    assert len(reported(repo)) == 1
    apply_patch(repo)
    assert repo.read("CLAUDE.md") == after
    assert reported(repo) == []


@pytest.mark.parametrize(
    ("text", "line", "mandates"),
    [
        ("## Things to avoid\n\n- Use tabs\n", 3, [NEW]),
        (f"- {OLD}\n  - Except in Go.\n", 1, []),
        (f"| A | B |\n|-|-|\n| C | {OLD} |\n", 3, [NEW]),
        (f"**Indent well. It matters.\n{OLD}**\n", 2, []),
        (f"- {OLD} Exception: the Makefile.\n", 1, []),
    ],
    ids=["under-a-ban", "with-subitems", "row", "shared-emphasis", "exception"],
)
def test_no_patch_is_offered_that_would_change_other_words_meaning(repo, text, line, mandates):
    end_line(repo, text, line, mandates)
    assert reported(repo) == [("CLAUDE.md", line)]
    assert repo.run("check", "--diff").out == ""


def test_two_lines_of_one_bullet_give_way_to_their_one_successor(repo):
    end_line(repo, f"- {OLD}\n  Use four spaces.\n  Use uv.\n", 1, [NEW])
    repo.ok("supersede", "CLAUDE.md:2", "--by", "01")
    apply_patch(repo)
    assert repo.read("CLAUDE.md") == f"- {NEW}\n  Use uv.\n"


def test_a_narrower_successor_keeps_its_scope_counts_once_and_can_end_in_turn(repo):
    end_line(repo, f"- {OLD}\n", 1, [OLD], scope="src/**")
    apply_patch(repo)
    assert repo.read("CLAUDE.md") == "- Never use tabs (only in `src/**`).\n"
    assert [row["mandates"] for row in repo.json("rule", "list")] == [[OLD], []]
    repo.ok("rule", "retire", "CLAUDE.md:1", "--why", "A formatter does it")
    assert reported(repo) == [("CLAUDE.md", 1)]


def test_a_copy_in_the_guide_beside_it_is_reported_too(repo):
    repo.write("AGENTS.md", f"# Agents\n\n- {OLD}\n")
    repo.write("web/AGENTS.md", f"- {OLD}\n")
    end_line(repo, f"- {OLD}\n", 1)
    assert reported(repo) == [("AGENTS.md", 3), ("CLAUDE.md", 1)]


def test_it_is_silent_while_a_rule_in_force_says_the_sentence(repo):
    repo.write("CLAUDE.md", f"- {OLD}\n")
    repo.ok("evolve", "CLAUDE.md:1", "--draft")
    assert reported(repo) == []
    repo.ok("supersede", "01", "--by", "02")
    assert reported(repo) == []
