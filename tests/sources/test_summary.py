"""What the summary says of files that hold no rule."""

import pytest


@pytest.mark.parametrize(
    ("file", "usual"), [("Claude.md", "CLAUDE.md"), ("web/AGENTS.MD", "AGENTS.md")]
)
def test_a_guide_in_another_letter_case_is_named_with_the_reason(repo, file, usual):
    repo.write(file, "- Never use tabs.\n")
    repo.write("docs/gemini.md", "# How to call Gemini\n")
    told = repo.run("check").err
    assert f"Skipped {file}: on Linux, agents find it only if it is named {usual}." in told


def test_skills_count_as_read_by_check_and_not_by_conflicts(repo):
    repo.write(".claude/skills/release/SKILL.md", "# Release\n")
    assert "Read 1 skill." in repo.run("check").err
    assert repo.ok().startswith("Read 1 skill.")
    assert "skill" not in repo.run("conflicts").err
