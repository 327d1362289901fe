"""A briefing never passes for complete when a file that might hold a rule was not read."""

import pytest

from tests.trials.histories import lesson

NOT_UTF8 = b"# Lock\n\nNever skip the caf\xe9 lock.\n"


@pytest.mark.parametrize("file", ["rules/01-lock.md", "AGENTS.md", ".cursor/rules/lock.mdc"])
@pytest.mark.parametrize("paths", [(), ("--path", "src/a.py")])
def test_an_unreadable_rule_file_is_named(repo, file, paths):
    repo.write(file, NOT_UTF8)
    briefing = repo.json("start", "work", *paths)
    assert f"Warning: Could not read {file}." in briefing["text"]
    assert "nothing to pass on" not in briefing["text"]
    assert briefing["omitted"] == 1


def test_the_shortest_briefing_still_says_so(repo):
    repo.write("rules/01-lock.md", NOT_UTF8)
    text = repo.ok("start", "a-piece-of-work-with-quite-a-long-name", "--budget", 100)
    assert text.endswith("Left out: 1 (1 unreadable).")
    assert len(text) <= 100


def test_rules_outside_a_sparse_checkout_are_named(repo):
    repo.write("rules/01-lock.md", "# Lock\n")
    repo.write("src/a.py", "")
    repo.commit()
    repo.git("sparse-checkout", "set", "src")
    assert "Could not read rules/01-lock.md" in repo.ok("start", "work")


def test_a_guide_for_other_files_draws_no_warning(repo):
    lesson(repo, "a", "Batch")
    repo.write("web/AGENTS.md", NOT_UTF8)
    briefing = repo.json("start", "work", "--path", "src/a.py")
    assert "Warning" not in briefing["text"]
    assert briefing["omitted"] == 0
