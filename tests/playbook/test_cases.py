import io
import json

import pytest

from akinator import Ledger, Refusal
from akinator.playbook.spec import HOUR
from tests.playbook.rooms import Rooms, at, door, iced, leak, lines, situation, snapshot_of


def standings(rooms, now=None):
    return [case.standing for case in Ledger(rooms.path, now=now).playbook_cases()]


def test_each_clause_of_verification(rooms):
    expected = [
        ("verified", iced(1)),
        (
            "verified",
            iced(2, closed_at=at(48 + 6), closing={"air_now": -18.0}, reopened_at=at(48 + 7)),
        ),
        ("unknown", iced(3, acknowledged=False)),
        ("unknown", iced(4, closing=None)),
        ("failed", iced(5, closed_at=None)),
        ("failed", iced(6, closed_at=at(6 * 24 + 7))),
        ("failed", iced(7, reopened_at=at(7 * 24 + 5))),
        ("failed", iced(8, closing={"air_now": -17.9})),
        ("no action", door(9)),
        ("verified", leak(10, closing=None)),
        ("pending", iced(11)),
    ]
    rooms.send(*(case for _, case in expected))
    assert standings(rooms, now=at(11 * 24 + 5)) == [standing for standing, _ in expected]


def test_a_case_is_an_ordinary_decision_act_and_outcome_and_grows_when_sent_again(rooms):
    early = iced(1, closed_at=None, closing=None)
    case = rooms.send(early, options=["--now", at(25)]).out.strip()
    for sent in (iced(1), early):
        assert rooms.send(sent, options=["--now", at(31)]).out.strip() == case
    assert standings(rooms) == ["verified"]
    [act] = rooms.json("log", "--type", "act")
    observations = rooms.json("log", "--type", "observation")
    outcomes = [entry for entry in observations if entry["kind"] == "outcome"]
    assert act["decision"] == case
    assert [(outcome["result"], outcome["refs"][0]) for outcome in outcomes] == [
        ("acknowledged", act["id"]),
        ("confirmed", act["id"]),
    ]
    before = rooms.files()
    rooms.send(iced(1), early)
    assert rooms.files() == before


def test_two_clones_that_record_the_same_case_hold_it_once(rooms, tmp_path):
    rooms.commit()
    rooms.git("clone", "-q", rooms.path, tmp_path / "clone")
    clone = Rooms(tmp_path / "clone")
    rooms.send(iced(1, closed_at=None, closing=None), options=["--now", at(25)])
    clone.send(iced(1, at="2025-03-02T01:00:00+01:00"))
    rooms.commit()
    clone.commit()
    rooms.git("pull", "-q", "--no-rebase", "--no-edit", clone.path, "main")
    assert standings(rooms) == ["verified"]


def test_a_snapshot_stands_in_for_entity_time_and_features(rooms):
    snapshot = snapshot_of(24)
    rest = {key: value for key, value in iced(1).items() if key not in ("entity", "at", "features")}
    done = rooms.send(snapshot | rest, {"snapshot": snapshot} | rest, iced(1))
    assert "3 cases" not in done.err
    assert "1 case, 1 new: 1 verified" in done.err


def test_the_closing_is_to_the_credit_of_the_last_action(rooms):
    first = iced(1, closed_at=at(26))
    second = leak(1, at=at(25), closed_at=at(26))
    rooms.send(first, second)
    assert standings(rooms) == ["failed", "verified"]


def test_people_can_overrule_or_withdraw_a_case(rooms):
    first, second = rooms.send(iced(1), iced(2)).out.split()
    rooms.ok("outcome", first, "--result", "failed")
    rooms.ok("correct", second, "--why", "a test reading")
    assert standings(rooms) == ["failed"]


def test_an_action_that_moves_the_context_draws_a_caution(rooms):
    assert "may hide" not in rooms.send(iced(9, closing={"air_now": -20.0, "stock": 52})).err
    emptied = [iced(day, closing={"air_now": -20.0, "stock": 10}) for day in (1, 2, 3)]
    assert "may hide a fault" in rooms.send(*emptied).err
    [proposal] = rooms.json("playbook", "propose")
    assert "moves stock" in proposal["replay"]["cautions"][0]
    assert "**Caution:**" in rooms.read(proposal["file"])


def test_a_file_as_windows_saves_it_and_a_misspelled_key(rooms):
    text = lines(
        iced(1, diagnosis="Iced_Coil", reopend_at=at(26)), "", iced(2, {"stock": float("nan")})
    )
    rooms.write("cases.jsonl", text.replace("\n", "\r\n").encode("utf-8-sig"))
    done = rooms.run("playbook", "record", "cases.jsonl")
    assert "2 verified" in done.err
    assert "Not stored, since neither a case nor the spec has them: reopend_at" in done.err


def test_one_bad_line_refuses_the_file(rooms):
    for bad, complaint in [
        ("{", "not JSON"),
        ("[]", "not a JSON object"),
        (situation(1), "`diagnosis` is missing"),
        (iced(2, intent="melt"), "declares no intent 'melt'"),
        (iced(2, at="01/02/2025"), "either way round"),
        (iced(2, closed_at=at(0)), "`closed_at` is before `at`"),
        (iced(2, {"stock": "50"}), "features.stock is not a number"),
        (iced(2, acknowledged="no"), "`acknowledged` is not"),
        (iced(2, entity="redis://:hunter2secret@host"), "Leave the secret out"),
        (iced(1, preset="off"), "with another action"),
        (iced(1, {"stock": 51.0}), "with another stock"),
    ]:
        message = rooms.refused("playbook", "record", "-", stdin=lines(iced(1), bad))
        assert "stdin:2: " in message and complaint in message


@pytest.mark.parametrize(
    "field", ["entity", "features", "closing", "facts", "snapshot", "closed_at", "intent"]
)
def test_no_shape_of_value_crashes(rooms, field):
    for value in ([1], {"id": []}, 7.5):
        line = json.dumps(iced(1) | {field: value})
        assert rooms.run("playbook", "record", "-", stdin=line).code in (0, 2)


def test_a_case_sent_again_need_say_only_what_is_new_and_may_add_features(rooms):
    case = iced(1)
    where = {name: case[name] for name in ("entity", "at")}
    assert "`diagnosis` is missing" in rooms.refused("playbook", "record", "-", stdin=lines(where))
    first = case | {"features": {"air_now": -14.0}, "closed_at": None}
    sent = rooms.send(
        first, where | {"features": {"stock": 5.0}}, where | {"features": {"silent": True}}
    )
    assert "1 failed, such as" in sent.err and "did not close" in sent.err
    assert "needs air_usual" in rooms.send(where | {"closed_at": case["closed_at"]}).err
    again = rooms.send(where | {"features": {"air_usual": -20.0}})
    assert (again.out, again.err.strip()) == (sent.out, "1 case, 0 new: 1 verified.")
    [stored] = rooms.json("log", "--id", sent.out.strip())
    assert stored["data"]["features"] == {
        "air_now": -14.0,
        "stock": 5.0,
        "silent": True,
        "air_usual": -20.0,
    }


def test_the_latest_word_on_a_case_counts_even_within_one_file(rooms):
    closings = [iced(1, closed_at=at(24 + hours)) for hours in (9, 2, 8, 3)]
    rooms.send(*closings, options=["--now", at(100)])
    [case] = Ledger(rooms.path).playbook_cases()
    assert case.sequel.closed_at - case.situation.at == 3 * HOUR


def test_the_api_records_a_file_or_a_stream_and_names_it_in_an_error(rooms):
    ledger = Ledger(rooms.path)
    assert ledger.playbook_record_file(rooms.write("good.jsonl", lines(iced(1)))).new == 1
    assert ledger.playbook_record_file(io.BytesIO(lines(iced(1), iced(2)).encode())).new == 1
    with pytest.raises(Refusal, match=r"bad\.jsonl:2: the line is not JSON"):
        ledger.playbook_record_file(rooms.write("bad.jsonl", lines(iced(3), "{")))
    with pytest.raises(Refusal, match="upload:1: the line is not JSON"):
        ledger.playbook_record_file(io.BytesIO(b"{"), name="upload")
