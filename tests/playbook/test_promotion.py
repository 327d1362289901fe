import yaml

from tests.playbook.rooms import (
    DIGEST,
    FILE,
    OTHER_DIGEST,
    RULE,
    WARM,
    at,
    door,
    iced,
    leak,
    situation,
)
from tests.repo import steady


def test_three_verified_situations_earn_a_readable_proposal(rooms, snapshot):
    again = iced(1, at=at(24.5))
    rooms.send(iced(1), again, iced(2, {"air_now": -13.0}), iced(7, acknowledged=False), leak(8))
    assert "it has 2 of the 3 verified situations" in rooms.run("playbook", "propose").err
    rooms.send(iced(3, entity="room|<b>"))
    done = rooms.run("playbook", "propose")
    shown = done.out + done.err + rooms.read(FILE) + rooms.ok("playbook", "status")
    assert steady(shown) == snapshot
    assert [row["status"] for row in rooms.json("playbook", "propose")] == ["withheld"]
    assert rooms.routes(situation(500)) == ["model"]


def test_propose_says_what_it_is_waiting_for(rooms):
    rooms.send(iced(1), iced(2, acknowledged=False))
    said = rooms.run("--now", at(25), "playbook", "propose").err
    assert "1 pending" in said and "runs until 2025-03-02" in said and "not acknowledged" in said
    rooms.send(iced(2), iced(3))
    assert "waits" not in rooms.run("playbook", "propose").err
    assert rooms.run("playbook", "propose").err.splitlines()[1:] == [f"{RULE} waits for approval."]


def test_a_case_without_the_faults_reading_does_not_blunt_the_draft(rooms):
    rooms.send(iced(1), iced(2), iced(3, {"air_now": None}))
    assert "1 more without the reading" in rooms.run("playbook", "propose").err
    rooms.send(iced(4))
    [proposal] = rooms.json("playbook", "propose")
    assert "features.air_now / features.air_usual" in proposal["when"]


def test_a_verified_answer_overrules_an_unknown_diagnosis_of_the_same_situation_only(rooms):
    rooms.send(
        door(1) | {"diagnosis": "unknown"}, door(2, {"air_now": -19.0}) | {"diagnosis": "unknown"}
    )
    rooms.propose()
    assert "-19" not in rooms.read(FILE)
    assert [rooms.rule()["replay"][count] for count in ("disagree", "overruled")] == [0, 1]
    rooms.send(door(9) | {"diagnosis": "unknown"})
    assert rooms.rule()["replay"]["disagree"] == 1


def test_the_cap_widens_the_envelope_by_a_share_of_its_size(rooms):
    rooms.propose()
    block = yaml.safe_load(rooms.read(FILE).split("---")[1])["playbook"]
    assert block["envelope"]["air_now"] == {"min": -14.0, "max": -13.0}
    assert block["cap"]["air_now"] == {"min": -15.4, "max": -11.6}
    assert set(block["cap"]) == {"air_now", "air_usual", "stock"}


def test_cases_that_no_condition_can_shut_out_are_named(rooms):
    against = [door(4), leak(5, {"power_now": 6.0}), iced(6, closed_at=None)]
    case_ids = rooms.send(iced(1), iced(2), iced(3), *against, door(7, {"stock": 5.0})).out.split()
    done = rooms.run("playbook", "propose")
    assert done.out == ""
    assert [case for case in case_ids if case in done.err] == case_ids[3:6]


def test_no_rule_is_proposed_for_an_action_that_the_runtime_forbids(rooms):
    rooms.send(*(iced(day, intent="vent", preset="all") for day in (1, 2, 3)))
    done = rooms.run("playbook", "propose")
    assert done.out == "" and "risk R3" in done.err


def test_only_the_owner_with_a_reason_approves_over_a_disagreement(rooms):
    rooms.send(iced(1), iced(2), iced(3), leak(4), leak(5, closed_at=None), iced(6, closed_at=None))
    assert "fewer than 3" in rooms.refused("playbook", "propose", "--when", "features.stock > 99.0")
    [proposal] = rooms.json("playbook", "propose", "--when", WARM)
    assert proposal["when"] == WARM
    assert [proposal["replay"][count] for count in ("agree", "disagree", "overruled")] == [3, 2, 1]
    assert "room-4" in rooms.ok("playbook", "replay", RULE)
    for role, why in (("supervisor", "I know"), ("owner", " ")):
        assert "disagrees with 2" in rooms.refused(
            "--as", role, "playbook", "approve", RULE, "--why", why
        )
    rooms.ok("--as", "owner", "playbook", "approve", RULE, "--why", "The leak was a one-off")
    assert rooms.rule()["status"] == "shadow"


def test_an_authors_denominator_is_guarded_where_the_cap_lets_zero_in(rooms):
    rooms.send(*(iced(day, {"stock": stock}) for day, stock in ((1, -1.0), (2, 2.0), (3, 5.0))))
    [proposal] = rooms.json("playbook", "propose", "--when", "1.0 / features.stock < 9.0")
    assert proposal["when"] == "features.stock != 0.0 && (1.0 / features.stock < 9.0)"


def test_three_verified_situations_inside_the_cap_end_the_shadow_even_on_a_fixed_clock(
    rooms, monkeypatch
):
    monkeypatch.setenv("AKINATOR_NOW", at(9000))
    rooms.propose()
    rooms.send(iced(4))
    rooms.ok("playbook", "approve", RULE)
    twice = iced(5, at=at(5 * 24 + 0.5))
    outside = iced(6, {"stock": 90.0})
    a_source_again = iced(1, at=at(24.5))
    rooms.send(iced(4), iced(5), twice, outside, a_source_again, iced(7, acknowledged=False))
    assert rooms.rule()["shadow"] == {"agreeing": 1, "disagreeing": 0, "needed": 3}
    assert rooms.routes(situation(500)) == ["model"]
    assert "is now active" in rooms.send(iced(7), iced(8)).err
    assert rooms.routes(situation(500)) == ["rule"]


def test_a_disagreement_holds_a_rule_in_shadow_and_a_narrower_one_is_offered(rooms):
    rooms.propose()
    rooms.ok("playbook", "approve", RULE)
    rooms.send(iced(4), iced(5), iced(6), leak(7))
    assert rooms.rule()["note"] == "held in shadow by a disagreement"
    successor, withheld = rooms.json("playbook", "propose")
    assert (withheld["status"], withheld["diagnosis"]) == ("withheld", "gas_leak")
    assert "1 of the 3 verified situations" in withheld["reason"]
    assert "power_now" in successor["when"] and successor["replay"]["disagree"] == 0
    rooms.ok("playbook", "approve", successor["id"])
    assert rooms.rule()["status"] == "superseded" and rooms.json("check") == []


def test_an_edit_after_approval_stops_the_rule_until_it_is_approved_again(rooms):
    rooms.activate()
    original = rooms.read(FILE)
    for old, new in (
        ("< 0.8", "< 0.9"),
        ("max: -11.6", "max: -1"),
        ("preset: short", "preset: off"),
    ):
        rooms.write(FILE, original.replace(old, new))
        assert rooms.routes(situation(500)) == ["model"]
    assert rooms.rule()["edited"] and rooms.exported() == []
    assert [finding["code"] for finding in rooms.json("check")] == ["playbook-unapproved"]
    rooms.write(FILE, original.replace(" && ", "  &&  ") + "\nA remark.\n")
    assert rooms.json("check") == []
    assert [(rule["version"], rule["mode"]) for rule in rooms.exported()] == [(1, "active")]
    rooms.edit(FILE, "< 0.8", "< 0.9")
    rooms.ok("playbook", "approve", RULE)
    assert [(rule["version"], rule["mode"]) for rule in rooms.exported()] == [(2, "shadow")]


def test_a_status_typed_into_the_file_grants_nothing(rooms):
    rooms.propose()
    rooms.edit(FILE, "status: proposed", "status: active")
    assert rooms.routes(situation(500)) == ["model"]


def test_a_rejection_closes_the_key_until_there_is_new_evidence(rooms):
    rooms.propose()
    rooms.send(iced(4))
    rooms.ok("playbook", "reject", RULE)
    assert "is rejected" in rooms.refused("playbook", "approve", RULE)
    assert "no further case" in rooms.run("playbook", "propose").err
    rooms.send(iced(5))
    assert rooms.ok("playbook", "propose") == f"{RULE}-2"


def test_verified_cases_outside_the_cap_earn_a_wider_successor(rooms):
    rooms.activate()
    full = {"stock": 90.0}
    rooms.send(iced(7, full), iced(8, full))
    assert rooms.ok("playbook", "propose") == ""
    rooms.send(iced(9, full))
    successor = rooms.ok("playbook", "propose")
    rooms.ok("playbook", "approve", successor)
    answers = rooms.route(situation(500), situation(501, **full))
    assert [answer.get("rule") for answer in answers] == [RULE, None]
    rooms.send(iced(10, full), iced(11), iced(12, full))
    answers = rooms.route(situation(502), situation(503, **full))
    assert [answer.get("rule") for answer in answers] == [successor, successor]
    assert rooms.rule()["status"] == "superseded"
    assert rooms.json("check") == []


def test_cases_of_other_probes_are_another_key(rooms):
    rooms.send(
        iced(1), iced(2), iced(3, kind_digest=OTHER_DIGEST), door(4) | {"kind_digest": OTHER_DIGEST}
    )
    assert rooms.ok("playbook", "propose") == ""
    rooms.send(iced(5, kind_digest=DIGEST))
    assert rooms.ok("playbook", "propose") == RULE


def test_review_shows_a_proposals_replay(rooms):
    rooms.commit()
    rooms.git("switch", "-qc", "proposal")
    rooms.propose()
    rooms.commit()
    review = rooms.ok("review", "main")
    assert "3 agree (3 verified), 0 disagree" in review and "bound is not known yet" in review
