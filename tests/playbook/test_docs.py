import re
import shlex
import shutil

import yaml

from benchmarks.campaign import example, report
from benchmarks.campaign.trial import trial
from tests.repo import PROJECT

PUMPS = PROJECT / "docs" / "examples" / "pumps"


def test_the_walk_through_prints_what_it_shows(repo):
    shutil.copytree(PUMPS, repo.path, dirs_exist_ok=True)
    page = (PROJECT / "docs" / "playbooks.md").read_text(encoding="utf-8")
    for step in re.search(r"```console\n(.*?)```", page, re.DOTALL)[1].split("$ akinator ")[1:]:
        command, *shown = step.splitlines()
        words, _, source = command.partition(" < ")
        done = repo.run(*shlex.split(words), stdin=repo.read(source) if source else "")
        assert done.code == 0, done
        assert set(shown) <= set((done.out + done.err).splitlines()), done
    [rule] = yaml.safe_load(repo.read("site-a.playbook.yaml"))["rules"]
    assert (rule["id"], rule["mode"]) == ("misalignment", "active")


def test_the_example_is_what_the_simulator_gives():
    assert example.files() == {
        path.name: path.read_text(encoding="utf-8") for path in PUMPS.glob("*.jsonl")
    }


def test_one_seed_of_the_campaign(snapshot):
    """The snapshot holds that a seed always gives the same counts."""
    counts, seconds = trial(1, slope=True)
    assert {arm: dict(sorted(tally.items())) for arm, tally in counts.items()} == snapshot

    def failed(arm):
        rows = report.conditions(counts[arm], counts["model alone"], [0.0] * len(seconds[arm]))
        return [name.split()[0] for name, verdict, _ in rows if verdict != "passed"]

    assert failed("careful approver") == []
    assert failed("static rules") == ["P3", "P4", "P6", "P7", "S2"]
