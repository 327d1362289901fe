"""The names and the prose of the records that are made from titles and commits."""

MESSAGE = """fix: don't drop rows

## Summary

Rows were lost.

```
## not a heading
```

# run it twice to see

## Checklist
"""


def test_an_apostrophe_does_not_split_a_word_of_a_name(repo):
    repo.ok("rule", "add", "Don't skip 'slow' tests")
    assert (repo.path / "rules/01-dont-skip-slow-tests.md").exists()
    assert repo.ok("failure", "add", "Can't log in", "--symptom", "500") == "failure/cant-log-in"


def test_a_rule_from_a_commit_reads_as_prose(repo):
    repo.write("a.py", "x = 1\n")
    repo.git("add", ".")
    repo.git("commit", "--cleanup=verbatim", "-m", MESSAGE)
    commit = repo.git("rev-parse", "HEAD")
    repo.ok("rule", "add", "Keep rows", "--from", commit)
    purpose = f"fixed in commit {commit[:12]} from coming back:\n\n> fix: don't drop rows\n\n## "
    assert purpose in repo.read("rules/01-keep-rows.md")
    failure = repo.read(f"failures/dont-drop-rows-{commit[:8]}.md")
    assert "**Summary**\n\nRows were lost.\n\n```\n## not a heading\n" in failure
    assert "# run it twice to see\n\n## Fix" in failure
