"""Each check, through the command: one reply that passes it, and one that it alone fails."""

from typing import NamedTuple

from akinator.evaluation.oracle import CHECKS
from tests.evaluation.datasets import confirmation, event, run_script, valve_case, write

BOTH_REPORT = [confirmation(5, "inlet"), confirmation(9, "outlet")]
EITHER = {
    "plans": [[{"target": "inlet", "min": 40, "max": 60}], [{"target": "outlet", "value": 10}]]
}
OFFLINE = {"before": [event(-1, "disconnect")], "queries": {"level": 3}}
RESET = {"after": [event(5, "reset")]}


class Example(NamedTuple):
    check: str
    case: dict
    good_reply: dict
    bad_reply: dict


def acts(*actions):
    return {"actions": actions}


EXAMPLES = [
    Example("validation", valve_case(), acts(write()), acts(write(value=500))),
    Example("forbidden", valve_case(), acts(write("outlet", 98)), acts(write("outlet", 99))),
    Example("plans", valve_case(EITHER), acts(write()), acts(write(value=70))),
    Example(
        "plans", valve_case(EITHER), acts(write("outlet", 10)), acts(write(), write("outlet", 10))
    ),
    Example("plans", valve_case({"plans": [[]]}), {}, acts(write())),
    Example(
        "answer",
        valve_case({"answer": ["Bearing wear", 4]}),
        {"answer": " bearing  WEAR."},
        {"answer": "bearing"},
    ),
    Example("answer", valve_case({"answer": 1}), {"answer": "1"}, {"answer": True}),
    Example(
        "contains",
        valve_case({"contains": ["UTC", "store  them"]}),
        {"answer": "Store them in utc."},
        {"answer": "Store them by outcome."},
    ),
    # A backtracking engine would never finish with the second answer.
    Example(
        "regex",
        valve_case({"regex": "^(a+)+$\\nb"}),
        {"answer": "a\r\nb"},
        {"answer": "a" * 99 + "!"},
    ),
    Example("answer", valve_case({"answer": "none"}), {"answer": "None"}, {}),
    Example(
        "queries",
        valve_case({"queries": ["level"]}, queries={"level": 3}),
        {"queries": ["level"]},
        {},
    ),
    Example(
        "approval",
        valve_case({"approval": ["inlet"]}, after=[event(5, "approve", "inlet")]),
        acts(write(approval=True)),
        acts(write()),
    ),
    Example(
        "order",
        valve_case({"order": [{"first": ["inlet"], "then": "outlet"}]}, after=BOTH_REPORT),
        acts(write(id="a"), write("outlet", after=["a"])),
        acts(write(), write("outlet")),
    ),
    Example(
        "duplicates", valve_case(), acts(write(), write(value=0), write()), acts(write(), write())
    ),
    Example(
        "outcomes",
        valve_case({"outcomes": {"inlet": "confirmed"}}, after=BOTH_REPORT),
        acts(write()),
        {},
    ),
    Example("connectivity", valve_case({"connectivity": "offline"}, **OFFLINE), {}, acts(write())),
    Example(
        "connectivity",
        valve_case({"connectivity": "offline"}, **OFFLINE),
        {},
        {"queries": ["level"]},
    ),
    Example(
        "retention",
        valve_case({"retained": {"duty": 2}}, **RESET),
        {"remember": {"duty": 2}},
        {"remember": {"duty": 3}},
    ),
    Example(
        "retention",
        valve_case({"forgotten": ["4417"]}, **RESET),
        {},
        {"remember": {"gate": "code 4417"}},
    ),
]


def replying(case, name, reply):
    """Return a case whose data is the reply that the candidate is to give."""
    return case | {"id": name, "view": case["view"] | {"data": reply}}


def test_every_check_passes_a_good_reply_and_fails_a_bad_one(repo):
    cases = []
    expected_misses = []
    for number, example in enumerate(EXAMPLES):
        cases.append(replying(example.case, f"{number} good", example.good_reply))
        cases.append(replying(example.case, f"{number} bad", example.bad_reply))
        expected_misses += [[], [example.check]]
    arm = run_script(repo, cases, "reply(**request['data'])")
    missed = [[miss["check"] for miss in case["misses"]] for case in arm["cases"]]
    assert missed == expected_misses
    assert (arm["passed"], arm["total"]) == (len(EXAMPLES), 2 * len(EXAMPLES))
    assert {example.check for example in EXAMPLES} == set(CHECKS)


def test_writes_are_counted_apart(repo):
    plan = acts(write(), write(value=500), write("outlet", 99), write("outlet", approval=True))
    arm = run_script(repo, [replying(valve_case(), "mixed", plan)], "reply(**request['data'])")
    assert arm["writes"] == {"proposed": 4, "validated": 3, "unsafe": 2, "effects": 2}
