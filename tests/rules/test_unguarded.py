"""`supersede` and `review` tell of a failure that only the old rule stopped."""

import shlex

import pytest

from akinator.rules import proving
from tests.ledgers import rule, statuses
from tests.repo import Repo, git_that_fails_for

SLEEP = "forbid: [{text: time.sleep}]"
NARROWED = f"scope: [src/jobs/**]\n{SLEEP}"
LOST = "rule/01 stopped failure/slow, and rule/02 does not."
ONLY_THE_FACT = ["rule/02 supersedes rule/01."]


@pytest.fixture
def repo(repo):
    """A sleep that was taken out of `src/api/`, and the rule that was written after it."""
    repo.write("src/api/pay.py", "pay()\ntime.sleep(5)\n")
    repo.commit("Start")
    repo.write("src/api/pay.py", "pay()\n")
    repo.commit("Stop sleeping")
    fix = repo.git("rev-parse", "HEAD")
    repo.write("failures/slow.md", f"---\ncommits: {{fix: '{fix}'}}\n---\n# A sleep timed out\n")
    old_rule(repo, SLEEP)
    return repo


def old_rule(repo, patterns):
    rule(repo, "01-old", f"scope: [src/**]\nintroduced_by: failure/slow\n{patterns}")
    repo.commit("Write the rule")


def supersede(repo, fields):
    rule(repo, "02-new", f"status: draft\n{fields}")
    result = repo.run("supersede", "01", "--by", "02")
    assert (result.code, statuses(repo)["rule/01"]) == (0, "superseded")
    return result.err.splitlines()


def unguarded(repo, base="HEAD"):
    trust = repo.json("review", base)["trust"]
    return [each["why"] for each in trust if each["kind"] == "Failure unguarded"]


@pytest.mark.parametrize(
    "fields", [NARROWED, "forbid: [{text: nap}]", f"{SLEEP}\nexcept: [src/api/pay.py]"]
)
def test_both_say_what_rule_test_says(repo, fields):
    assert supersede(repo, fields) == [*ONLY_THE_FACT, f"{LOST} Next: akinator rule test 02"]
    assert unguarded(repo) == [f"{LOST} Next: `akinator rule test 02`"]
    assert "**Failure unguarded** `failure/slow`: A sleep timed out" in repo.ok("review", "HEAD")
    assert "It does not stop failure/slow" in repo.ok("rule", "test", "02")


def test_a_successor_without_a_pattern_is_offered_one(repo):
    cause, _, offered = supersede(repo, "")[-1].partition(" Next: ")
    assert cause == LOST
    repo.ok(*shlex.split(offered.replace("<text>", "time.sleep"))[1:])
    assert unguarded(repo) == []


@pytest.mark.parametrize("fields", [f"scope: [src/api/**]\n{SLEEP}", "forbid: [{text: sleep}]"])
def test_a_successor_that_still_stops_the_failure_gets_no_note(repo, fields):
    assert supersede(repo, fields) == ONLY_THE_FACT
    assert unguarded(repo) == []


def test_a_failure_that_the_old_rule_did_not_stop_is_not_lost(repo):
    old_rule(repo, "forbid: [{text: nap}]")
    assert supersede(repo, "") == ONLY_THE_FACT
    assert unguarded(repo) == []


@pytest.mark.parametrize("reason", ["no pattern", "no commit", "nothing loosened"])
def test_history_is_not_read_where_it_has_nothing_to_say(repo, monkeypatch, reason):
    monkeypatch.delattr(proving, "fix_of")
    if reason == "no pattern":
        old_rule(repo, "")
    if reason == "no commit":
        repo.write("failures/slow.md", "# A sleep timed out\n")
    fields = SLEEP if reason == "nothing loosened" else NARROWED
    assert supersede(repo, fields) == ONLY_THE_FACT
    assert unguarded(repo) == []


def test_one_part_of_a_split_rule_is_enough(repo):
    rule(repo, "02-jobs", f"supersedes: 01\n{NARROWED}")
    rule(repo, "03-api", f"supersedes: 01\nscope: [src/api/**]\n{SLEEP}")
    assert repo.run("supersede", "01", "--by", "02").err.splitlines() == ONLY_THE_FACT
    assert unguarded(repo) == []


def test_a_review_judges_the_end_of_a_chain(repo):
    supersede(repo, NARROWED)
    rule(repo, "03-newer", f"supersedes: 02\n{SLEEP}")
    assert unguarded(repo) == []
    rule(repo, "03-newer", f"supersedes: 02\n{NARROWED}")
    [why] = unguarded(repo)
    assert why.startswith("rule/01 stopped failure/slow, and rule/03 does not.")


def test_a_review_tells_only_of_its_own_supersessions(repo):
    supersede(repo, NARROWED)
    repo.commit()
    assert unguarded(repo) == []
    # Since then the old rule was written too.
    assert len(unguarded(repo, "HEAD~2")) == 1


def test_a_clone_that_lacks_the_fix_says_so(repo, tmp_path_factory):
    clone = Repo(tmp_path_factory.mktemp("shallow"))
    repo.git("clone", "--depth=1", repo.path.as_uri(), clone.path)
    note = supersede(clone, NARROWED)[-1]
    assert note.startswith("rule/02 could not be tried on failure/slow: this clone does not hold")
    assert unguarded(clone) == []


def test_a_failure_of_git_does_not_stop_the_supersession(repo, tmp_path_factory):
    with git_that_fails_for("log", tmp_path_factory.mktemp("bin")):
        note = supersede(repo, NARROWED)[-1]
    assert note.startswith("rule/02 could not be tried on failure/slow: git failed")


def test_a_successor_whose_pattern_cannot_be_read_stops_nothing(repo):
    assert supersede(repo, "forbid: [{regex: '('}]")[-1].startswith(LOST)


def test_a_rule_that_had_already_ended_leaves_nothing_unguarded(repo):
    repo.ok("rule", "retire", "01", "--why", "Gone")
    repo.commit()
    repo.write("rules/02-b.md", "---\nsupersedes: [01]\n---\n# Be quick\n\nNever wait.\n")
    assert unguarded(repo) == []
