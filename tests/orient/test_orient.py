import shlex
import shutil

import pytest

from tests.ledgers import ids
from tests.repo import PROJECT, steady


def observe(repo, days, key="slow"):
    return [
        repo.ok("observe", "It is slow", "--key", key, "--now", f"2027-01-{day:02}") for day in days
    ]


def signals(repo):
    return {signal["key"]: signal["count"] for signal in repo.json("orient")}


def fixed_incident(repo, *options):
    problem = repo.ok("problem", "add", "The disk filled up", *options)
    return problem, repo.ok(
        "problem", "resolve", problem, "--fix", "Rotate the logs", "--confirmed", *options
    )


def incidents(repo, *options):
    return repo.json("dashboard-data", *options)["ooda"]["debt"]["incidents"]


def paste(repo, command):
    return repo.ok(*shlex.split(command)[1:])


def test_output(repo, snapshot):
    assert repo.ok("orient") == "Nothing needs attention."
    shutil.copytree(PROJECT / "docs/examples/quota", repo.path, dirs_exist_ok=True)
    assert steady(repo.ok("orient", "--now", "2027-01-02")) == snapshot


@pytest.mark.parametrize(
    ("days", "expected"), [((1, 2), {}), ((1, 1, 1), {}), ((1, 1, 2), {"slow": 3})]
)
def test_a_signal_takes_three_observations_on_two_days(repo, days, expected):
    observe(repo, days)
    assert signals(repo) == expected


def test_or_from_two_writers(repo, monkeypatch):
    seen = observe(repo, (1, 1))
    monkeypatch.setenv("AKINATOR_BY", "another")
    seen += observe(repo, (1,))
    assert set(repo.json("orient")[0]["ids"]) == set(seen)


@pytest.mark.parametrize("choice", range(3))
@pytest.mark.parametrize("key", ["slow", "-x $(touch pwned) 'q'"])
def test_each_suggested_command_settles_a_key(repo, key, choice):
    observe(repo, (1, 1, 2), key)
    paste(repo, repo.json("orient")[0]["commands"][choice] + " --now 2027-01-03")
    assert signals(repo) == {}


@pytest.mark.parametrize("choice", range(3))
def test_each_suggested_command_settles_a_failure_seen_twice(repo, choice):
    failure = repo.ok("failure", "add", "It hung", "--symptom", "No output")
    assert signals(repo) == {}
    repo.ok("failure", "seen", failure)
    assert signals(repo) == {failure: 2}
    paste(repo, repo.json("orient")[0]["commands"][choice])
    assert signals(repo) == {}


def test_occurrences_in_a_file_count_and_noise_covers_only_those_seen(repo):
    repo.write(
        "failures/hung.md", "---\noccurrences:\n  - 2026-01-01\n  - 2026-01-02\n---\n# It hung\n"
    )
    assert signals(repo) == {"failure/hung": 2}
    repo.ok("orient-noise", "hung", "--why", "Old")
    repo.ok("failure", "seen", "hung")
    assert signals(repo) == {}
    repo.ok("failure", "seen", "hung")
    assert signals(repo) == {"failure/hung": 2}


def test_noise_covers_nothing_later_even_from_a_slow_clock(repo):
    ruling = repo.ok(
        "orient-noise", observe(repo, (1, 2, 3))[0], "--why", "Flaky", "--now", "2027-01-20"
    )
    assert signals(repo) == {}
    observe(repo, (4, 5, 6))
    assert signals(repo) == {"slow": 3}
    repo.ok("correct", ruling, "--why", "It was real")
    assert signals(repo) == {"slow": 6}


def test_retiring_the_lesson_or_correcting_an_observation_changes_the_debt(repo):
    seen = observe(repo, (1, 2, 3))
    known = repo.ok(
        "knowledge", "add", "--statement", "It is slow at night.", "--evidence", seen[0]
    )
    assert signals(repo) == {}
    repo.ok("knowledge", "retire", known)
    assert signals(repo) == {"slow": 3}
    repo.ok("correct", seen[1], "--why", "Misread")
    assert signals(repo) == {}


def test_a_key_that_recurs_after_its_problem_was_resolved_is_a_signal_again(repo):
    observe(repo, (1, 2, 3))
    problem = repo.ok("problem", "add", "Slow", "--key", "slow")
    repo.ok("problem", "resolve", problem, "--fix", "Add an index", "--now", "2027-01-04")
    assert signals(repo) == {}
    observe(repo, (5, 6, 7))
    assert signals(repo) == {"slow": 3}


@pytest.mark.parametrize("choice", range(2))
def test_a_fixed_incident_owes_a_lesson_until_it_is_settled(repo, choice):
    problem, decision = fixed_incident(repo)
    [incident] = incidents(repo)
    assert f"--evidence {problem} {decision} {incident['outcome']}" in incident["commands"][0]
    settled = paste(repo, incident["commands"][choice])
    assert incidents(repo) == []
    repo.ok(*(("correct", settled, "--why", "No") if choice else ("knowledge", "retire", settled)))
    assert ids(incidents(repo)) == [problem]


def test_an_incident_is_owed_for_thirty_days(repo):
    fixed_incident(repo, "--now", "2027-01-01")
    assert len(incidents(repo, "--now", "2027-01-31")) == 1
    assert incidents(repo, "--now", "2027-02-01") == []


def test_no_lesson_is_owed_without_confirmation_or_after_the_owners_call(repo):
    problem = repo.ok("problem", "add", "Slow")
    repo.ok("problem", "resolve", problem, "--fix", "Restart")
    repo.ok("outcome", problem, "--result", "acknowledged")
    fixed_incident(repo, "--as", "owner")
    assert incidents(repo) == []


def test_an_incident_fixed_again_after_a_noise_ruling_owes_anew(repo):
    problem, _ = fixed_incident(repo)
    repo.ok("orient-noise", problem, "--why", "A one-off")
    repo.ok("problem", "set", problem, "--status", "open")
    assert "Resolve it first" in repo.refused("orient-noise", problem, "--why", "Still")
    repo.ok("problem", "set", problem, "--status", "resolved")
    assert len(incidents(repo)) == 1


def test_noise_names_only_observations_failures_and_problems(repo):
    assert "is a decision" in repo.refused("orient-noise", repo.ok("decide", "Ship"), "--why", "No")
    assert "worker" in repo.refused(
        "--as", "worker", "orient-noise", repo.ok("observe", "Slow"), "--why", "No"
    )


def test_candidates_and_unsaved_records_are_listed_until_dealt_with(repo):
    known = repo.ok("--as", "worker", "knowledge", "add", "--statement", "Retry once.")
    repo.ok("--as", "worker", "rule", "add", "Never retry twice")
    repo.ok("--as", "worker", "observe", "It passed")
    repo.ok("observe", "So it did")
    listed = repo.ok("orient")
    for command in (f"knowledge accept {known}", "rule set rule/01 --accept", "sync"):
        assert f"akinator {command}" in listed
        repo.ok(*command.split())
    assert "1 log file not yet committed" in repo.ok("orient")
    repo.commit()
    assert repo.ok("orient") == "Nothing needs attention."


def test_long_lists_are_cut_and_say_so(repo):
    for number in range(12):
        repo.write(f"knowledge/k-{number}.md", f"Lesson {number}.\n")
    assert "and 2 more" in repo.ok("orient")
    assert repo.ok("orient", "--all").count("knowledge accept") == 12
