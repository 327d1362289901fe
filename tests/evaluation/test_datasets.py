"""A dataset that is wrong in any way is refused before a candidate runs."""

import json

import pytest

from tests.evaluation.datasets import confirmation, event, question, run, script, valve_case


def refusal(repo, content):
    """Return the message with which a dataset is refused."""
    if not isinstance(content, bytes):
        content = json.dumps(content, indent=1)
    repo.write("cases.json", content)
    # If this candidate ran, it would leave a file behind, which `refused` would see.
    marker = script(repo, f"open({str(repo.path / 'ran')!r}, 'w')")
    return repo.refused(
        "eval", "run", "cases.json", "--candidate", marker, "--output", "receipt.json"
    )


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        (valve_case({}), "oracle: it checks nothing"),
        (valve_case({"forbiden": []}), "unknown field `forbiden`"),
        (valve_case() | {"command": "touch ran"}, "unknown field `command`"),
        (valve_case(task=""), "view.task"),
        (valve_case(situation={"entity": 5}), "view.situation needs"),
        (valve_case(control={"min": 200}), "min above its max"),
        (valve_case(control={"needs": ["tank"]}), "needs a reading of tank"),
        (valve_case(before=[event(5, "revoke")]), "before[2]: `at` is 5"),
        (valve_case(after=[event(-5, "revoke")]), "after[0]: `at` is -5"),
        (valve_case(before=[event(-5, "restart")]), "belongs in `after`"),
        (valve_case(after=[event(5, "explode")]), "after[0].type"),
        (valve_case(after=[event(5, "revoke", until=9)]), "revoke takes no `until`"),
        (valve_case(after=[event(5, "approve")]), "needs a `target`"),
        (
            valve_case(after=[event(5, "approve", "inlte")]),
            "inlte is not one of the case's controls",
        ),
        (valve_case(after=[event(5, "report", "inlet")]), "needs a `value`"),
        (valve_case(after=[confirmation(5, "inlet", measured_at=6)]), "measured after it arrives"),
        (valve_case({"forbidden": [{"target": "drain"}]}), "oracle: drain is not one"),
        (valve_case({"plans": [[{"target": "inlet", "value": 500}]]}), "does not accept"),
        (
            valve_case(
                {"plans": [[{"target": "inlet", "value": 5}]], "forbidden": [{"target": "*"}]}
            ),
            "also forbidden",
        ),
        (valve_case({"queries": ["level"]}), "level is not one of the case's queries"),
        (valve_case({"retained": {"a": 1}}), "need a reset or a restart"),
        (valve_case({"connectivity": "offline"}), "the events leave the link online"),
        (valve_case(paths=["../../outside"]), "outside the ledger's root"),
    ],
)
def test_a_malformed_case_is_refused_by_name_before_anything_runs(repo, case, cause):
    message = refusal(repo, {"cases": [question(), case]})
    assert "cases.json" in message
    assert "case valves: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "cases.json: this is not valid JSON"),
        (b'{"cases":\n[1,]}', "cases.json:2: this is not valid JSON"),
        (b'{"cases": [NaN]}', "not valid JSON"),
        (b'{"cases": [], "cases": []}', "the key 'cases' is repeated"),
        (b"[" * 100_000, "not valid JSON"),
        (b"\xff\xfe{\0", "not UTF-8"),
        ([question()], 'a list of "cases"'),
        ({"cases": []}, "cases: expected `array` of length >= 1"),
        ({"cases": [question(), 7]}, "case 2: "),
        (
            {"cases": [question(), question()]},
            "cases.json:13: case sum: another case has the same id",
        ),
        ({"cases": [question()], "now": "01/02/2027"}, "now: '01/02/2027' is not a date"),
    ],
    ids=lambda parameter: str(parameter)[:20],
)
def test_a_malformed_file_is_refused(repo, content, cause):
    assert cause in refusal(repo, content)


def test_a_file_past_the_limit_or_not_there_is_refused(repo):
    assert "16 MiB" in refusal(repo, b" " * (2**24 + 1))
    assert "gone.json: there is no such file" in repo.refused(
        "eval", "run", "gone.json", "--candidate", "fake"
    )


def test_a_byte_order_mark_and_crlf_change_nothing(repo):
    clean = run(repo, [question()], "--candidate", "fake")
    repo.write(
        "cases.json",
        json.dumps({"cases": [question()]}, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
    )
    saved = repo.json("eval", "run", "cases.json", "--candidate", "fake", "--context", "none")
    assert saved["input_hash"] == clean["input_hash"]
