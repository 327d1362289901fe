import json

import pytest

from akinator import Ledger, Refusal
from akinator.store.listing import Lister
from tests.ledgers import errors, ids, logged, rule, statuses
from tests.survival.harness import answers, fresh_index, index_of


@pytest.fixture
def ledger(repo):
    rule(repo, "01-lock")
    with Ledger(repo.path) as ledger:
        yield ledger


def test_later_calls_cite_list_and_search_what_earlier_ones_made(repo, ledger):
    with ledger.batch():
        failure = ledger.add_failure("The walrus broke", symptom="Smoke").id
        added = ledger.add_rule("Feed the walrus", from_failure=failure).id
        problem = ledger.add_problem("A hungry walrus").id
        ledger.set_problem(problem, status="verifying")
        decision = ledger.decide("Go", on=[added], refs=[problem]).id
        ledger.retire_rule("01", why="Gone")
        assert [row.id for row in ledger.rules()] == [added]
        assert [row.status for row in ledger.problems()] == ["verifying"]
        assert {failure, added, problem} <= {hit.id for hit in ledger.search("walrus").hits}
        assert decision in ids(ledger.log())
    assert statuses(repo) == {"rule/01": "retired", added: "active"}
    assert errors(repo) == []
    warm = answers(repo)
    with fresh_index(repo):
        assert answers(repo) == warm


def test_an_exception_lands_nothing(repo, ledger):
    before = repo.files()
    with pytest.raises(KeyError), ledger.batch():
        ledger.show(ledger.add_rule("Two").id)
        ledger.show(ledger.start("job").id)
        raise KeyError
    assert repo.files() == before
    assert [row.id for row in ledger.rules()] == ["rule/01"]
    assert list(ledger.log()) == []


def test_a_caught_refusal_drops_only_its_own_call(repo, ledger):
    with ledger.batch():
        kept = ledger.observe("Kept").id
        with pytest.raises(Refusal):
            # The rule is looked up only after the failure's file and line are staged.
            ledger.add_failure("It broke", symptom="Smoke", caused_by="99")
        with pytest.raises(KeyError), ledger.batch():
            ledger.retire_rule("01", why="Gone")
            assert ledger.rules() == []
            ledger.show(ledger.observe("Dropped").id)
            raise KeyError
        assert ledger.failures() == []
        assert len(ledger.rules()) == 1
        assert ids(ledger.log()) == [kept]
    assert logged(repo) == [kept]
    assert not (repo.path / "failures").exists()


def test_another_process_neither_sees_staged_records_nor_waits_for_them(repo, ledger):
    with ledger.batch():
        ledger.show(ledger.add_rule("Two").id)
        # This one makes the other process write to the index.
        rule(repo, "07-by-hand")
        listed = repo.spawn("rule", "list", "--json", timeout=60).out
        assert ids(json.loads(listed)) == ["rule/01", "rule/07"]
    assert [row.id for row in ledger.rules()] == ["rule/01", "rule/02", "rule/07"]


def test_a_decision_brings_along_a_start_of_the_same_batch(repo, ledger):
    with ledger.batch():
        start = ledger.start("job").id
        decision = ledger.decide("Go", refs=[start]).id
    assert logged(repo) == [start, decision]


def test_sync_in_a_batch_copies_each_line_once(repo, ledger):
    with ledger.batch():
        start = ledger.start("job").id
        assert [ledger.sync().copied for _ in range(2)] == [1, 0]
        assert logged(repo) == []
    assert logged(repo) == [start]


def test_a_batch_outlives_a_damaged_index(repo, ledger):
    repo.ok("log")
    index_of(repo).write_bytes(b"junk" * 5000)
    with ledger.batch():
        seen = ledger.observe("Seen").id
        decision = ledger.decide("Go", refs=[seen]).id
    assert logged(repo) == [seen, decision]


def test_the_files_are_listed_once_however_many_calls_there_are(ledger, monkeypatch):
    listed = []
    list_area = Lister.area
    monkeypatch.setattr(
        Lister, "area", lambda lister, area: listed.append(area) or list_area(lister, area)
    )
    with ledger.batch():
        for _ in range(20):
            ledger.decide("Go", on="01", refs=ledger.observe("Seen").id)
    assert len(listed) == len(set(listed))


@pytest.mark.parametrize("edited", ["rules/01-lock.md", "rules/02-two.md"])
def test_a_batch_does_not_overwrite_what_was_written_by_hand_meanwhile(repo, ledger, edited):
    with pytest.raises(Refusal, match=edited), ledger.batch():
        ledger.set_rule("01", scope="src/**")
        ledger.add_rule("Two")
        repo.write(edited, "# Mine\n")
        by_hand = repo.files()
    assert repo.files() == by_hand


def test_an_edit_by_hand_before_the_batch_reads_the_file_is_kept(repo, ledger):
    with ledger.batch():
        with pytest.raises(KeyError), ledger.batch():
            ledger.set_rule("01", scope="lib/**")
            raise KeyError
        repo.write("rules/01-lock.md", repo.read("rules/01-lock.md") + "\nA note.\n")
        ledger.set_rule("01", scope="src/**")
    assert "src/**" in repo.read("rules/01-lock.md")
    assert "A note." in repo.read("rules/01-lock.md")


def test_batches_can_be_opened_while_the_log_is_iterated(ledger):
    with ledger.batch():
        seen = [ledger.observe(f"Seen {number}").id for number in range(1100)]
    iterated = []
    for record in ledger.log():
        if len(iterated) % 400 == 0:
            with ledger.batch():
                ledger.act("Went", decision=ledger.decide("Go", refs=record["id"]).id)
        iterated.append(record["id"])
    assert sorted(iterated) == sorted(seen)


def test_an_aborted_init_leaves_no_folder(repo):
    with Ledger(repo.path) as ledger, pytest.raises(KeyError), ledger.batch():
        ledger.init()
        raise KeyError
    assert [path.name for path in repo.path.iterdir()] == [".git"]
