import pytest
import yaml

from akinator import Refusal
from akinator.playbook import runtime_file
from tests.playbook.rooms import (
    DIGEST,
    FILE,
    ROOMS,
    RULE,
    SPEC,
    Rooms,
    iced,
    playbook,
    runtime_rule,
    situation,
    snapshot_of,
)

NORTH = SPEC.with_name("north.playbook.yaml")


def one(**changes):
    return playbook(runtime_rule(**changes))


def action(intent, preset="all", **changes):
    return one(recommend={"intent": intent, "preset": preset}, **changes)


def load(text):
    read = runtime_file.read_playbook(text, "p.yaml")
    runtime_file.check_playbook(read, ROOMS, "p.yaml", text)
    return read


REFUSED = {
    "is for the spec pumps": playbook(spec="pumps"),
    "id is repeated": playbook(runtime_rule(), runtime_rule(version=2)),
    "limit of 256": playbook(*[runtime_rule()] * 257),
    "`unknown` cannot have a rule": one(diagnosisCode="unknown"),
    "not in the spec's diagnosisCatalog": one(diagnosisCode="ghosts"),
    "no entry in promotion.settleWindows": one(diagnosisCode="door_open"),
    "declares no intent": action("melt"),
    "declares no preset": action("defrost"),
    "remedyMap does not allow": one(diagnosisCode="gas_leak"),
    "risk R3": action("vent"),
    "emergency": action("alarm"),
    "safety function": action("unlock"),
    "caps power_now": one(envelope={}, cap={"power_now": {"min": 0, "max": 1}}),
    "envelope but no cap": one(cap={}),
    "outside its cap": one(cap={"air_now": {"min": -13.5, "max": 0}}),
    "min above its max": one(envelope={}, cap={"stock": {"min": 2, "max": 1}}),
    "p.yaml:7: .* type-check as bool": one(when="features.air_now"),
    "unknown field `note`": one(note="x"),
    "mode must be": one(mode="proposed"),
    "has no digest": one(pinnedKind={"name": "room"}),
    "repeats an id": one(provenance={"sourceEpisodes": ["a", "a"]}),
    r"p.yaml:8: rules\[0\].version": one(version=0),
}


@pytest.mark.parametrize("complaint", REFUSED)
def test_each_refusal_of_the_runtimes_compiler(complaint):
    with pytest.raises(Refusal, match=complaint):
        load(REFUSED[complaint])


def test_what_the_compiler_accepts():
    [calling] = load(action("call_engineer", "gas_leak", diagnosisCode="gas_leak")).rules
    assert (calling.recommend.intent, calling.recommend.preset) == ("call_engineer", "gas_leak")

    exact_cap = one(envelope=None, cap={"stock": {"min": 1, "max": 1}})
    [exact] = load(exact_cap.replace("preset: short", "preset: off")).rules
    # YAML 1.1 would take this word for false.
    assert exact.recommend.preset == "off"
    assert (exact.cap["stock"].min, exact.cap["stock"].max) == (1, 1)


def test_export_applies_the_refusals_too(rooms):
    rooms.serve()
    rooms.edit(SPEC.name, "defrost, risk: R1", "defrost, risk: R4")
    assert "risk R4" in rooms.refused("playbook", "export", "out.yaml")


def test_export_then_the_runtime_promotes_then_import_then_export(rooms):
    rooms.propose()
    assert rooms.exported() == []
    rooms.ok("playbook", "approve", RULE)
    assert "export is due" in rooms.ok("playbook", "status")
    [shadow] = rooms.exported()
    assert "export is due" not in rooms.ok("playbook", "status")
    before = rooms.files()
    assert rooms.exported() == [shadow] and rooms.files() == before

    rooms.edit("out.yaml", "mode: shadow", "mode: active")
    assert "playbook import out.yaml" in rooms.refused("playbook", "export", "out.yaml")
    assert rooms.ok("playbook", "import", "out.yaml") == RULE
    assert rooms.routes(situation(500)) == ["rule"]
    assert rooms.exported() == [shadow | {"mode": "active"}]


def test_import_merges_by_id_and_version(rooms):
    rooms.serve(runtime_rule(version=2))
    rooms.ok("playbook", "suspend", RULE)
    assert rooms.serve(runtime_rule(version=2)) == ""
    assert rooms.serve(runtime_rule(version=1, when="features.air_now < 0.0")) == ""
    assert rooms.routes(situation(0)) == ["model"]
    rooms.write("in.yaml", one(version=2, rateCapPerHour=9))
    assert "differs from" in rooms.refused("playbook", "import", "in.yaml")
    assert rooms.serve(runtime_rule(version=3, mode="shadow")) == f"{RULE}-v3"
    assert [(rule["id"], rule["version"], rule["mode"]) for rule in rooms.exported()] == [
        ("iced-coil-defrost", 3, "shadow")
    ]
    assert "status: superseded" in rooms.read(FILE)


def test_the_kind_digest_is_never_invented_and_can_come_late(repo):
    rooms = Rooms(repo.path)
    rooms.ok("playbook", "init", SPEC)
    rooms.activate()
    assert "no kind_digest" in rooms.refused("playbook", "export", "out.yaml")
    rooms.serve(runtime_rule(id="other", mode="shadow"))
    assert [rule["pinnedKind"]["digest"] for rule in rooms.exported()] == [DIGEST] * 2
    assert rooms.ok("playbook", "import", "out.yaml") == ""
    rooms.send(iced(7))
    assert rooms.rule()["acts"] and rooms.rule()["replay"]["agree"] == 7


def test_a_playbook_of_the_runtime_survives_import_and_export(repo):
    rooms = Rooms(repo.path)
    rooms.ok("playbook", "init", SPEC)
    rooms.ok("playbook", "import", NORTH)
    rooms.ok("playbook", "export", "out.yaml")
    assert yaml.safe_load(rooms.read("out.yaml")) == yaml.safe_load(NORTH.read_text())
    by_active_rule, by_shadow_rule = rooms.route(
        snapshot_of(0), snapshot_of(1, air_now=-20.0, power_now=2.0)
    )
    assert by_active_rule["diagnosis"] == "iced_coil"
    assert by_shadow_rule == {"route": "model", "reason": "no rule matches"}


def test_an_empty_export_and_a_learned_one_have_every_key_of_playbook_v1(rooms, snapshot):
    rooms.exported()
    empty = rooms.read("out.yaml")
    rooms.activate()
    rooms.exported()
    learned = rooms.read("out.yaml")
    load(empty)
    load(learned)
    assert f"{empty}---\n{learned}" == snapshot


def test_rules_whose_ids_spell_the_same_file_name_get_a_file_each(rooms):
    imported = rooms.serve(runtime_rule(id="ice.a"), runtime_rule(id="ice_a"))
    assert imported.split() == ["rule/ice-a", "rule/ice-a-2"]


def test_an_export_that_cannot_be_logged_writes_no_file(rooms):
    rooms.serve()
    rooms.ok("playbook", "suspend", RULE)
    rooms.write(".gitignore", "/log/\n")
    assert "makes git ignore" in rooms.refused("playbook", "export", "out.yaml")
    assert not (rooms.path / "out.yaml").exists()
