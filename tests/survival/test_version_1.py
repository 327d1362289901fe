"""Version 1's own commands wrote `fixtures/v1`. Never change it: every version must read it."""

import json
import shutil

import pytest

from tests.ledgers import ids, log_files, statuses
from tests.repo import PROJECT
from tests.survival.harness import answers

ADR = "rule/docs/adr/0001-use-one-database.md"


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.setenv("AKINATOR_NOW", "2027-01-03")
    shutil.copytree(PROJECT / "tests/fixtures/v1", repo.path, dirs_exist_ok=True)
    return repo


def lines(repo):
    return [json.loads(line) for file in log_files(repo) for line in file.read_bytes().splitlines()]


def test_every_record_is_read_whole(repo):
    assert repo.json("check") == []
    folded = {record["id"]: record for record in repo.json("log")}
    written = {line["id"]: line for line in lines(repo) if line["op"] == "new"}
    assert folded.keys() == written.keys()
    [problem] = [name for name in folded if not written[name].items() <= folded[name].items()]
    assert (folded[problem]["status"], folded[problem]["seq"]) == ("resolved", 2)
    assert statuses(repo) == {
        **dict.fromkeys(("rule/02", "rule/03", ADR, "rule/misalignment"), "active"),
        **dict.fromkeys(("rule/bearing-wear", "rule/sensor-drift"), "proposed"),
        "rule/01": "superseded",
        "rule/04": "retired",
        "rule/05": "draft",
        "rule/bearing-wear-reduce-load": "rejected",
    }
    assert [
        (row["count"], row["caused_by"], row["introduced"]) for row in repo.json("failure", "list")
    ] == [
        (2, ["rule/01", ADR], ["rule/02"]),
        (1, [], ["rule/01"]),
    ]
    assert sorted(f"{row['status']} {row['kind']}" for row in repo.json("knowledge", "list")) == [
        *(
            "accepted constraint",
            "accepted constraint",
            "accepted fact",
            "accepted lesson",
            "accepted preference",
        ),
        *("candidate lesson", "retired ban", "superseded preference"),
    ]


def test_its_digests_fingerprints_and_rulings_still_hold(repo):
    [old] = [line for line in lines(repo) if "approved_by" in line]
    again = (
        "decide",
        "Again",
        "--class",
        "deploy",
        "--approved-by",
        old["approved_by"],
        "--on",
        *old["knowledge"],
    )
    assert repo.record(repo.ok(*again))["digests"] == old["digests"]
    seen = repo.ok("failure", "add", "Lost quota updates at writer.py:97", "--symptom", "Again")
    assert seen == "failure/lost-quota-updates-at-writer-py-41"
    assert repo.json("conflicts") == []
    assert ids(repo.json("evolve")) == [ADR]
    assert "--batch 500" in repo.ok(
        "start", "backfill-c", "--category", "backfill", "--path", "src/quota/writer.txt"
    )
    [promoted] = [row for row in repo.json("playbook", "status") if row["status"] == "active"]
    assert (promoted["replay"]["agree"], promoted["replay"]["disagree"]) == (10, 0)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip(),
        lambda text: text.replace("\n", " \n") + "\n\n",
    ],
    ids=["by Windows", "with stray spaces and lines"],
)
def test_it_reads_alike_however_its_files_are_saved(repo, saved):
    asked = (
        "rule list --all",
        "failure list",
        "knowledge list",
        "log",
        "graph",
        "check",
        "conflicts",
    )
    clean = answers(repo, asked)
    for path, content in repo.files().items():
        if path.suffix != ".txt":
            path.write_bytes(saved(content.decode()).encode())
    assert answers(repo, asked) == clean
