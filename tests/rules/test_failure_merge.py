import pytest

from tests.ledgers import errors, rule


@pytest.fixture
def merged(repo):
    """Two failures, of which the second was cited and blamed on a rule before it was merged."""
    repo.ok("failure", "add", "Backfill blocked", "--symptom", "It waited")
    rule(repo, "01")
    repo.ok("failure", "add", "Job hung", "--symptom", "No progress", "--caused-by", "01")
    decision = repo.ok("decide", "Batch it", "--on", "job-hung")
    repo.ok("evolve", "01", "--keep", "--why", "It is rare")
    assert repo.ok("failure", "merge", "backfill", "job-hung") == "failure/backfill-blocked"
    return decision


def test_both_ids_lead_to_one_failure(repo, merged):
    shown = repo.json("show", "job-hung")
    assert shown["id"] == "failure/backfill-blocked"
    assert "It waited" in shown["text"]
    assert "No progress" in shown["text"]
    assert "No progress" in repo.ok("evolve", "01")
    assert "job-hung`, merged into" in repo.ok("evolve", "01")
    assert merged in repo.ok("graph", "job-hung")
    assert repo.json("graph")["edges"] == [{"from": "rule/01", "to": shown["id"], "why": "caused"}]
    assert "caused failure" not in repo.ok("orient")
    assert errors(repo) == []

    repo.ok("failure", "seen", "job-hung")
    assert repo.ok("failure", "add", "Job hung", "--symptom", "Again") == shown["id"]
    [row] = repo.json("failure", "list")
    assert (row["count"], row["caused_by"], row["merged"]) == (4, ["rule/01"], ["failure/job-hung"])
    assert "already" in repo.refused("failure", "merge", "job-hung", "backfill")
    repo.ok("caused", "01", "job-hung", "--undo")
    assert repo.json("failure", "list")[0]["caused_by"] == []


def test_search_gives_the_survivor_once_and_quotes_only_its_own_file(repo, merged):
    def failures_with(text):
        hits = repo.json("search", text)
        return [(hit["id"], hit["passage"]) for hit in hits if hit["type"] == "failure"]

    assert failures_with("progress") == [("failure/backfill-blocked", "")]
    assert failures_with("waited progress") == [("failure/backfill-blocked", "Symptom: It waited")]


def test_a_ring_of_merges_keeps_one_and_a_dangling_one_is_reported(repo):
    for name, into in (("a", "b"), ("b", "a"), ("c", "b"), ("d", "gone")):
        repo.write(f"failures/{name}.md", f"---\nmerged_into: {into}\n---\n# Failure {name}\n")
    counts = {row["id"]: row["count"] for row in repo.json("failure", "list")}
    assert counts == {"failure/a": 3, "failure/d": 1}
    assert "`merged_into` names failure/gone" in repo.run("check").out


def test_add_names_alike_failures_and_no_others(repo):
    def notes(title):
        return repo.run("failure", "add", title, "--symptom", "Seen").err

    notes("Nightly backfill blocked by the lock")
    assert "alike" not in notes("Nightly report is empty")
    assert "failure merge nightly-backfill" in notes("The lock blocks the nightly backfill job")


def test_commits_that_are_no_ids_are_an_error(repo):
    repo.write("failures/a.md", "---\ncommits: {fix: --output=x}\n---\n# A\n")
    assert "failures/a.md:2: error: `commits` has the wrong form" in repo.run("check").out
