"""observe, act, outcome and correct."""

import pytest

from tests.ledgers import line, log_files, rule, statuses


def test_observe(repo):
    first = repo.ok("observe", " Slow\nagain ", "--key", "slow")
    assert (
        repo.record(first).items()
        >= {"detail": "Slow\nagain", "key": "slow", "type": "observation"}.items()
    )
    assert repo.record(repo.ok("observe", "More", "--refs", first))["refs"] == [first]
    assert "empty" in repo.refused("observe", "")


def test_an_act_stays_within_its_decisions_refs(repo):
    rule(repo, "07-lock")
    inside, outside = repo.ok("observe", "One"), repo.ok("observe", "Two")
    decision = repo.ok("decide", "Go", "--class", "fix", "--refs", inside, "--on", "07")
    act = repo.record(repo.ok("act", "Did it", "--decision", decision, "--refs", inside))
    assert (act["decision"], act["refs"], act["class"]) == (decision, [inside], "fix")
    for beyond in (outside, "07"):
        assert "outside the refs" in repo.refused(
            "act", "Did more", "--decision", decision, "--refs", beyond
        )
    assert "is an observation" in repo.refused("act", "Did it", "--decision", inside)
    repo.ok("act", "On my own", "--refs", outside)


def test_a_corrected_decision_stays_in_the_log_and_cannot_be_acted_on(repo):
    decision = repo.ok("decide", "Go")
    correction = repo.ok("correct", decision, "--why", "Wrong")
    assert repo.ok("correct", decision, "--why", "Again") == correction
    assert (
        repo.record(correction).items()
        >= {"class": "correction", "refs": [decision], "why": "Wrong"}.items()
    )
    assert repo.record(decision)["what"] == "Go"
    assert "was corrected" in repo.refused("act", "Did it", "--decision", decision)
    repo.ok("correct", correction, "--why", "It was right")
    repo.ok("act", "Did it", "--decision", decision)


def test_correct_leaves_frontmatter_to_its_own_command(repo):
    rule(repo, "07-lock")
    repo.ok("rule", "retire", "07", "--why", "Gone")
    assert (
        "file is unchanged" in repo.run("correct", repo.json("log")[0]["id"], "--why", "Wrong").err
    )
    assert statuses(repo) == {"rule/07": "retired"}
    assert "is a rule" in repo.refused("correct", "07", "--why", "Wrong")


def test_correct_may_name_a_record_that_was_scrubbed_from_the_log(repo):
    scrubbed = repo.ok("observe", "Private")
    repo.commit()
    log_files(repo)[0].unlink()
    assert repo.record(repo.ok("correct", scrubbed, "--why", "Scrubbed"))["refs"] == [scrubbed]
    assert "is called" in repo.refused("correct", "o-never", "--why", "Scrubbed")


def test_an_outcome_judges_several_records_and_all_stay_visible(repo):
    judged = [repo.ok("decide", "Go"), repo.ok("act", "Did it")]
    first = repo.ok(
        "outcome", *judged, "--result", "Failed", "--note", "No", "--cost", "tokens=900", "usd=0.5"
    )
    expected = {
        "kind": "outcome",
        "result": "failed",
        "refs": judged,
        "cost": {"tokens": 900, "usd": 0.5},
    }
    assert repo.record(first).items() >= expected.items()
    repo.ok("outcome", judged[0], "--result", "acknowledged")
    assert len(repo.json("log", "--type", "observation")) == 2


def test_a_works_name_means_its_latest_start(repo):
    starts = [repo.json("--now", f"2027-01-0{day}", "start", "job")["id"] for day in (1, 2)]
    assert repo.record(repo.ok("outcome", "job", "--result", "confirmed"))["refs"] == starts[1:]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["d-1"], "--result"),
        (["d-1", "--result", "fixed"], "confirmed, failed, acknowledged, unknown"),
        (["d-2", "--result", "failed"], "Nearest: d-1"),
        (["o-1", "--result", "failed"], "is an observation"),
        (["d-1", "--result", "failed", "--cost", "tokens"], "KEY=VALUE"),
        (["d-1", "--result", "failed", "--cost", "tokens=nan"], "number"),
        (["d-1", "--result", "failed", "--cost", "tokens=-1"], "number"),
    ],
)
def test_outcome_refusals(repo, arguments, cause):
    repo.write("log/a.jsonl", line("d-1") + line("o-1"))
    assert cause in repo.refused("outcome", *arguments)
