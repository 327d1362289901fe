"""Rules for parts of an answer, and the bound that lets a rule bear contradictions."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator import Ledger
from akinator.playbook.bounds import has_burst, upper_limit
from akinator.playbook.cases import PlaybookCase
from akinator.playbook.conditions import condition
from akinator.playbook.definition import PlaybookAnswer
from akinator.playbook.independence import independent_groups
from akinator.playbook.learning.box_search import BoxSearch, Goal
from akinator.playbook.learning.case_table import CaseTable
from akinator.playbook.situations import Situation
from akinator.playbook.terms import MOST_TERMS, are_apart, may_overlap, spell
from tests.playbook.rooms import (
    FILE,
    ICED,
    ROOMS,
    RULE,
    SPEC,
    at,
    door,
    iced,
    runtime_rule,
    situation,
)
from tests.playbook.test_drafting import readings

MINUTE = 60_000


def failed(day):
    return iced(day, closed_at=None)


def case_at(minute, entity, features):
    look = Situation(entity, minute * MINUTE, features)
    name = f"{entity} {minute}"
    return PlaybookCase(id=name, situation=look, answer=PlaybookAnswer("iced_coil"), occasion=name)


def test_an_answer_gets_a_rule_for_each_of_its_parts_and_later_one_more(rooms):
    low = [iced(day, {"stock": 10.0 + day}) for day in (1, 2, 3)]
    high = [iced(day, {"stock": 80.0 + day}) for day in (4, 5, 6)]
    rooms.send(*low, *high, door(7), door(8, {"stock": 120.0}))
    first, second = rooms.json("playbook", "propose")
    assert [rule["replay"]["agree"] for rule in (first, second)] == [3, 3]
    assert "features.air_now / features.air_usual" in first["when"]
    assert rooms.json("playbook", "propose") == []

    rooms.send(*(iced(day, {"stock": 150.0 + day}) for day in (9, 10, 11)))
    [third] = rooms.json("playbook", "propose")
    assert "It replaces" not in rooms.read(third["file"])
    for one, other in ((first, second), (first, third), (second, third)):
        assert not may_overlap(one["when"], other["when"])


def test_an_authors_narrower_condition_stays_until_new_cases_gather_outside_it(rooms):
    weak = {"power_now": 3.0}
    rooms.send(*(iced(day, weak) for day in (1, 2, 3)), iced(4), iced(5), iced(6), door(7, weak))
    rooms.ok("playbook", "propose", "--when", "features.power_now / features.stock > 0.1")
    assert rooms.json("playbook", "propose") == []
    rooms.send(*(iced(day, {"power_now": 1.0}) for day in (8, 9, 10)))
    first, second = rooms.json("playbook", "propose")
    assert "It replaces" in rooms.read(first["file"]) + rooms.read(second["file"])


def test_a_run_of_verified_cases_that_chance_explains_earns_nothing(rooms):
    mixed = [(iced, door)[day % 6 == 0](day, {"stock": 50.0 + day / 4}) for day in range(25)]
    rooms.send(*mixed)
    [withheld] = rooms.json("playbook", "propose")
    assert "too few later situations" in withheld["reason"] and withheld["contradicting"]


def test_a_bound_earns_a_contradicted_rule_and_only_a_burst_of_errors_stops_it(rooms):
    rooms.send(*map(iced, range(70)), failed(70))
    rooms.ok("playbook", "init", SPEC, "--max-error", "0.05")
    [withheld] = rooms.json("playbook", "propose")
    assert "max_error of 5%" in withheld["reason"]
    rooms.ok("playbook", "init", SPEC, "--max-error", "0.1")
    [proposal] = rooms.json("playbook", "propose")
    bound = proposal["error_bound"]
    assert (bound["wrong"], bound["situations"], bound["within"]) == (1, 53, True)
    assert "at most 8.7% wrong (1 of 53" in rooms.ok("playbook", "status")
    assert Ledger(rooms.path).dashboard_data().playbook.rules[0].error_bound.text == bound["text"]

    rooms.ok("--as", "supervisor", "playbook", "approve", RULE)
    assert "disagreeing: 1" in rooms.read(FILE)
    # Two disagreements are one too many, but the second comes after the shadow's end.
    assert "is now active" in rooms.send(door(71), *map(iced, (72, 73, 74)), door(75)).err
    rooms.send(*map(iced, range(76, 110)), failed(110))
    assert rooms.routes(situation(9000)) == ["rule"]
    assert "Suspended" in rooms.send(*map(failed, range(111, 115))).err


def test_the_windows_of_one_fault_are_one_piece_of_evidence(rooms):
    def window(fault, minute):
        begins = 100 * fault + minute / 60
        times = {"at": at(begins), "closed_at": at(begins + 0.01)}
        return iced(fault, {"stock": 50.0 + minute / 100}, **times)

    windows = [window(fault, minute) for fault in range(2) for minute in range(35)]
    rooms.send(*windows, door(9, {"stock": 50.2}))
    [withheld] = rooms.json("playbook", "propose")
    assert "1 of 3 independent situations" in withheld["reason"]


def test_neighbours_are_independent_unless_they_are_both_close_and_alike():
    rng = random.Random(1)
    scattered = [ICED | {"stock": rng.random()} for _ in range(40)]
    drifting = [ICED | {"stock": float(step)} for step in range(40)]

    def count(stream, minutes_apart, rooms=1):
        cases = [
            case_at(step * minutes_apart, f"room-{step % rooms}", features)
            for step, features in enumerate(stream)
        ]
        return len(independent_groups(cases, ROOMS))

    assert [count(drifting, 1), count([ICED] * 40, 1), count(drifting, 1, rooms=2)] == [1, 1, 2]
    assert [count(scattered, 1), count(drifting, 24 * 60)] == [40, 40]


@pytest.mark.parametrize(
    ("wrong", "total", "limit"),
    [(0, 29, 0.0981), (1, 46, 0.099), (5, 100, 0.1023), (3000, 50_000, 0.0618), (2, 2, 1)],
)
def test_the_bound_is_clopper_pearsons(wrong, total, limit):
    assert round(upper_limit(wrong, total), 4) == limit


def test_errors_at_the_allowed_rate_are_no_burst():
    assert not has_burst(([False] * 9 + [True]) * 50, 0.1)
    assert has_burst([False] * 500 + [True, False] * 7, 0.1)


@settings(max_examples=25)
@given(st.lists(readings, min_size=4, max_size=12))
def test_boxes_are_short_and_apart_and_hold_what_their_conditions_do(stream):
    table = CaseTable([case_at(step, "a", one) for step, one in enumerate(stream)], ROOMS)
    wanted = table.rows_of(table.cases[::2])
    unwanted = table.rows_of(table.cases[1::2])
    taken = []
    while wanted and len(taken) < 3:
        box = BoxSearch(table, Goal(wanted, unwanted, 9, taken)).best()
        inside = table.cases_in(table.inside(box))
        assert len(box) <= MOST_TERMS and all(are_apart(box, other) for other in taken)
        if not box or not inside:
            return
        holds = condition(spell(box, inside[0].situation.features, ROOMS), ROOMS.features).holds
        assert [case for case in table.cases if holds(case.situation.features)] == inside
        taken.append(box)
        wanted &= ~table.inside(box)


def test_a_rate_cap_leaves_room_for_the_busiest_hour_or_says_that_it_does_not(rooms):
    at_once = [iced(1, entity=f"room-{number}") for number in range(5)]
    rooms.send(*at_once)
    assert "rate cap of 3 an hour, and one hour had 5" in rooms.run("playbook", "propose").err
    rooms.edit(SPEC.name, "rateLimitPerHour: 3, ", "")
    [proposal] = rooms.json("playbook", "propose", "--when", "features.power_now > 5.0")
    assert "rateCapPerHour: 10" in rooms.read(proposal["file"])


def test_a_shadow_rule_that_is_replaced_does_not_end_the_rule_that_it_was_to_replace(rooms):
    rooms.activate()
    rooms.ok("playbook", "propose", "--when", "features.power_now > 5.0")
    last = rooms.ok("playbook", "propose", "--when", "features.power_now > 4.0")
    rooms.edit(f"rules/{last.removeprefix('rule/')}.md", "[iced-coil-defrost, ", "[")
    refusal = rooms.refused("playbook", "approve", last)
    assert f"overlaps {RULE} on 6 recorded cases" in refusal
    rooms.ok("--as", "owner", "playbook", "approve", last, "--why", "They are to overlap")
    rooms.send(iced(7), iced(8), iced(9))
    assert [rule["status"] for rule in rooms.json("playbook", "status")].count("active") == 2


def test_the_rules_of_an_answer_may_not_meet_even_where_no_case_lies(rooms):
    rooms.serve(runtime_rule(id="low", when="features.air_now < -14.5"))
    rooms.send(iced(1), iced(2), iced(3))
    rooms.ok("playbook", "propose", "--when", "features.air_now > -14.5")
    rooms.edit(FILE, "air_now > -14.5", "air_now > -14.6")
    assert "overlaps rule/low on some readings" in rooms.refused("playbook", "approve", RULE)
    rooms.edit(FILE, "air_now > -14.6", "air_now > -14.5")
    approved = rooms.run("playbook", "approve", RULE)
    assert approved.code == 0 and "overlaps" not in approved.err


def test_an_approval_says_which_cases_a_rule_of_another_answer_would_lose(rooms):
    leak = {"intent": "call_engineer", "preset": "gas_leak"}
    rooms.propose()
    rooms.serve(runtime_rule(id="leak", diagnosisCode="gas_leak", recommend=leak))
    approved = rooms.run("playbook", "approve", RULE)
    assert approved.code == 0 and "overlaps rule/leak on 3 recorded cases" in approved.err


def test_a_rule_that_passes_its_shadow_together_with_its_successor_is_never_active(rooms):
    rooms.propose()
    rooms.ok("playbook", "approve", RULE)
    successor = rooms.ok("playbook", "propose", "--when", "features.power_now > 5.0")
    rooms.ok("playbook", "approve", successor)
    said = rooms.send(iced(4), iced(5), iced(6)).err
    assert f"{successor} is now active" in said and f"{RULE} is now active" not in said
    assert rooms.rule()["status"] == "superseded"


def test_an_audit_that_names_another_action_counts_in_the_bound_until_the_rules_is_verified(rooms):
    rooms.activate()
    rooms.route(situation(24 * 7, "room-7"))
    rooms.send(situation(24 * 7, "room-7") | {"diagnosis": "gas_leak", "intent": "call_engineer"})
    assert rooms.rule()["error_bound"]["wrong"] == 1
    rooms.send(iced(7))
    assert rooms.rule()["error_bound"]["wrong"] == 0


def test_max_error_is_a_share(rooms):
    assert "0.1 for 10%" in rooms.refused("playbook", "init", SPEC, "--max-error", "10")


def test_max_error_has_a_table_of_its_own_and_holds_if_it_is_misplaced(rooms):
    rooms.send(*map(iced, range(70)), failed(70))
    rooms.write("akinator.toml", rooms.read("akinator.toml") + "max_error = 0.05\n")
    [warning] = rooms.json("check")
    assert "under [learning]" in warning["message"]
    assert "max_error of 5%" in rooms.json("playbook", "propose")[0]["reason"]
    rooms.edit("akinator.toml", "max_error = 0.05\n", "")
    rooms.ok("playbook", "init", SPEC, "--max-error", "0.05")
    assert rooms.read("akinator.toml").endswith("\n[learning]\nmax_error = 0.05\n")
    assert rooms.json("check") == []
