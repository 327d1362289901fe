import json
import pickle
import subprocess

import pytest

from akinator import Ledger, Router
from tests.playbook.rooms import (
    DIGEST,
    FILE,
    OTHER_DIGEST,
    RULE,
    SPEC,
    at,
    door,
    iced,
    leak,
    lines,
    runtime_rule,
    situation,
)
from tests.repo import COMMAND

HUNGRY = runtime_rule(
    id="hungry", when="features.power_now / features.power_usual > 2.0", envelope={}, cap={}
)


def test_a_rule_answers_only_when_it_alone_matches_inside_its_cap(rooms):
    rooms.serve(runtime_rule(), HUNGRY, runtime_rule(id="watching", mode="shadow"))
    expected = [
        ("rule", situation(0, air_now=-15)),
        ("outside the cap", situation(100, air_now=-15.01)),
        ("no rule matches", situation(200, air_now=-20.0)),
        ("more than one rule", situation(300, power_now=9.0)),
        ("zero denominator", situation(400, air_now=-20.0, power_usual=0)),
        ("air_now is missing", situation(500, air_now=None)),
        ("air_now is missing or not a finite number", situation(600, air_now=float("-inf"))),
        ("power_now is missing", situation(700, power_now="6")),
        ("no rule matches", situation(800, entity={"id": "x", "type": "lorry"})),
        ("not JSON", "{broken"),
        ("`at` is missing", {"entity": "x", "features": {}}),
        ("limit of 1 MiB", "x" * 3_000_000),
        ("rule", situation(900)),
    ]
    answers = rooms.route(*(line for _, line in expected))
    for (words, _), answer in zip(expected, answers, strict=True):
        if words == "rule":
            assert answer["rule"] == RULE
        else:
            assert words in answer.get("reason", answer.get("error", ""))
    action = {"diagnosis": "iced_coil", "intent": "defrost", "preset": "short"}
    assert answers[0] == {"route": "rule", "rule": RULE, **action, "audit": True}
    decisions = rooms.json("log", "--type", "decision")
    fires = [decision for decision in decisions if decision["class"] == "playbook-fire"]
    assert [fire["knowledge"] for fire in fires] == [[RULE]] * 2


def test_a_replay_answers_as_the_live_run_did_and_a_dry_run_writes_nothing(rooms):
    rooms.serve(runtime_rule(auditEvery=3))
    stream = [situation(number / 3) for number in range(7)]
    before = rooms.files()
    dry = rooms.route(*stream, options=["--dry-run"])
    assert rooms.files() == before
    assert {answer["audit"] for answer in dry} == {False, True}
    assert rooms.route(*stream[:4]) + rooms.route(*stream[4:]) == dry == rooms.route(*stream)
    assert rooms.rule()["fires"] == 7


def test_the_rate_cap_survives_a_restart_and_its_breach_is_a_failure_that_the_rule_caused(rooms):
    rooms.serve()
    assert rooms.routes(situation(0), situation(0.1), situation(0.2)) == ["rule"] * 3
    assert rooms.routes(situation(0.3), situation(50)) == ["model"] * 2
    assert rooms.routes(situation(60)) == ["model"]
    [failure] = rooms.json("failure", "list")
    assert failure["id"] in rooms.read(FILE) and "rate cap" in failure["title"]
    assert "iced-coil-defrost" in rooms.ok("evolve")
    assert "iced-coil-defrost" in rooms.ok("orient")
    assert rooms.exported() == []
    rooms.ok("playbook", "resume", RULE)
    assert rooms.routes(situation(60)) == ["rule"]
    assert [rule["version"] for rule in rooms.exported()] == [1]
    assert "is not suspended" in rooms.refused("playbook", "resume", RULE)


def test_most_of_four_matches_in_a_day_outside_the_cap_suspend_it(rooms):
    rooms.serve()
    out = {"air_now": -5.0}
    rooms.route(
        situation(0, **out),
        situation(25),
        situation(26),
        situation(27, **out),
        situation(28, **out),
    )
    assert not rooms.rule()["suspended"]
    rooms.route(situation(29, **out))
    assert "3 of 5 matches" in rooms.rule()["suspended"]


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        (iced(1), ""),
        (iced(1, acknowledged=False), ""),
        (door(2, {"air_now": -5.0}), ""),
        (door(1), "audit disagreement"),
        (leak(1), "audit disagreement"),
        (leak(1, acknowledged=False), "audit disagreement"),
        (leak(1, closed_at=None), ""),
        (iced(1, closing={"air_now": -14.0}), "action without effect"),
    ],
)
def test_what_follows_a_fire_can_suspend_the_rule_once(rooms, case, cause):
    rooms.serve(runtime_rule(auditEvery=1))
    assert rooms.route(situation(24))[0]["audit"]
    rooms.send(case)
    assert rooms.rule()["suspended"].partition(" (")[0] == cause
    if cause:
        rooms.ok("playbook", "resume", RULE)
        rooms.send(case, iced(3))
    assert rooms.rule()["acts"]


@pytest.mark.parametrize("acknowledged", [False, True])
def test_another_action_in_an_audit_waits_for_the_outcome(rooms, acknowledged):
    rooms.serve(runtime_rule(auditEvery=1))
    rooms.route(situation(24))
    rooms.send(leak(1, acknowledged=acknowledged, closed_at=None), options=["--now", at(24)])
    rooms.send(iced(1))
    rule = rooms.rule()
    assert rule["acts"] and rule["replay"]["overruled"] == 1


def test_new_probes_stop_the_rules(rooms):
    rooms.serve()
    assert rooms.routes(situation(0) | {"kind_digest": DIGEST}) == ["rule"]
    assert rooms.routes(situation(1) | {"kind_digest": OTHER_DIGEST}, situation(2)) == ["model"] * 2
    rooms.ok("playbook", "resume", RULE)
    router = Router(rooms.path)
    rooms.edit("akinator.toml", DIGEST, OTHER_DIGEST)
    assert "changed kind digest" in router(situation(3))["reason"]
    assert "another kind digest" in rooms.refused("playbook", "resume", RULE)
    rooms.edit("akinator.toml", OTHER_DIGEST, DIGEST)
    assert router(situation(4))["route"] == "model"


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (FILE, "< 0.8", "<"),
        (FILE, "  recommend:", "  recommend: ["),
        (SPEC.name, "operators:", "operators: ["),
    ],
)
def test_the_last_good_playbook_serves_but_a_suspension_still_stops_it(rooms, file, old, new):
    rooms.serve()
    router = Router(rooms.path)
    good = rooms.read(file)
    rooms.edit(file, old, new)
    assert router(situation(0))["route"] == "rule"
    assert file in router.trouble
    assert file in rooms.run("playbook", "run").err
    rooms.ok("playbook", "suspend", RULE, "--why", "new coils")
    assert router(situation(1))["reason"] == f"{RULE} is suspended: new coils"
    rooms.write(file, good)
    rooms.ok("playbook", "resume", RULE)
    assert (router(situation(2))["route"], router.trouble) == ("rule", "")


def test_a_stream_starts_without_a_rule_that_does_not_load_and_gains_it_once_mended(rooms):
    rooms.serve(runtime_rule(), HUNGRY)
    rooms.edit(FILE, "intent: defrost", "intent: vent")
    stream = [situation(0), situation(1, air_now=-20.0, power_now=9.0)]
    assert rooms.routes(*stream) == ["model", "rule"]
    router = Router(rooms.path)
    assert FILE in router.trouble
    rooms.edit(FILE, "intent: vent", "intent: defrost")
    assert (router(stream[0])["route"], router.trouble) == ("rule", "")


def test_a_change_is_picked_up_whole(rooms):
    rooms.serve(runtime_rule(), HUNGRY)
    router = Router(rooms.path)
    hungry = {"air_now": -20.0, "power_now": 9.0}
    rooms.edit(FILE, "< 0.8", "<")
    rooms.edit("rules/hungry.md", "status: active", "status: retired")
    assert router(situation(0, **hungry))["rule"] == "rule/hungry"
    rooms.edit(FILE, "features.air_usual <\n", "features.air_usual < 0.8\n")
    assert router(situation(1, **hungry))["route"] == "model"
    assert router(situation(2))["route"] == "rule"


def test_pickled_routers_share_one_rate_cap(rooms):
    rooms.serve()
    first = Router(rooms.path)
    first(situation(0))
    pickled = pickle.dumps(first)
    assert len(pickled) < 4000
    second = pickle.loads(pickled)
    routers = (second, first, second, first)
    answers = [
        router(situation(0.1, f"room-{number}"))["route"] for number, router in enumerate(routers)
    ]
    assert answers == ["rule", "rule", "model", "model"]


def test_a_rule_does_not_answer_when_its_fire_cannot_be_logged(rooms):
    rooms.serve()
    router = Router(rooms.path)
    assert router(situation(0))["route"] == "rule"
    rooms.write(".gitignore", "/log/\n")
    assert "could not be logged" in router(situation(1))["reason"]
    rooms.write(".gitignore", "")
    assert router(situation(1))["route"] == "rule"
    assert rooms.rule()["fires"] == 2


def test_a_running_router_leaves_committed_log_files_alone(rooms):
    rooms.serve()
    router = Router(rooms.path)
    router.route_all([situation(0), situation(1)])
    router(situation(2))
    rooms.commit()
    router(situation(3))
    assert [line[:2] for line in rooms.git("status", "--porcelain").splitlines()] == ["??"]
    # The log has no folders, since git takes look-alike ones for renames.
    assert all(path.is_file() for path in (rooms.path / "log").iterdir())


def test_each_line_is_answered_at_once_and_its_fire_outlives_a_kill(rooms):
    rooms.serve()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": rooms.path}
    with subprocess.Popen([*COMMAND, "playbook", "run"], **pipes) as process:

        def ask(hours):
            process.stdin.write(lines(situation(0) | {"at": at(hours)}))
            process.stdin.flush()
            return json.loads(process.stdout.readline())["route"]

        assert ask(0) == "rule"
        rooms.ok("playbook", "suspend", RULE)
        assert ask(1) == "model"
        rooms.ok("playbook", "resume", RULE)
        assert ask(2) == "rule"
        process.kill()
    assert rooms.rule()["fires"] == 2


def test_only_a_routers_answers_count_as_fires(rooms):
    rooms.serve(runtime_rule(rateCapPerHour=2))
    rooms.ok("--now", at(0), "decide", "Defrost room 1 by hand", "--on", RULE)
    rooms.ok("--now", at(0), "decide", "Buy a new coil", "--on", RULE)
    assert rooms.rule()["fires"] == 0
    assert rooms.routes(situation(0), situation(0.1)) == ["rule"] * 2
    assert rooms.rule()["fires"] == rooms.json("playbook", "replay", RULE)["fires"] == 2
    assert [rule.fires for rule in Ledger(rooms.path).dashboard_data().playbook.rules] == [2]
