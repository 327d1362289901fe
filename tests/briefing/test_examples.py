"""A lead-in reaches agents with its code block, or with the place of it."""

GUIDE = """# Guide

Always format docstrings as follows:

```python
def f():
    '''Do it.'''
```

- Always release with these steps:
  ~~~
{}  ~~~

Never commit any of these files:

Build output.

```
dist
```
""".format("  step\n" * 7)
SHORT = "as follows:\n{0}```\n{0}def f():\n{0}    '''Do it.'''\n{0}```\n"


def test_a_briefing_gives_a_short_block_and_points_to_a_long_one(repo):
    repo.write("CLAUDE.md", GUIDE)
    text = repo.ok("start", "work") + "\n"
    assert SHORT.format("    ") in text
    assert "steps:\n    (See the code block in `CLAUDE.md:11`.)" in text
    assert "these files:" in text
    assert "dist" not in text
    repo.ok("rule", "adopt", "CLAUDE.md:3")
    assert "(See what follows it in `CLAUDE.md`.)" in repo.ok("start", "more")


def test_an_export_does_so_too_and_stays_current(repo):
    repo.write(".cursor/rules/guide.mdc", f"---\nalwaysApply: true\n---\n{GUIDE}")
    repo.ok("export")
    assert SHORT.format("  ") in repo.read("AGENTS.md")
    assert "(See the code block in `.cursor/rules/guide.mdc`.)" in repo.read("AGENTS.md")
    repo.ok("export", "--check")


def test_a_block_is_not_copied_from_a_file_with_a_secret(repo):
    repo.write("CLAUDE.md", "Always log in as follows:\n```\nmysql -u me -pZq8vLm2xRt5k\n```\n")
    assert "mysql" not in repo.ok("start", "work")
