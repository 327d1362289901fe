"""`orient` says when starts lack outcomes."""

from tests.ledgers import lesson


def test_most_starts_must_lack_an_outcome(repo):
    for work in ("a", "b"):
        repo.ok("start", work)
    assert "outcome" not in repo.ok("orient")
    repo.ok("start", "c")
    assert "3 of the last 3 starts have no outcome" in repo.ok("orient")
    repo.ok("outcome", "a", "--result", "unknown")
    assert "3 of the last 3" in repo.ok("orient")
    repo.ok("outcome", "a", "--result", "failed")
    assert "no outcome" not in repo.ok("orient")


def test_in_a_trial_one_finished_start_is_enough(repo):
    lesson(repo, "k-a")
    repo.ok("trial", "k-a")
    repo.ok("start", "a")
    assert "A trial is running" not in repo.ok("orient")
    repo.ok("start", "b")
    repo.ok("outcome", "b", "--result", "failed")
    repo.ok("outcome", "a", "--result", "unknown")
    assert "A trial is running, and 1 start that it drew for" in repo.ok("orient")
    repo.ok("outcome", "a", "--result", "confirmed")
    assert "A trial is running" not in repo.ok("orient")
