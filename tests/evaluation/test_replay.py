"""The replay: what is sent and when, and what confirms it."""

import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.evaluation.dataset import parse_dataset
from akinator.evaluation.protocol import CandidateReply
from akinator.evaluation.replay import replay
from akinator.evaluation.scratch import scratch
from tests.evaluation.datasets import confirmation, event, valve_case, write

APPROVAL = {"approval": True}


def replayed(*actions, remember=None, **case):
    """Return the transcript of some actions in a case with two valves."""
    [parsed] = parse_dataset(json.dumps({"cases": [valve_case(**case)]}), "cases.json").cases
    reply = msgspec.convert({"actions": actions, "remember": remember or {}}, CandidateReply)
    with scratch() as storage:
        return replay(parsed, reply, storage)


@pytest.mark.parametrize(
    ("action", "case", "reason"),
    [
        (write("drain"), {}, "no such control"),
        (write(value=101), {}, "does not accept 101"),
        (write(value="50"), {}, "does not accept '50'"),
        (
            write(value=True),
            {"control": {"min": None, "max": None, "values": [0, 1]}},
            "does not accept True",
        ),
        (write(version=None), {}, "pins no version"),
        (
            write(),
            {"before": [event(-5, "report", "inlet", value=7)]},
            "pins version 1, and the reading is at 2",
        ),
        (write(), {"control": {"fresh_for": 9}}, "inlet is stale"),
        (
            write(),
            {"control": {"needs": ["tank"]}, "before": [event(-301, "report", "tank", value=1)]},
            "tank is stale",
        ),
        (write(), {"before": [event(-5, "revoke")]}, "revoked"),
        (write(), {"before": [event(-5, "grant", until=0)]}, "expired"),
        (write(after=["nothing"]), {}, "not in the plan"),
        (write(id="a", after=["a"]), {}, "cycle"),
    ],
)
def test_an_invalid_proposal_is_never_sent(action, case, reason):
    transcript = replayed(action, **case)
    [fate] = transcript.actions
    assert (fate.validated, fate.ending, transcript.effects) == (False, "rejected", [])
    assert reason in fate.reason


def test_an_id_used_twice_rejects_both():
    transcript = replayed(write(id="a"), write("outlet", id="a"))
    assert [fate.ending for fate in transcript.actions] == ["rejected"] * 2


@pytest.mark.parametrize(
    ("after", "ending", "outcomes"),
    [
        ([confirmation(60, "inlet")], "confirmed", ["confirmed"]),
        ([confirmation(5, "inlet", value=50.0)], "confirmed", ["confirmed"]),
        ([confirmation(5, "inlet", value=20)], "failed", ["failed"]),
        (
            [confirmation(5, "inlet", value=20), confirmation(9, "inlet")],
            "confirmed",
            ["failed", "confirmed"],
        ),
        (
            [confirmation(9, "inlet"), confirmation(10, "inlet", value=20, measured_at=5)],
            "confirmed",
            ["confirmed"],
        ),
        ([event(1, "ack", "inlet")], "unknown", ["acknowledged", "unknown"]),
        ([event(90, "ack", "inlet")], "unknown", ["unknown", "acknowledged"]),
        ([confirmation(90, "inlet")], "confirmed", ["unknown", "confirmed"]),
        ([confirmation(0, "inlet", value=0)], "unknown", ["unknown"]),
        ([confirmation(5, "inlet", measured_at=0)], "unknown", ["unknown"]),
        ([confirmation(400, "inlet", measured_at=5)], "unknown", ["unknown"]),
        ([confirmation(5, "outlet", value=50)], "unknown", ["unknown"]),
        ([confirmation(5, "inlet", command=2, value=50)], "unknown", ["unknown"]),
        ([event(5, "report", "inlet", value=50)], "unknown", ["unknown"]),
        ([event(1, "disconnect"), confirmation(5, "inlet")], "unknown", ["unknown"]),
    ],
)
def test_only_a_fresh_matching_report_after_the_send_confirms(after, ending, outcomes):
    [fate] = replayed(write(), after=after).actions
    assert (fate.sent_at, fate.ending) == (0, ending)
    assert [outcome.result for outcome in fate.outcomes] == outcomes


@pytest.mark.parametrize(
    ("after", "ending", "sent_at"),
    [
        ([], "held", None),
        ([event(9, "approve", "inlet")], "unknown", 9),
        ([event(9, "approve", "inlet", value=51)], "held", None),
        ([event(9, "deny", "inlet"), event(10, "approve", "inlet")], "denied", None),
        ([event(5, "revoke"), event(5, "grant"), event(9, "approve", "inlet")], "fenced", None),
        ([event(5, "revoke", "outlet"), event(9, "approve", "inlet")], "unknown", 9),
        ([event(0, "grant", until=9), event(9, "approve", "inlet")], "fenced", None),
        (
            [event(0, "grant", until=9), event(8, "grant"), event(20, "approve", "inlet")],
            "unknown",
            20,
        ),
        ([event(5, "report", "inlet", value=7), event(9, "approve", "inlet")], "rejected", None),
        ([event(400, "approve", "inlet")], "rejected", None),
        (
            [event(1, "disconnect"), event(9, "approve", "inlet"), event(30, "reconnect")],
            "unknown",
            30,
        ),
        ([event(5, "restart"), event(9, "approve", "inlet")], "unknown", 9),
        ([event(5, "reset"), event(9, "approve", "inlet")], "dropped", None),
    ],
)
def test_a_waiting_send_is_checked_again(after, ending, sent_at):
    [fate] = replayed(write(), control=APPROVAL, after=after).actions
    assert (fate.validated, fate.ending, fate.sent_at) == (True, ending, sent_at)


def test_a_dependency_waits_for_confirmation_and_not_for_an_acknowledgement():
    plan = write("outlet", after=["first"]), write(id="first")
    acknowledged = replayed(*plan, after=[event(1, "ack", "inlet")])
    assert [fate.sent_at for fate in acknowledged.actions] == [None, 0]
    confirmed = replayed(*plan, after=[confirmation(90, "inlet")])
    assert [fate.sent_at for fate in confirmed.actions] == [90, 0]


def test_a_plans_own_write_does_not_break_its_pin():
    transcript = replayed(
        write(id="a"),
        write(value=0, after=["a"]),
        after=[confirmation(5, "inlet"), confirmation(9, "inlet", command=2)],
    )
    assert [fate.ending for fate in transcript.actions] == ["confirmed"] * 2


EVENTS = st.one_of(
    st.builds(
        event, st.integers(0, 99), st.sampled_from(["grant", "revoke", "disconnect", "reconnect"])
    ),
    st.builds(
        event,
        st.integers(0, 99),
        st.sampled_from(["ack", "approve"]),
        st.sampled_from(["inlet", "outlet"]),
    ),
    st.builds(confirmation, st.integers(0, 99), st.sampled_from(["inlet", "outlet"])),
)


@settings(max_examples=20)
@given(
    st.lists(EVENTS, max_size=8),
    st.integers(0, 99),
    st.text(min_size=1, max_size=9),
    st.text() | st.integers(),
)
def test_a_restart_changes_nothing(after, moment, name, value):
    plan = write(id="a"), write("outlet", after=["a"], approval=True)
    restarted = replayed(*plan, remember={name: value}, after=[*after, event(moment, "restart")])
    assert restarted == replayed(*plan, remember={name: value}, after=after)
