import pytest

from tests.ledgers import codes, errors, rule, statuses


def test_both_ends_are_written_once_and_a_draft_is_put_in_force(repo):
    old = [rule(repo, "04-a"), rule(repo, "07-b", "superseded_by: null")]
    new = rule(repo, "12-c", "status: draft")
    for _ in range(2):
        repo.ok("supersede", "4,7", "--by", "12", "--why", "Batches")
    assert all("superseded_by: rule/12\n" in file.read_text() for file in old)
    assert "status: active\nsupersedes: [rule/04, rule/07]\n" in new.read_text()
    assert statuses(repo) == {"rule/04": "superseded", "rule/07": "superseded", "rule/12": "active"}
    assert sorted(record["class"] for record in repo.json("log")) == ["status", "supersession"]
    assert errors(repo) == []


def test_the_new_rule_alone_is_enough_and_supersede_adds_the_other_end(repo):
    old = rule(repo, "07-old")
    rule(repo, "12-new", "supersedes: 07")
    assert statuses(repo)["rule/07"] == "superseded"
    repo.ok("supersede", "07", "--by", "12")
    assert "superseded_by: rule/12" in old.read_text()


def test_a_dangling_successor_leaves_the_rule_in_force_and_fails_the_check(repo):
    rule(repo, "07-old", "superseded_by: 99")
    assert statuses(repo) == {"rule/07": "active"}
    assert repo.run("check").code == 1


def test_a_cycle_is_named(repo):
    rule(repo, "01-a", "supersedes: 02")
    rule(repo, "02-b", "supersedes: 01")
    assert any("cycle" in code for code in codes(repo))


def test_retiring_a_successor_does_not_bring_its_predecessor_back(repo):
    rule(repo, "07-old")
    rule(repo, "12-new", "supersedes: 07")
    repo.ok("rule", "retire", "12", "--why", "Gone")
    assert statuses(repo) == {"rule/07": "superseded", "rule/12": "retired"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("02", "02", "itself"),
        ("02", "01", "cycle"),
        ("01", "03", "already superseded by rule/02"),
        ("03", "01", "superseded"),
        ("03", "04", "retired"),
        ("03,99", "02", "no rule"),
        (",", "02", "name"),
        ("05", "02", "rules/05-e.md:2"),
    ],
)
def test_refusals(repo, old, new, cause):
    rule(repo, "01-a")
    rule(repo, "02-b", "supersedes: 01")
    rule(repo, "03-c")
    rule(repo, "04-d", "status: retired")
    rule(repo, "05-e", "superseded_by: [")
    assert cause in repo.refused("supersede", old, "--by", new)


def test_says_when_the_successor_is_still_a_copy(repo):
    repo.ok("rule", "add", "Lock", "--mandate", "Lock each row.")
    repo.ok("failure", "add", "Backfill blocked", "--symptom", "Slow", "--caused-by", "01")
    repo.ok("evolve", "01", "--draft")
    assert "still those of rule/01" in repo.run("supersede", "01", "--by", "02").err
    file = "rules/02-lock-revised.md"
    repo.write(file, repo.read(file).replace("each row", "a range"))
    assert repo.run("supersede", "01", "--by", "02").err.strip() == "rule/02 supersedes rule/01."
