"""Version 0.2's own commands wrote `fixtures/v0.2`. Never change it: every version must read it."""

import json
import shutil

import pytest

from tests.ledgers import ids, log_files
from tests.repo import PROJECT

NOTE = "docs/solutions/backfill-storage.md"
SURVIVOR = "failure/writes-were-lost-on-a-timeout"


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.setenv("AKINATOR_NOW", "2027-01-03")
    shutil.copytree(PROJECT / "tests/fixtures/v0.2", repo.path, dirs_exist_ok=True)
    repo.commit()
    return repo


def test_every_record_is_read_whole(repo):
    # The three violations are waived, and so is the path that CLAUDE.md names.
    assert repo.json("check") == []
    lines = [
        json.loads(line) for file in log_files(repo) for line in file.read_bytes().splitlines()
    ]
    folded = {record["id"]: record for record in repo.json("log")}
    assert folded.keys() == set(ids(lines))
    changed = {line["id"] for line in lines if line["op"] == "set"}
    for line in lines:
        assert line["id"] in changed or line.items() <= folded[line["id"]].items()

    first, second, _ = [record for record in folded.values() if record.get("class") == "start"]
    assert first["knowledge"] == second["knowledge"] == [NOTE, "failure/the-pool-ran-dry"]
    outcomes = [record for record in folded.values() if record.get("kind") == "outcome"]
    assert {row["result"] for row in outcomes if row["refs"] == [second["id"]]} == {"unknown"}
    assert NOTE in ids(repo.json("knowledge", "list"))

    failures = {row["id"]: row for row in repo.json("failure", "list")}
    assert len(failures) == 6
    assert failures[SURVIVOR]["merged"] == ["failure/totals-drift-after-a-timeout"]
    reverted = failures["failure/cache-quotas-7f764a30"]
    assert (reverted["came_back"], reverted["paths"]) == (True, ["src/quota.txt"])
    assert reverted["commits"]["fix"].startswith("7f764a30")
    assert [signal["key"] for signal in repo.json("orient")] == ["error/e54c8c28a4a8", SURVIVOR]


def test_its_rulings_patterns_and_playbook_still_hold(repo):
    [confirmed] = repo.json("conflicts")
    assert confirmed["rules"] == ["rule/04", "rule/05"]
    assert ids(repo.json("evolve")) == ["rule/iced-coil-defrost-2"]
    assert repo.ok("rule", "adopt", "CLAUDE.md:6") == "rule/01"

    repo.write("src/retry.txt", "sleep(9)\n")
    repo.write("src/new.py", "time . sleep (9)\n# usleep 9\n")
    assert [row["code"] for row in repo.json("check", "--since", "HEAD")] == ["violation"] * 2

    bounded, stopped = repo.json("playbook", "status")
    assert (bounded["status"], bounded["fires"]) == ("active", 8)
    assert (bounded["error_bound"]["wrong"], bounded["error_bound"]["situations"]) == (2, 28)
    assert stopped["suspended"]
    assert len(repo.json("playbook", "audits")) == 3
