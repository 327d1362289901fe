"""A sentence that outlives its adopted rule, and the patch that takes it out."""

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


def test_the_manuals_example_runs(repo):
    run_page("docs/rules.md", repo.path)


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
