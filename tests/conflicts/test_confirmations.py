"""`conflicts confirm` makes a weaker match a conflict."""

import pytest

from tests.conflicts.rule_files import ALWAYS, NEVER, dismiss, pairs, rule

DEMAND = "Document globals."
BAN = "Avoid globals."
CONFIRM = ("conflicts", "confirm", "1", "2", "--why", "Both mean the same ones")


@pytest.fixture
def weak(repo):
    rule(repo, 1, DEMAND)
    rule(repo, 2, BAN)
    return repo


def test_a_confirmed_match_is_a_conflict_until_it_is_withdrawn(weak):
    assert pairs(weak) == []
    decision = weak.ok(*CONFIRM).split()[0]
    (conflict,) = weak.json("conflicts", "--possible")
    assert conflict["tier"] == "conflict"
    assert f"confirmed in {decision}" in conflict["reason"]
    assert weak.run("conflicts").code == 1
    assert weak.ok(*CONFIRM).split()[0] == decision
    weak.ok("correct", decision, "--why", "They differ after all")
    assert pairs(weak) == []


def test_it_lapses_with_its_wording_and_outlasts_other_edits(weak):
    weak.ok(*CONFIRM)
    rule(weak, 1, "Sign commits.", DEMAND)
    assert pairs(weak) == [("01", "02")]
    rule(weak, 1, "Document the globals.")
    assert pairs(weak) == []


def test_it_is_new_since_a_commit_that_lacks_the_confirmation(weak):
    weak.commit()
    weak.ok(*CONFIRM)
    assert pairs(weak, "--since", "HEAD") == [("01", "02")]
    weak.commit()
    assert pairs(weak, "--since", "HEAD") == []


def test_one_of_several_matches_must_be_named(weak):
    rule(weak, 1, DEMAND, "Document macros.")
    rule(weak, 2, BAN, "Avoid macros.")
    assert "2 weaker matches" in weak.run(*CONFIRM).err
    key = weak.json("conflicts", "--possible")[0]["match"]
    assert f"conflicts confirm 01 02 --match {key}" in weak.ok("conflicts", "--possible")
    weak.ok(*CONFIRM, "--match", key)
    assert [conflict["match"] for conflict in weak.json("conflicts")] == [key]


def test_a_dismissal_prevails(weak):
    weak.ok(*CONFIRM)
    dismiss(weak)
    assert pairs(weak) == []
    assert "was dismissed in" in weak.run(*CONFIRM).err


@pytest.mark.parametrize(
    ("mandate", "cause"), [(NEVER, "a conflict already"), ("Sign commits.", "there is no conflict")]
)
def test_only_a_weaker_match_can_be_confirmed(repo, mandate, cause):
    rule(repo, 1, ALWAYS)
    rule(repo, 2, mandate)
    refused = repo.run(*CONFIRM)
    assert refused.code == 2
    assert cause in refused.err


def test_a_worker_cannot_confirm(weak):
    assert "a worker may not" in weak.run(*CONFIRM, "--as", "worker").err
    assert pairs(weak) == []
