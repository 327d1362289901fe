import re

import pytest

from tests.ledgers import failure, lesson, line, rule


@pytest.fixture
def repo(repo):
    rule(repo, "04-old")
    rule(repo, "07-lock", "supersedes: 04")
    rule(repo, "08-idea", "status: draft")
    rule(repo, "09-gone", "status: retired")
    failure(repo, "lost")
    for status in ("accepted", "candidate", "retired"):
        lesson(repo, f"k-{status}", status)
    lesson(repo, "k-replaced", fields="superseded_by: k-accepted\n")
    repo.write("log/a.jsonl", "".join(map(line, ("p-1", "o-1", "d-1", "a-1"))))
    return repo


def test_on_is_stored_in_full_as_knowledge_and_never_as_refs(repo):
    result = repo.run(
        "--now", "2027-03-04", "decide", "Go", "--on", "7", "lost,p-1", "--on", "k-accepted", "07"
    )
    assert re.fullmatch(r"d-[0-9a-z]{12}\n", result.out)
    decision = repo.record(result.out.strip())
    digests = decision.pop("digests")
    assert decision == {
        "v": 1,
        "op": "new",
        "type": "decision",
        "id": result.out.strip(),
        "at": "2027-03-04T00:00:00.000Z",
        "by": "tester",
        "role": "supervisor",
        "class": "general",
        "what": "Go",
        "knowledge": ["rule/07", "failure/lost", "p-1", "k-accepted"],
    }
    assert all(re.fullmatch("[0-9a-f]{8}", digests[cited]) for cited in ("rule/07", "k-accepted"))


def test_refs_take_any_record_and_the_text_may_come_last(repo):
    decision = repo.record(
        repo.ok("decide", "--refs", "o-1", "04", "k-candidate", "--why", "Speed", "--", "--force")
    )
    assert (decision["what"], decision["why"]) == ("--force", "Speed")
    assert decision["refs"] == ["o-1", "rule/04", "k-candidate"]
    assert "knowledge" not in decision


def test_a_digest_follows_the_mandates_alone(repo):
    def digest():
        return repo.record(repo.ok("decide", "Go", "--on", "07"))["digests"]

    first = digest()
    repo.ok("caused", "07", "lost")
    assert digest() == first
    rule(repo, "07-lock", mandate="Never take the row lock.")
    assert digest() != first


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--on", "k-acepted"], "Nearest: k-accepted"),
        (["--on", "o-1"], "is an observation"),
        (["--on", "d-1"], "is a decision"),
        (["--on", "a-1"], "is an act"),
        (["--on", "k-candidate"], "akinator knowledge accept k-candidate"),
        (["--on", "k-retired"], "retired"),
        (["--on", "k-replaced"], "superseded by k-accepted"),
        (["--on", "04"], "superseded by rule/07"),
        (["--on", "08"], "draft"),
        (["--on", "09"], "retired"),
        (
            ["--on", "7", "--refs", "rule/07"],
            "both what the decision rests on and what it is about",
        ),
        (["--on"], "at least one"),
        (["--on", "", "--why", "Empty"], "at least one"),
        (["--refs", "o-2"], "no record"),
        (["--class", "Correction"], "own commands"),
        (["--class", "outcome"], "own commands"),
        (["--on", "\udcff"], "UTF-8"),
    ],
)
def test_refusals(repo, arguments, cause):
    assert cause in repo.refused("decide", "Go", *arguments)


def test_an_empty_decision_is_refused(repo):
    assert "empty" in repo.refused("decide", " ")


def test_duplicates_go_before_the_cap_of_sixty(repo):
    names = [lesson(repo, f"k-{number}") for number in range(60)]
    assert (
        repo.record(repo.ok("decide", "Go", "--on", *names, *map(str.upper, names)))["knowledge"]
        == names
    )
    assert "at most 60" in repo.refused("decide", "Go", "--on", *names, "07")
    assert "at most 60" in repo.refused("decide", "Go", "--refs", *names, "07")
