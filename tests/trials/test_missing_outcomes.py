"""Trials whose tasks do not all report, and outcomes that come after a resumption."""

import random

import pytest

from tests.trials.histories import History, lesson


def trial(repo, succeeds, reports, count=1200, days_later=8):
    """One lesson's row. `succeeds` and `reports` are the shares without it and with it."""
    rng = random.Random(1)
    history = History(repo)
    tried = lesson(repo, "a", "Report back")
    for number in range(count):
        is_given = rng.random() < 0.5
        result = "confirmed" if rng.random() < succeeds[is_given] else "failed"
        if rng.random() >= reports[is_given]:
            result = ""
        history.start(f"work-{number}", result, knowledge=[tried] * is_given, trial={tried: 0.5})
    [row] = repo.json("effect", "--now", history.save().at(days=days_later))
    return row


@pytest.mark.parametrize("days_later", [0, 8])
@pytest.mark.parametrize("reports", [(0.3, 0.6), (0.6, 0.3)])
def test_a_lesson_that_only_changes_reporting_is_undecided_and_says_so(repo, reports, days_later):
    row = trial(repo, (0.7, 0.7), reports, days_later=days_later)
    assert row["verdict"] == "undecided"
    assert "the arms report outcomes at different rates" in row["reason"]
    assert "sizes differ" not in row["reason"]
    assert (row["reported_withheld"], row["reported_given"]) == pytest.approx(reports, abs=0.05)


def test_the_reason_is_printed_and_orient_lists_no_harm(repo, debts):
    trial(repo, (0.7, 0.7), (0.6, 0.3))
    assert "at different rates" in repo.ok("effect")
    assert "at different rates" in repo.ok("effect", "k-a")
    assert debts("harmful") == []


def test_a_lead_that_only_silence_makes_is_undecided_before_the_gap_is_plain(repo):
    history = History(repo)
    tried = lesson(repo, "a", "Report back")
    # The lesson adds 9 points of confirmations, but takes away only 3 points of failures.
    with_lesson = ["confirmed"] * 19 + ["failed"] * 60 + [""] * 21
    without = ["confirmed"] * 10 + ["failed"] * 63 + [""] * 27
    tasks = [([tried], result) for result in with_lesson] + [([], result) for result in without]
    tasks *= 7
    random.Random(1).shuffle(tasks)
    for number, (knowledge, result) in enumerate(tasks):
        history.start(f"work-{number}", result, knowledge=knowledge, trial={tried: 0.5})
    [row] = repo.json("effect", "--now", history.save().at(days=8))
    assert row["e_value"] > 10
    assert (row["verdict"], row["reason"]) == (
        "undecided",
        "it turns on 336 starts that reported no outcome",
    )


@pytest.mark.parametrize(
    ("succeeds", "reports", "verdict"),
    [
        ((0.4, 0.7), (0.6, 0.6), "helps"),
        ((0.7, 0.4), (0.6, 0.6), "harms"),
        ((0.3, 0.8), (0.9, 1.0), "helps"),
    ],
)
def test_a_true_effect_is_found_though_some_tasks_are_silent(repo, succeeds, reports, verdict):
    row = trial(repo, succeeds, reports)
    assert (row["verdict"], row["reason"]) == (verdict, "")


def outcome_counts(repo):
    [row] = repo.json("effect")
    return row["association"]["outcomes"]


@pytest.mark.parametrize("run", [(), ("--run", "monday")])
def test_an_outcome_after_a_resumption_counts_for_the_first_start(repo, run):
    lesson(repo, "a", "Batch")
    repo.ok("start", "work", *run)
    repo.ok("start", "work", "--resume")
    assert outcome_counts(repo) == {"none": 1}
    repo.ok("outcome", "work", "--result", "failed")
    assert outcome_counts(repo) == {"failed": 1}
    repo.ok("start", "work", "--resume")
    repo.ok("outcome", "work", "--result", "confirmed")
    assert outcome_counts(repo) == {"confirmed": 1}


def test_the_outcome_of_a_retry_does_not_count_for_the_first_start(repo):
    lesson(repo, "a", "Batch")
    repo.ok("start", "work", "--run", "monday")
    repo.ok("start", "work", "--run", "monday")
    repo.ok("start", "work", "--resume")
    repo.ok("outcome", "work", "--result", "confirmed")
    assert outcome_counts(repo) == {"confirmed": 1, "none": 1}
