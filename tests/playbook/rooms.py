"""Cases and situations of the cold rooms, and a ledger to put them in."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

from akinator.playbook.spec_file import read_spec
from tests.repo import Repo

SPEC = Path(__file__).with_name("cold-rooms.situation.yaml")
ROOMS = read_spec(SPEC.read_text(), SPEC.name)
DIGEST = "sha256:" + "a" * 64
OTHER_DIGEST = "sha256:" + "b" * 64
RULE = "rule/iced-coil-defrost"
FILE = "rules/iced-coil-defrost.md"
ICED = {
    "air_now": -14.0,
    "air_usual": -20.0,
    "power_now": 6.0,
    "power_usual": 4.0,
    "stock": 50.0,
    "silent": False,
}
WARM = "features.air_usual < 0.0 && features.air_now / features.air_usual < 0.8"


def at(hours):
    return (datetime(2025, 3, 1, tzinfo=UTC) + timedelta(hours=hours)).isoformat()


def situation(hours, entity="room-1", **features):
    return {"entity": entity, "at": at(hours), "features": ICED | features}


def iced(day, features=(), **more):
    """Return a verified case, on a day and in a room of its own."""
    case = situation(24 * day, f"room-{day}", **dict(features))
    case |= {"diagnosis": "iced_coil", "intent": "defrost", "preset": "short", "acknowledged": True}
    return case | {"closed_at": at(24 * day + 1), "closing": {"air_now": -19.5}} | more


def leak(day, features=(), **more):
    """Return a verified case of another answer, which only its power tells from ice."""
    answer = {"diagnosis": "gas_leak", "intent": "call_engineer", "preset": "gas_leak"}
    return iced(day, {"power_now": 2.0} | dict(features), **answer | more)


def door(day, features=()):
    """Return a look-alike: the readings of ice, answered with no action."""
    return situation(24 * day, f"room-{day}", **dict(features)) | {"diagnosis": "door_open"}


def runtime_rule(**changes):
    return {
        "id": "iced-coil-defrost",
        "version": 1,
        "diagnosisCode": "iced_coil",
        "when": WARM,
        "recommend": {"intent": "defrost", "preset": "short"},
        "envelope": {"air_now": {"min": -14, "max": -13}},
        "cap": {"air_now": {"min": -15, "max": -12}},
        "pinnedKind": {"name": "room", "digest": DIGEST},
        "mode": "active",
        "rateCapPerHour": 3,
        "provenance": {"sourceEpisodes": ["e-1"]},
    } | changes


def snapshot_of(hours, **features):
    """Return a situation as the runtime sends it. It cannot carry the heartbeat flag."""
    readings = ICED | features
    del readings["silent"]
    return {
        "entity": {"id": "room-1", "type": "room"},
        "event_horizon": at(hours),
        "facts": {f"facts.{name}": value for name, value in readings.items()},
    }


def playbook(*rules, spec="cold_rooms"):
    head = {
        "apiVersion": "agentic-stream/v1",
        "kind": "Playbook",
        "metadata": {"name": "north", "spec": spec},
    }
    return yaml.safe_dump(head | {"rules": list(rules)}, sort_keys=False)


def lines(*items):
    return "".join((item if isinstance(item, str) else json.dumps(item)) + "\n" for item in items)


class Rooms(Repo):
    """A ledger with the playbook commands at hand."""

    def send(self, *cases, options=()):
        done = self.run(*options, "playbook", "record", "-", stdin=lines(*cases))
        assert done.code == 0, done
        return done

    def route(self, *situations, options=()):
        answers = self.ok("playbook", "run", *options, stdin=lines(*situations))
        return [json.loads(answer) for answer in answers.splitlines()]

    def routes(self, *situations, options=()):
        return [answer["route"] for answer in self.route(*situations, options=options)]

    def rule(self, rule=RULE):
        return next(row for row in self.json("playbook", "status") if row["id"] == rule)

    def serve(self, *rules):
        """Import these rules, or else the usual one, so that they are active at once."""
        self.write("in.yaml", playbook(*rules or [runtime_rule()]))
        return self.ok("playbook", "import", "in.yaml")

    def exported(self):
        self.ok("playbook", "export", "out.yaml")
        return yaml.safe_load(self.read("out.yaml"))["rules"]

    def edit(self, file, old, new):
        assert old in self.read(file)
        self.write(file, self.read(file).replace(old, new).encode())

    def propose(self):
        self.send(iced(1), iced(2, {"air_now": -13.0}), iced(3))
        assert self.ok("playbook", "propose") == RULE

    def activate(self):
        """Learn the usual rule from cases, and take it through its shadow."""
        self.propose()
        self.ok("playbook", "approve", RULE)
        self.send(iced(4), iced(5), iced(6))
