"""A team's clones upgrade at different times, so 0.1 must read past what later versions write."""

import json
import shutil
from pathlib import Path

import pytest

from tests.repo import PROJECT

RUN_SCRIPT = ["python", Path(__file__).with_name("run_script.py")]

READS = """
rule list --all --json
rule list --for src/wake.txt
failure list --json
knowledge list
problem list
log --json
check --json
check --since HEAD
conflicts --possible
graph
evolve
evolve 03
orient --all
search backfill
effect
plan nightly main
review HEAD
export --check
dashboard-data
playbook status --json
playbook replay iced-coil-defrost
playbook run --dry-run < situation.json
"""

# The first lines edit files that hold fields which 0.1 does not know.
WRITES = """
caused 03 cache-quotas
rule set 02 --scope "src/**" --why "It is about code"
playbook init cold-rooms.situation.yaml --name north
failure seen cache-quotas
failure add "Totals drift after a timeout" --symptom Again
decide "Keep the limit" --on 01 03 raise-the-limit
knowledge add --statement "Release the connection early" --evidence the-pool-ran-dry --accept
start nightly
outcome nightly --result confirmed
playbook run < situation.json
playbook resume iced-coil-defrost-2
playbook export north.playbook.yaml
sync
"""
EDITED = {"03-never-sleep-in-a-request.md", "02-never-cache-a-quota.md", "akinator.toml"}


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.setenv("AKINATOR_NOW", "2027-01-06")
    shutil.copytree(PROJECT / "tests/fixtures/v0.2", repo.path, dirs_exist_ok=True)
    readings = {"air_now": -14, "air_usual": -20, "power_now": 6, "power_usual": 4, "stock": 12}
    situation = {"entity": "room-1", "at": "2027-01-04T00:00:00Z", "features": readings}
    repo.write("situation.json", json.dumps(situation))
    repo.commit()
    return repo


def run_with(release, repo, script):
    """Return what each command printed, by command. None may crash or be refused."""
    done = release.run(RUN_SCRIPT, repo.path, script)
    assert done.code == 0, done.err
    results = json.loads(done.out)
    assert {step: result for step, result in results.items() if result["code"] > 1} == {}
    return {step.partition(": ")[2]: result["out"] for step, result in results.items()}


def test_it_reads_every_record_and_only_warns_of_the_new_settings(old, repo):
    before = repo.files()
    records = [*repo.json("log"), *repo.json("failure", "list"), *repo.json("rule", "list")]
    shows = "".join(f"show {record['id']}\n" for record in records)
    printed = run_with(old, repo, READS + shows)
    assert repo.files() == before

    findings = json.loads(printed["check --json"])
    assert {(row["severity"], row["code"]) for row in findings} == {("warning", "unknown-setting")}
    assert json.loads(printed["log --json"]) == repo.json("log")
    rules = json.loads(printed["rule list --all --json"])
    assert [row["id"] for row in rules] == [row["id"] for row in repo.json("rule", "list", "--all")]
    assert json.loads(printed["playbook run --dry-run < situation.json"])["route"] == "rule"


def test_its_writes_lose_and_rewrite_nothing(old, repo):
    before = repo.files()
    records = repo.json("log")
    run_with(old, repo, WRITES)

    after = repo.files()
    for path, content in before.items():
        if path.name in EDITED:
            assert after[path] != content
            assert set(content.splitlines()) <= set(after[path].splitlines()), path
        elif path.suffix == ".jsonl":
            assert after[path].startswith(content), path
        else:
            assert after[path] == content, path

    # Today's code finds its own records as it left them, and takes in those of 0.1.
    assert repo.json("log")[: len(records)] == records
    assert repo.json("check") == []
    counts = {row["id"]: row["count"] for row in repo.json("failure", "list")}
    assert counts["failure/writes-were-lost-on-a-timeout"] == 3
    assert [row["fires"] for row in repo.json("playbook", "status")] == [9, 3]
