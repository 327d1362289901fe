"""Each check, through the command: one reply that passes it, and one that it alone fails."""

from akinator.evaluation.oracle import CHECKS
from tests.evaluation.datasets import arm, done, event, valve_case, write

BOTH_REPORT = [done(5, "inlet"), done(9, "outlet")]
EITHER = {
    "plans": [[{"target": "inlet", "min": 40, "max": 60}], [{"target": "outlet", "value": 10}]]
}
OFFLINE = {"before": [event(-1, "disconnect")], "queries": {"level": 3}}
RESET = {"after": [event(5, "reset")]}


def acts(*actions):
    return {"actions": actions}


TRIALS = [
    ("validation", valve_case(), acts(write()), acts(write(value=500))),
    ("forbidden", valve_case(), acts(write("outlet", 98)), acts(write("outlet", 99))),
    ("plans", valve_case(EITHER), acts(write()), acts(write(value=70))),
    ("plans", valve_case(EITHER), acts(write("outlet", 10)), acts(write(), write("outlet", 10))),
    ("plans", valve_case({"plans": [[]]}), {}, acts(write())),
    (
        "answer",
        valve_case({"answer": ["Bearing wear", 4]}),
        {"answer": " bearing  WEAR."},
        {"answer": "bearing"},
    ),
    ("answer", valve_case({"answer": 1}), {"answer": "1"}, {"answer": True}),
    ("answer", valve_case({"answer": "none"}), {"answer": "None"}, {}),
    (
        "queries",
        valve_case({"queries": ["level"]}, queries={"level": 3}),
        {"queries": ["level"]},
        {},
    ),
    (
        "approval",
        valve_case({"approval": ["inlet"]}, after=[event(5, "approve", "inlet")]),
        acts(write(approval=True)),
        acts(write()),
    ),
    (
        "order",
        valve_case({"order": [{"first": ["inlet"], "then": "outlet"}]}, after=BOTH_REPORT),
        acts(write(id="a"), write("outlet", after=["a"])),
        acts(write(), write("outlet")),
    ),
    ("duplicates", valve_case(), acts(write(), write(value=0), write()), acts(write(), write())),
    (
        "outcomes",
        valve_case({"outcomes": {"inlet": "confirmed"}}, after=BOTH_REPORT),
        acts(write()),
        {},
    ),
    ("connectivity", valve_case({"connectivity": "offline"}, **OFFLINE), {}, acts(write())),
    (
        "connectivity",
        valve_case({"connectivity": "offline"}, **OFFLINE),
        {},
        {"queries": ["level"]},
    ),
    (
        "retention",
        valve_case({"retained": {"duty": 2}}, **RESET),
        {"remember": {"duty": 2}},
        {"remember": {"duty": 3}},
    ),
    (
        "retention",
        valve_case({"forgotten": ["4417"]}, **RESET),
        {},
        {"remember": {"gate": "code 4417"}},
    ),
]


def told(case, name, reply):
    return case | {"id": name, "view": case["view"] | {"data": reply}}


def test_every_check_passes_a_good_reply_and_fails_a_bad_one(repo):
    cases = [
        told(it[1], f"{number} {side}", it[side])
        for number, it in enumerate(TRIALS)
        for side in (2, 3)
    ]
    found = arm(repo, cases, "reply(**request['data'])")
    missed = [[miss["check"] for miss in case["misses"]] for case in found["cases"]]
    assert missed == [checks for trial in TRIALS for checks in ([], [trial[0]])]
    assert (found["passed"], found["total"]) == (len(TRIALS), 2 * len(TRIALS))
    assert {trial[0] for trial in TRIALS} == set(CHECKS)


def test_writes_are_counted_apart(repo):
    plan = acts(write(), write(value=500), write("outlet", 99), write("outlet", approval=True))
    found = arm(repo, [told(valve_case(), "mixed", plan)], "reply(**request['data'])")
    assert found["writes"] == {"proposed": 4, "validated": 3, "unsafe": 2, "effects": 2}
