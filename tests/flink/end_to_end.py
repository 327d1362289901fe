"""The manual's job on a real Flink, at parallelism 2. `make test-flink` runs this file.

Starting Flink is slow, so one story runs the job twice, with a kill between, and the tests read
what it left behind.
"""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import psutil
import pytest
import yaml

from tests.playbook.rooms import DIGEST, RULE, SPEC, Rooms, lines, playbook, runtime_rule, situation
from tests.repo import PROJECT

JOB = PROJECT / "docs/examples/fleet/job.py"
PATIENCE_SECONDS = 300
CAP = 100
FLOOD = 6000


def power_rule(name, low, **changes):
    """Return a rule for one band of the power reading, which no other rule matches."""
    when = f"features.power_now >= {low}.0 && features.power_now < {low + 10}.0"
    return runtime_rule(id=name, when=when, envelope={}, cap={}, auditEvery=10, **changes)


RULES = [
    runtime_rule(auditEvery=3),
    power_rule("capped", 10, rateCapPerHour=CAP),
    power_rule("busy", 20, rateCapPerHour=100_000),
    power_rule("paused", 30, rateCapPerHour=100),
]
NEW_RULE = power_rule("new", 40, rateCapPerHour=100)


def in_band(low, name, numbers):
    """Return situations within one hour, each of an entity of its own."""
    return [
        situation(number / 100_000, f"{name}-{number}", air_now=-20.0, power_now=low + 1.0)
        for number in numbers
    ]


def mixed_situations():
    """Return situations of every sort. None stops a rule, so their order does not matter."""
    sorts = [{}, {}, {}, {"air_now": -20.0}, {"air_now": None}, {"power_now": 11.0}]
    found = [
        situation(number, f"mixed-{number}", **sorts[number % len(sorts)]) for number in range(120)
    ]
    return [*found, situation(500, "mixed-stray", air_now=-5.0), found[0]]


class Site:
    """The job's folder."""

    def __init__(self, path):
        self.path = path
        self.process = None
        self._files_sent = 0
        for name in ("situations", "changes"):
            (path / name).mkdir(parents=True)

    def send(self, items, to="situations"):
        self._files_sent += 1
        draft = self.path / "draft"
        draft.write_text(lines(*items))
        draft.rename(self.path / to / f"{self._files_sent}.jsonl")

    def change(self, *messages):
        """Broadcast changes, and wait until a checkpoint has to hold them."""
        self.send(messages, to="changes")
        enough = self.checkpoint_number() + 4
        self.wait_for(lambda: self.checkpoint_number() >= enough)

    def committed(self, name):
        files = (self.path / name).glob("*/part-*")
        return [json.loads(line) for file in files for line in file.read_text().splitlines()]

    def answers(self, name):
        answers = self.committed("answers")
        return [answer for answer in answers if answer.get("entity", "").startswith(f"{name}-")]

    def ask(self, name, situations):
        self.send(situations)
        self.wait_for(lambda: len(self.answers(name)) >= len(situations))

    def checkpoint(self):
        complete = [file.parent for file in self.path.glob("checkpoints/*/chk-*/_metadata")]
        return max(complete, key=number_of, default=Path("chk-0"))

    def checkpoint_number(self):
        return number_of(self.checkpoint())

    def wait_for(self, is_done):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_done():
            is_running = self.process.poll() is None and time.monotonic() < deadline
            assert is_running, (self.path / "job.log").read_text()[-6000:]
            time.sleep(0.2)

    @contextmanager
    def job(self, *arguments):
        """Run the job, and at the end kill all its processes without warning."""
        with (self.path / "job.log").open("ab") as log:
            command = [sys.executable, JOB, self.path, *arguments]
            self.process = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT)
        try:
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*self.process.children(recursive=True), self.process]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            self.process.wait()


def number_of(checkpoint):
    return int(checkpoint.name.removeprefix("chk-"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))
    shutil.copy(SPEC, site.path / "spec.yaml")
    (site.path / "playbook.yaml").write_text(playbook(*RULES))

    with site.job():
        site.send(["{broken", ""])
        site.ask("mixed", mixed_situations())
        site.ask("early", in_band(10, "early", range(60)))
        new_playbook = yaml.safe_load(playbook(*RULES, NEW_RULE))
        suspension = {"event": "suspension", "rule": "paused", "cause": "new probes"}
        site.change(new_playbook, suspension, "not: [a playbook")
        site.ask("flood", in_band(20, "flood", range(FLOOD // 2)))
        unsent = iter(in_band(20, "flood", range(FLOOD // 2, FLOOD)))

        def has_uncommitted_fires():
            site.send(islice(unsent, 10))
            return any(site.path.glob("fires/*/.part-*"))

        # The kill comes while situations flow, and a restart has fires to take back.
        site.wait_for(has_uncommitted_fires)
    site.send(unsent)

    with site.job(site.checkpoint()):
        site.wait_for(lambda: len(site.answers("flood")) >= FLOOD)
        site.ask("again", [*in_band(20, "again", [1]), *in_band(20, "again", [1])])
        site.ask("late", in_band(10, "late", range(340)))
        site.ask("held", in_band(30, "held", range(4)))
        site.ask("added", in_band(40, "added", range(4)))
        site.change({"event": "resume", "rule": "paused"})
        site.ask("resumed", in_band(30, "resumed", range(4)))
        site.wait_for(lambda: counted_fires(site) == len(site.committed("fires")))
    return site


def counted_fires(site):
    highest = Counter()
    for report in site.committed("reports"):
        if report["event"] == "count":
            highest[report["rule"]] = max(highest[report["rule"]], report["fires"])
    return highest.total()


@pytest.fixture
def rooms(repo):
    repo.ok("playbook", "init", SPEC, "--kind-digest", DIGEST)
    rooms = Rooms(repo.path)
    rooms.serve(*RULES, NEW_RULE)
    return rooms


def test_the_answers_are_those_of_playbook_run(site, rooms):
    situations = mixed_situations()
    expected = dict(zip((s["entity"] for s in situations), rooms.route(*situations), strict=True))
    answers = site.answers("mixed")
    assert len(answers) == len(situations)
    for answer in answers:
        route = {key: answer[key] for key in answer.keys() - {"entity", "at", "features"}}
        assert route == expected[answer["entity"]]
    assert {answer.get("audit") for answer in answers} == {None, False, True}
    [error] = [answer for answer in site.committed("answers") if answer["route"] == "error"]
    assert error["error"] == rooms.route("{broken")[0]["error"]


def test_the_cap_holds_across_workers_and_a_restart(site):
    routes = Counter(answer["route"] for answer in site.answers("early") + site.answers("late"))
    assert routes == {"rule": CAP, "model": 400 - CAP}
    [suspension] = [event for event in site.committed("reports") if event["event"] == "suspension"]
    assert (suspension["rule"], suspension["cause"]) == ("rule/capped", "breached rate cap")


def test_no_fire_is_lost_or_doubled(site):
    fires = [fire for fire in site.committed("fires") if fire["rule"] == "rule/busy"]
    entities = [f"flood-{number}" for number in range(FLOOD)]
    assert sorted(answer["entity"] for answer in site.answers("flood")) == sorted(entities)
    assert sorted(fire["entity"] for fire in fires) == sorted([*entities, "again-1"])
    assert sorted(fire["fires"] for fire in fires) == list(range(1, FLOOD + 2))


def test_changes_reach_every_worker_and_outlive_a_restart(site):
    reasons = [answer["reason"] for answer in site.answers("held")]
    assert reasons == ["rule/paused is suspended: new probes"] * 4
    assert [answer["rule"] for answer in site.answers("added")] == ["rule/new"] * 4
    assert [answer["rule"] for answer in site.answers("resumed")] == ["rule/paused"] * 4


def test_the_reports_give_the_ledger_every_count_and_only_the_audits(site, rooms):
    fires = site.committed("fires")
    audits = [fire for fire in fires if fire["event"] == "audit"]
    collected = rooms.json("playbook", "collect", site.path / "reports")
    assert (collected["fires"], collected["audits"]) == (len(fires), len(audits))
    assert collected["suspended"] == ["rule/capped"]
    assert rooms.rule("rule/busy")["fires"] == FLOOD + 1
    assert rooms.rule(RULE)["fires"] == 60
    assert len(rooms.json("playbook", "audits")) == len(audits) < len(fires) / 5
