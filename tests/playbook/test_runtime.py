"""What akinator must read and do as the stream runtime does."""

import hashlib
from collections import Counter

from tests.playbook.rooms import RULE, SPEC, at, iced, runtime_rule, situation, snapshot_of

RENAMING = """situation:
  reducers:
    - {field: facts.air, strategy: latest_event_time, input: air_now}
    - {field: facts.air_now, strategy: latest_event_time, input: air_usual}
    - {field: evidence, strategy: set_union, input: air_now}
cognition:"""


def test_facts_are_read_by_the_names_that_reducers_give_them(rooms):
    rooms.edit(SPEC.name, "cognition:", RENAMING)
    rooms.serve()
    snapshot = snapshot_of(0) | {"facts": {"facts.air": -14.0, "facts.air_now": -20.0}}
    assert rooms.routes(snapshot, snapshot_of(1)) == ["rule", "model"]
    case = iced(0, closing={"facts.air": -19.5})
    del case["features"]
    assert "1 verified" in rooms.send(case | snapshot).err


def test_audits_are_drawn_by_the_situations_id_and_version(rooms):
    rooms.serve(runtime_rule(auditEvery=3))
    looks = [
        situation(number) | {"situation_id": "s", "situation_version": number}
        for number in range(20)
    ]
    hashes = [hashlib.sha256(b"s\0%d" % number).hexdigest() for number in range(20)]
    drawn = [int(digits[:16], 16) % 3 == 0 for digits in hashes]
    assert [answer["audit"] for answer in rooms.route(*looks)] == drawn
    assert "whole number" in rooms.route(looks[0] | {"situation_version": "1"})[0]["error"]


def test_rooms_that_report_in_turn_share_the_audits(rooms):
    rooms.serve(runtime_rule(auditEvery=4))
    stream = [situation(number, f"room-{number % 4}") for number in range(200)]
    answers = rooms.route(*stream, options=["--dry-run"])
    audited = Counter(number % 4 for number, answer in enumerate(answers) if answer["audit"])
    assert len(audited) == 4 and max(audited.values()) < 25


def test_no_audits_become_the_fewest_and_a_rules_own_zero_audits_all(rooms):
    assert "one answer in 1,000" in rooms.run("playbook", "init", SPEC, "--audit-every", "0").err
    rooms.activate()
    assert [rule["auditEvery"] for rule in rooms.exported()] == [1000]
    assert "is audited" not in rooms.run("playbook", "export", "out.yaml").err
    rooms.serve(runtime_rule(version=2, auditEvery=0))
    assert all(answer["audit"] for answer in rooms.route(situation(500), situation(501)))
    assert "is audited" in rooms.run("playbook", "export", "out.yaml").err


def test_a_rule_with_no_shadow_exit_stays_in_shadow(rooms):
    rooms.serve(runtime_rule(mode="shadow"))
    rooms.send(*map(iced, range(12)))
    assert "no shadowExit" in rooms.rule()["note"]
    assert [rule["mode"] for rule in rooms.exported()] == ["shadow"]


def test_a_stored_remedy_map_that_the_runtime_refuses_still_works_and_is_named(rooms):
    rooms.edit(SPEC.name, "[call_engineer]", "[{intent: call_engineer, preset: gas_leak}]")
    rooms.serve()
    assert rooms.routes(situation(0)) == ["rule"]
    assert "gas_leak: [call_engineer]" in rooms.run("playbook", "export", "out.yaml").err


def test_the_defaults_are_the_runtimes(rooms):
    rooms.edit(SPEC.name, "  envelopeMargin: 0.1\n  shadowExitAgreeing: 3\n", "")
    wobbling = {"closing": {"air_now": -19.5, "stock": 51.0}}
    assert "hide a fault" not in rooms.send(iced(0, at=at(1), closed_at=at(2), **wobbling)).err
    rooms.propose()
    rooms.ok("playbook", "approve", RULE)
    [rule] = rooms.exported()
    assert rule["cap"] == rule["envelope"]
    assert (rule["auditEvery"], rule["shadowExit"]) == (3, {"agreeing": 10, "disagreeing": 0})
