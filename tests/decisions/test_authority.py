import pytest

from tests.ledgers import failure, ids, lesson, line, rule, statuses

DEPLOY = ("decide", "Ship", "--class", "Deploy")


@pytest.fixture
def guarded(repo):
    repo.write("akinator.toml", 'guarded = ["deploy", "delete"]\n')
    return repo


def grant(repo, *more):
    return repo.ok(
        "--as",
        "owner",
        "knowledge",
        "add",
        "--statement",
        "Ship when green",
        "--grants",
        "deploy",
        *more,
    )


def test_a_guarded_class_needs_the_owner_or_a_standing_rule(guarded):
    assert "must be approved by a standing rule" in guarded.refused(*DEPLOY)
    guarded.ok("decide", "Think", "--class", "design")
    guarded.ok("--as", "owner", *DEPLOY)
    standing = grant(guarded, "--accept")
    assert guarded.record(guarded.ok(*DEPLOY, "--approved-by", standing))["approved_by"] == standing
    assert "no such grant" in guarded.refused(
        "decide", "Drop", "--class", "delete", "--approved-by", standing
    )
    assert "worker" in guarded.refused("--as", "worker", *DEPLOY, "--approved-by", standing)


def test_citing_is_not_authority(guarded):
    assert "guarded" in guarded.refused(*DEPLOY, "--on", grant(guarded, "--accept"))


def test_only_the_owners_line_in_the_log_grants(guarded):
    typed = lesson(guarded, "k-typed", fields="grants: deploy\n")
    assert "no such grant" in guarded.refused(*DEPLOY, "--approved-by", typed)
    guarded.write(
        "log/a.jsonl",
        line("d-1", role="supervisor", refs=[typed], grants="deploy", **{"class": "grant"}),
    )
    assert "no such grant" in guarded.refused(*DEPLOY, "--approved-by", typed)
    assert "only the owner" in guarded.refused(
        "knowledge", "add", "--statement", "Ship", "--grants", "deploy"
    )


def test_a_standing_rule_approves_only_while_it_is_accepted(guarded):
    standing = grant(guarded)
    assert "candidate" in guarded.refused(*DEPLOY, "--approved-by", standing)
    guarded.ok("--as", "owner", "knowledge", "accept", standing)
    guarded.ok(*DEPLOY, "--approved-by", standing)
    guarded.ok("--as", "owner", "knowledge", "retire", standing)
    assert "retired" in guarded.refused(*DEPLOY, "--approved-by", standing)


def test_a_grant_lapses_when_it_expires_is_reworded_or_is_corrected(guarded):
    standing = grant(guarded, "--accept", "--expires", "2999-01-01")
    assert "expired" in guarded.refused("--now", "2999-01-02", *DEPLOY, "--approved-by", standing)
    [file] = (guarded.path / "knowledge").iterdir()
    file.write_text(file.read_text().replace("when green", "at will"))
    assert "reworded" in guarded.refused(*DEPLOY, "--approved-by", standing)
    [ruling] = [record["id"] for record in guarded.json("log") if record.get("grants")]
    withdrawal = guarded.ok("--as", "owner", "correct", ruling, "--why", "Too loose")
    assert "no such grant" in guarded.refused(*DEPLOY, "--approved-by", standing)
    assert "owner" in guarded.refused("correct", withdrawal, "--why", "I want it back")


@pytest.mark.parametrize(
    "command",
    [
        "init",
        "scrub hunter2zq9",
        "decide Go",
        "act Did",
        "correct d-1 --why No",
        "caused 01 lost",
        "supersede 01 --by 02",
        "evolve 02 --keep --why Fine",
        "rule set 01 --scope src",
        "rule retire 01 --why Gone",
        "failure add Broke --symptom Smoke --caused-by 01",
        "problem set p-1 --status resolved",
        "problem resolve p-1 --fix Done",
        "orient-noise lost --why Flaky",
        "knowledge add --statement Known --accept",
    ],
)
def test_what_a_worker_may_not_do(repo, command):
    rule(repo, "01-a")
    rule(repo, "02-b", f"caused: {failure(repo, 'lost')}")
    repo.write("log/a.jsonl", line("d-1") + line("p-1"))
    assert "a worker may not" in repo.refused("--as", "worker", *command.split())


def test_a_worker_reports_and_proposes(repo, monkeypatch):
    monkeypatch.setenv("AKINATOR_ROLE", "Worker")
    repo.ok("observe", "Slow")
    repo.ok("outcome", repo.ok("problem", "add", "Slow"), "--result", "failed")
    repo.ok("failure", "seen", repo.ok("failure", "add", "It broke", "--symptom", "Smoke"))
    proposed = repo.ok("rule", "add", "Batch")
    assert statuses(repo) == {proposed: "draft"}
    assert {record["role"] for record in repo.json("log")} == {"worker"}
    repo.ok("--as", "supervisor", "rule", "set", proposed, "--accept")
    assert ids(repo.json("rule", "list")) == [proposed]


def test_an_unknown_role_or_time_is_refused(repo):
    assert "owner, supervisor or worker" in repo.refused("--as", "boss", "observe", "Seen")
    assert "either way round" in repo.refused("--now", "01/02/2027", "observe", "Seen")
