import shlex
import shutil
import time

import pytest
import yaml

from benchmarks.campaign import example, report
from benchmarks.campaign.trial import run_trial
from tests.pages import blocks
from tests.repo import PROJECT

PUMPS = PROJECT / "docs" / "examples" / "pumps"


def test_the_operators_guide_prints_what_it_shows(repo):
    shutil.copytree(PUMPS, repo.path, dirs_exist_ok=True)
    session = "".join(blocks("docs/operator.md", "console"))
    for step in session.split("$ akinator ")[1:]:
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
    # The router's own processor time is what a busy machine does not stretch.
    counts, seconds = run_trial(1, slope=True, stopwatch=time.process_time)
    assert {arm: dict(sorted(of_arm.items())) for arm, of_arm in counts.items()} == snapshot

    def not_passed(arm):
        assert len(seconds[arm]) == counts[arm]["rule_cases"]
        conditions = report.conditions(counts[arm], counts["model alone"], seconds[arm])
        return [judged.condition for judged in conditions if judged.verdict != "passed"]

    assert sum(seconds["careful approver"]) > 0
    assert not_passed("careful approver") == []
    assert not_passed("static rules") == [
        "false actions on healthy pumps",
        "rule-handled cases right",
        "earned keys with a proposal",
        "masking never passes silently",
        "maintenance on a look-alike",
    ]


@pytest.mark.parametrize(
    ("seconds", "cell"),
    [
        ([0.002] * 99 + [5.0], "passed: 2.0 ms"),
        ([0.002] * 90 + [1.5] * 10, "failed: 1500.0 ms"),
        ([], "not covered"),
    ],
)
def test_the_campaign_fails_a_router_that_is_often_slow(seconds, cell):
    assert report.answer_time(seconds).cell == cell


def test_the_spec_in_the_reference_is_whole(repo):
    [spec] = blocks("docs/playbook-fields.md", "yaml")
    repo.write("spec.yaml", spec)
    done = repo.run("playbook", "init", "spec.yaml")
    assert done.code == 0 and "rules can be learned for misalignment" in done.err
