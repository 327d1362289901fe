import re

from tests.review.ledgers import TOKEN, rule

FORBID = "forbid:\n  - text: lock=False\n"
FAILURE = "---\ndate: {}\npaths: [{}]\n---\n# {}\n\n## Symptom\n\nTwo jobs wrote one row.\n"


def test_what_is_at_stake_leads_and_the_rest_folds_away(repo, snapshot):
    repo.write("failures/race.md", FAILURE.format("2026-01-05", "src/quota/a.py", "Lost update"))
    repo.write("failures/wide.md", FAILURE.format("2026-03-01", "src/b.py, x, y", "Slow start"))
    repo.write("failures/docs.md", FAILURE.format("2026-04-01", "docs/a.md", "Broken link"))
    repo.write("rules/01-all.md", rule("", "Write a test.", "Tests"))
    repo.write("rules/02-all.md", rule("scope: '**/*'\n", "Keep it short.", "Brevity"))
    repo.write("rules/03-lock.md", rule("scope: src/quota/**\nintroduced_by: race\n" + FORBID))
    repo.write("rules/04-docs.md", rule("scope: docs/**\n", "Wrap at 80 columns.", "Docs"))
    others = "".join(f"- Never call `helper_{number}`.\n" for number in range(6))
    repo.write("src/AGENTS.md", f"# Source\n\n{others}- Always await `flush_queue()`.\n")
    repo.commit()
    repo.write("src/quota/a.py", "save(lock=False)\n")
    repo.write("src/b.py", "flush_queue()\n")

    assert re.sub(r"\b[0-9a-f]{12}\b", "COMMIT", repo.ok("review")) == snapshot
    screen = repo.screen("review")
    assert "2 rules and lessons apply everywhere" in screen
    assert "Brevity" not in screen and "<details>" not in screen
    governing = repo.json("review")["governing"]
    assert [(each["id"], each["everywhere"]) for each in governing] == [
        ("rule/03", False),
        ("rule/src/AGENTS.md", False),
        ("rule/01", True),
        ("rule/02", True),
    ]


def test_a_successor_shows_the_failure_that_its_predecessor_was_written_for(repo):
    repo.write("failures/race.md", "# Lost update\n")
    repo.write("rules/01-a.md", rule("introduced_by: race\n"))
    repo.write("rules/02-b.md", rule("scope: src/**\nsupersedes: 01\n"))
    repo.commit()
    repo.write("src/a.py", "")
    [successor] = repo.json("review")["governing"]
    assert [failure["id"] for failure in successor["failures"]] == ["failure/race"]


def test_each_of_many_scopes_gets_exactly_its_files(repo):
    for number in range(12):
        scope = f"scope: ['**/*part{number}x*/**', '**/*.e{number}', 'lib/**']\n"
        repo.write(f"rules/{number + 10}-a.md", rule(scope, f"Keep part {number} small."))
    repo.commit()
    repo.write("lib/a.py", "")
    for number in range(96):
        repo.write(f"part{number % 12}x/part{number % 12}x/{number}.e{(number + 1) % 12}", "")

    governing = repo.json("review")["governing"]

    assert [each["count"] for each in governing] == [17] * 12
    assert governing[0]["files"] == ["lib/a.py", "part0x/part0x/0.e1", "part0x/part0x/12.e1"]


def test_a_long_symptom_is_not_cut_inside_a_secret(repo):
    symptom = f"{'It failed. ' * 17}{TOKEN}"
    repo.write("failures/race.md", f"---\npaths: [a.py]\n---\n# Race\n\n## Symptom\n\n{symptom}\n")
    repo.commit()
    repo.write("a.py", "go()\n")
    [failure] = repo.json("review")["failures"]
    assert TOKEN[:8] not in failure["symptom"]
