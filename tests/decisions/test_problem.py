from tests.ledgers import errors, ids, log_files
from tests.repo import steady


def test_a_change_is_a_further_line_that_a_slow_clock_cannot_reorder(repo):
    problem = repo.ok("--now", "2027-01-01T10:00", "problem", "add", "Slow", "--key", "a", "b", "a")
    repo.ok("--now", "2027-01-01T11:00", "problem", "set", problem, "--status", "Resolved")
    repo.ok("--now", "2027-01-01T09:00", "problem", "set", problem, "--status", "open")
    repo.ok("problem", "set", problem, "--status", "open")
    assert (
        repo.record(problem).items()
        >= {"status": "open", "seq": 2, "keys": ["a", "b"], "title": "Slow"}.items()
    )
    assert len(log_files(repo)[0].read_text().splitlines()) == 3


def test_resolve_records_the_decision_the_outcome_the_status_and_the_lesson(repo):
    problem = repo.ok("problem", "add", "Slow")
    decision = repo.ok(
        "problem",
        "resolve",
        problem,
        "--fix",
        "Batch it",
        "--confirmed",
        "--lesson",
        "Batch writes",
    )
    [outcome] = repo.json("log", "--type", "observation")
    assert repo.record(decision).items() >= {"what": "Batch it", "refs": [problem]}.items()
    assert (outcome["result"], outcome["refs"]) == ("confirmed", [problem, decision])
    assert repo.record(problem)["status"] == "resolved"
    [file] = (repo.path / "knowledge").iterdir()
    assert all(
        part in file.read_text() for part in ("status: candidate", problem, decision, outcome["id"])
    )
    assert errors(repo) == []


def test_resolve_confirms_nothing_unless_told_to(repo):
    problem = repo.ok("problem", "add", "Slow")
    assert "not yet confirmed" in repo.run("problem", "resolve", problem, "--fix", "Batch it").err
    assert repo.json("log", "--type", "observation") == []
    assert f"outcome {problem} --result confirmed" in repo.refused(
        "problem", "resolve", problem, "--fix", "Again"
    )


def test_the_owner_is_told_that_no_lesson_will_be_asked_for(repo):
    first, second = repo.ok("problem", "add", "Slow"), repo.ok("problem", "add", "Slower")
    assert (
        "not ask for a lesson"
        in repo.run("--as", "owner", "problem", "set", first, "--status", "resolved").err
    )
    assert "lesson" not in repo.run("problem", "set", second, "--status", "resolved").err


def test_refusals(repo):
    problem = repo.ok("problem", "add", "Slow")
    assert "open, mitigating, verifying, resolved" in repo.refused(
        "problem", "set", problem, "--status", "done"
    )
    assert "empty" in repo.refused("problem", "resolve", problem, "--fix", "")
    assert "empty" in repo.refused(
        "problem", "resolve", problem, "--fix", "Batch it", "--lesson", " "
    )
    assert "is a decision" in repo.refused(
        "problem", "set", repo.ok("decide", "Go"), "--status", "open"
    )


def test_list(repo, snapshot):
    first, second = (
        repo.ok("--now", f"2027-01-0{day}", "problem", "add", f"Slow {day}") for day in (1, 2)
    )
    repo.ok("problem", "set", first, "--status", "verifying")
    assert steady(repo.ok("problem", "list")) == snapshot
    assert ids(repo.json("problem", "list", "--status", "open")) == [second]


def test_a_corrected_problem_is_not_listed(repo):
    mistaken, real = repo.ok("problem", "add", "Mistaken"), repo.ok("problem", "add", "Real")
    repo.ok("correct", mistaken, "--why", "Filed in the wrong repository")
    assert [record["id"] for record in repo.json("problem", "list", "--status", "open")] == [real]
