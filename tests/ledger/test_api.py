"""What holds for every operation of `Ledger`."""

from pathlib import Path

import pytest

from akinator import Ledger, Refusal
from akinator.store.context import Context


@pytest.fixture
def ledger(repo):
    with Ledger(repo.path) as ledger:
        yield ledger


def test_one_item_stands_for_a_list_of_one(repo, ledger):
    rule = ledger.add_rule("Lock", scope="src/**", mandates="Always take the lock.").id
    [row] = ledger.rules(paths="src/a.py")
    assert (row.id, row.scope) == (rule, ("src/**",))
    assert "1. Always take the lock." in repo.read(row.file)
    assert ledger.rules(paths=Path("docs/a.md")) == []

    decision = ledger.decide("Go", on="01", refs="").id
    assert repo.record(decision)["knowledge"] == [rule]
    assert repo.record(ledger.outcome(decision, result="confirmed").id)["refs"] == [decision]
    with pytest.raises(Refusal, match="'no such program' cannot be run"):
        ledger.outcome_of_command(decision, "no such program")


def test_each_call_asks_anew_who_is_writing(repo, ledger, monkeypatch):
    first = ledger.observe("One").id
    monkeypatch.setenv("AKINATOR_BY", "night-shift")
    assert [repo.record(record_id)["by"] for record_id in (first, ledger.observe("Two").id)] == [
        "tester",
        "night-shift",
    ]


def test_settings_may_change_in_the_middle_of_a_write(repo):
    ctx = Context(repo.path, patient=False)
    with ctx.write.change():
        ctx.write.append(ctx.entry("observation", detail="Before"))
        repo.write("akinator.toml", '[folders]\nlog = "journal"\n')
        ctx.reload()
        ctx.write.append(ctx.entry("observation", detail="After"))
    ctx.index.close()
    assert {record["detail"] for record in repo.json("log")} == {"Before", "After"}
