import pytest

from akinator.trials.paired import mcnemar
from tests.trials.histories import History


@pytest.mark.parametrize(
    ("wins", "regressions", "p"),
    [(59, 1, 122 / 2**60), (14, 10, 0.5412562), (0, 0, 1), (0, 5, 1 / 16), (50_000, 49_999, 1)],
)
def test_mcnemar_is_exact(wins, regressions, p):
    assert mcnemar(wins, regressions) == pytest.approx(p, rel=1e-6, abs=0)


def test_compare_pairs_work_and_counts_a_retry_once(repo, snapshot):
    history = History(repo)
    for work, result in (
        ("won", "failed"),
        ("lost", "confirmed"),
        ("same", "confirmed"),
        ("open", "failed"),
    ):
        history.start(work, result, run="one", category="ssh", cost={"tokens": 100})
    history.start("won", "failed", run="two", category="ssh", cost={"tokens": 30})
    history.start("won", "confirmed", run="two", category="ssh", cost={"tokens": 20})
    history.start("lost", "failed", run="two", category="ssh", knowledge=["k-a"])
    history.start("same", "confirmed", run="two", category="audit")
    history.start("open", run="two")
    now = ("--now", history.save().at())
    found = repo.json("compare", "one", "two", *now)
    assert [change["work"] for change in found["wins"]] == ["won"]
    assert [(change["work"], change["knowledge"]) for change in found["regressions"]] == [
        ("lost", ["k-a"])
    ]
    assert found["runs"][1]["categories"]["ssh"]["results"]["confirmed"]["cost"] == {
        "attempts": 2,
        "tokens": 50,
    }
    assert repo.ok("compare", "one", "two", *now) == snapshot
    assert "Nearest: two" in repo.refused("compare", "one", "twoo")
    assert "The runs include one, two." in repo.refused("compare", "one", "last")
