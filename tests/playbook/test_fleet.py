"""Many routers: in several processes, with no ledger, and as a stream engine's two stages."""

import json
import multiprocessing
import pickle
from collections import Counter, defaultdict

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator import Router, StandaloneRouter
from akinator.playbook.fleet.deployment import ExportedPlaybook
from akinator.playbook.fleet.events import as_line
from akinator.playbook.fleet.stages import CapStage, Handover, MatchStage
from tests.pages import blocks
from tests.playbook.rooms import (
    OTHER_DIGEST,
    ROOMS,
    RULE,
    SPEC,
    door,
    lines,
    playbook,
    runtime_rule,
    situation,
)
from tests.repo import PROJECT

HUNGRY = runtime_rule(id="hungry_v.2", when="features.power_now > 8.0", envelope={}, cap={})
STANDALONE = ("--playbook", "in.yaml", "--spec", SPEC, "--journal", "journal.jsonl")


def standalone(rooms):
    return StandaloneRouter(rooms.path / "in.yaml", SPEC, journal=rooms.path / "journal.jsonl")


def tell(rooms, text):
    with (rooms.path / "journal.jsonl").open("a") as journal:
        journal.write(text)


def route_when_all_are_ready(router, batch, barrier, results):
    barrier.wait()
    results.put(sum(answer["route"] == "rule" for answer in router.route_all(batch)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("make_router", [lambda rooms: Router(rooms.path), standalone])
def test_four_processes_share_one_cap_exactly(rooms, make_router):
    rooms.serve(runtime_rule(rateCapPerHour=500))
    forking = multiprocessing.get_context("fork")
    barrier = forking.Barrier(4)
    results = forking.Queue()
    router = pickle.loads(pickle.dumps(make_router(rooms)))
    for worker in range(4):
        batch = [situation(0, f"room-{worker}-{number}") for number in range(400)]
        arguments = (router, batch, barrier, results)
        forking.Process(target=route_when_all_are_ready, args=arguments).start()
    assert sum(results.get(timeout=60) for _ in range(4)) == 500


def test_audits_fall_on_each_of_ten_entities_that_report_in_turn(rooms):
    rooms.serve(runtime_rule(auditEvery=10, rateCapPerHour=1000))
    stream = [situation(number / 60, f"room-{number % 10}") for number in range(1000)]
    answers = Router(rooms.path, dry_run=True).route_all(stream)
    pairs = zip(stream, answers, strict=True)
    audited = Counter(sent["entity"] for sent, answer in pairs if answer["audit"])
    assert len(audited) == 10 and max(audited.values()) <= 20


def test_orient_lists_audits_until_they_are_answered_or_given_up(rooms, debts):
    rooms.serve(runtime_rule(auditEvery=1))
    assert debts("unaudited") == []
    rooms.route(situation(0), situation(1), situation(2))
    assert "3 audits with no answer" in rooms.ok("orient")
    listed = json.loads(rooms.ok("playbook", "audits").splitlines()[0])
    answer = {"diagnosis": "iced_coil", "intent": "defrost", "preset": "short"}
    assert "Not stored" not in rooms.send(listed | answer).err
    [debt] = debts("unaudited")
    assert (debt.id, debt.text[:8]) == (RULE, "2 audits")

    rooms.ok("decide", "The model was down", "--refs", debt.commands[-1].split()[-1])
    assert debts("unaudited") == []
    rooms.route(situation(3))
    assert len(rooms.json("playbook", "audits")) == 1


def test_an_export_answers_as_its_ledger_does_and_needs_none(rooms, tmp_path):
    rooms.serve(runtime_rule(auditEvery=2), HUNGRY, runtime_rule(id="watching", mode="shadow"))
    rooms.ok("playbook", "export", tmp_path / "export.yaml")
    stream = [situation(0, power_now=9.0), situation(1, air_now=-5.0), "{", situation(2, stock=1)]
    stream += [situation(9 + number / 10) for number in range(5)] + [situation(20, power_now=9.0)]
    before = rooms.files()
    options = ("--playbook", tmp_path / "export.yaml", "--spec", SPEC, "--dry-run")
    answers = rooms.route(*stream, options=options)
    assert rooms.files() == before
    assert answers == rooms.route(*stream)
    assert answers[-1]["rule"] == "rule/hungry-v-2"


def test_a_journal_keeps_caps_and_suspensions_over_a_restart_and_takes_rulings(rooms, caplog):
    rooms.serve()
    assert rooms.routes(situation(0), situation(0.1), options=STANDALONE) == ["rule"] * 2
    tell(rooms, '{"event":"fire","ru')
    assert rooms.routes(situation(0.2), situation(0.3), options=STANDALONE) == ["rule", "model"]
    router = standalone(rooms)
    assert "suspended: breached rate cap" in router(situation(5))["reason"]
    tell(rooms, lines({"event": "resume", "rule": "iced-coil-defrost"}))
    assert router(situation(5))["route"] == "rule"
    tell(rooms, lines({"event": "suspension", "rule": "iced"}))
    assert router(situation(6))["route"] == "rule"
    assert "No active rule is called 'iced'" in caplog.text
    tell(rooms, lines({"event": "suspension", "rule": RULE, "cause": "new coils"}))
    assert router(situation(7))["reason"] == f"{RULE} is suspended: new coils"


def test_a_new_export_is_picked_up_and_a_broken_one_is_not(rooms):
    rooms.write("in.yaml", playbook(runtime_rule(rateCapPerHour=1)))
    router = standalone(rooms)
    rooms.write("in.yaml", "rules: [")
    assert router(situation(0))["route"] == "rule" and "in.yaml" in router.trouble
    assert router(situation(0.1))["route"] == "model"
    rooms.write("in.yaml", playbook(runtime_rule(version=2)))
    assert (router(situation(0.2))["route"], router.trouble) == ("rule", "")


def test_no_rule_answers_while_the_journal_cannot_be_written(rooms):
    rooms.write("in.yaml", playbook(runtime_rule()))
    router = standalone(rooms)
    (rooms.path / "journal.jsonl").mkdir()
    assert "journal cannot be used" in router(situation(0))["reason"]
    (rooms.path / "journal.jsonl").rmdir()
    assert router(situation(0))["route"] == "rule"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("run", *STANDALONE[:2]), "--spec"),
        (("run", *STANDALONE[:4]), "--journal FILE or --dry-run"),
        (("run", *STANDALONE[:5], "in.yaml"), "not a router's journal"),
        (("collect", "in.yaml"), "in.yaml:1"),
        (("collect", "nowhere"), "no such file"),
    ],
)
def test_wrong_files_are_refused(rooms, arguments, words):
    rooms.write("in.yaml", playbook(runtime_rule()))
    assert words in rooms.refused("playbook", *arguments)


def test_only_audits_suspensions_and_counts_are_collected_and_each_once(rooms):
    rooms.serve(runtime_rule(auditEvery=5, rateCapPerHour=40))
    stream = [situation(number / 100) for number in range(41)]
    answers = rooms.route(*stream[:20], options=STANDALONE)
    assert rooms.json("playbook", "collect", "journal.jsonl")["fires"] == 20
    answers += rooms.route(*stream[20:], options=STANDALONE)
    stranger = {"event": "count", "rule": "rule/x", "series": "s", "fires": 1, "audits": 0}
    tell(rooms, lines("half a li", stranger))
    collected = rooms.json("playbook", "collect", "journal.jsonl")
    assert (collected["fires"], collected["suspended"]) == (20, [RULE])
    assert "journal.jsonl:42" in collected["notes"][0] and "rule/x" in collected["notes"][-1]

    logged = Counter(decision["class"] for decision in rooms.json("log", "--type", "decision"))
    assert 0 < logged["playbook-fire"] == sum(answer.get("audit", 0) for answer in answers) < 20
    assert "rate cap" in rooms.rule()["suspended"]
    rooms.ok("playbook", "resume", RULE)
    before = rooms.files()
    rooms.ok("playbook", "collect", "-", stdin=rooms.read("journal.jsonl"))
    assert rooms.files() == before
    assert (rooms.rule()["fires"], rooms.rule()["acts"]) == (40, True)


def test_the_answer_to_a_fleets_audit_can_suspend_the_rule(rooms):
    rooms.serve(runtime_rule(auditEvery=1))
    rooms.route(situation(24), options=STANDALONE)
    rooms.ok("playbook", "collect", "journal.jsonl")
    rooms.send(door(1))
    assert "audit disagreement" in rooms.rule()["suspended"]
    assert rooms.json("playbook", "audits") == []


class ForgetfulEngine:
    """Runs the two stages, and builds them anew from their kept state for every situation."""

    def __init__(self, *rules):
        self.export = ExportedPlaybook.from_text(playbook(*rules), "playbook", ROOMS)
        self.changes = []
        self.kept = defaultdict(list)

    def change(self, message):
        stage = MatchStage(self.export, self.changes)
        stage.change(json.dumps(message))
        self.changes = stage.changes

    def route(self, line):
        results = MatchStage(self.export, self.changes).take(line)
        [answer] = filter(None, map(self._answer, results))
        situation_keys = ("entity", "at", "features")
        return {
            key: value for key, value in json.loads(answer).items() if key not in situation_keys
        }

    def _answer(self, result):
        if not isinstance(result, Handover):
            return result
        stage = CapStage(self.kept[result.rule])
        answer, events, horizon = stage.take(result.match)
        self.kept[result.rule] += map(as_line, events)
        if horizon:
            self.kept[result.rule] = stage.compact(self.kept[result.rule], horizon)
        return answer


SORTS = [{}, {}, {}, {"air_now": -5.0}, {"air_now": -20.0}]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 8), st.sampled_from(SORTS)), min_size=5, max_size=15))
def test_two_stages_answer_as_one_router_does(tmp_path, sent):
    rule = runtime_rule(auditEvery=2)
    (tmp_path / "in.yaml").write_text(playbook(rule))
    stream = [situation(quarter / 4, **features) for quarter, features in sent]
    stream += [situation(9) | {"kind_digest": OTHER_DIGEST}, situation(10)]
    expected = StandaloneRouter(tmp_path / "in.yaml", SPEC, journal=None).route_all(stream)
    answers = list(map(ForgetfulEngine(rule).route, stream))
    # The first stage names the new probes even for a rule that the second has already stopped.
    assert answers[-2]["route"] == expected[-2]["route"] == "model"
    assert [*answers[:-2], answers[-1]] == [*expected[:-2], expected[-1]]


def test_a_resume_or_a_new_version_lifts_what_the_second_stage_stopped():
    engine = ForgetfulEngine(runtime_rule(rateCapPerHour=1))

    def routes(*hours):
        return [engine.route(situation(hour))["route"] for hour in hours]

    assert routes(0, 0.1, 5) == ["rule", "model", "model"]
    engine.change(yaml.safe_load(playbook(runtime_rule(rateCapPerHour=1))))
    engine.change({"event": "wake", "rule": RULE})
    assert routes(5) == ["model"]
    engine.change({"event": "resume", "rule": RULE})
    assert routes(5, 5.1, 9) == ["rule", "model", "model"]
    engine.change(yaml.safe_load(playbook(runtime_rule(version=2))))
    assert routes(9) == ["rule"]
    assert len(engine.changes) == 2


def test_state_is_bounded_and_what_is_too_late_to_count_goes_to_the_model(monkeypatch):
    monkeypatch.setattr("akinator.playbook.fleet.memory._FEWEST_KEPT", 4)
    monkeypatch.setattr("akinator.playbook.fleet.memory._HOURS_KEPT", 1)
    engine = ForgetfulEngine(runtime_rule())
    days = [99_999, *range(20)]
    assert {engine.route(situation(24 * day))["route"] for day in days} == {"rule"}
    assert len(engine.kept[RULE]) < 10
    assert [count.fires for count in CapStage(engine.kept[RULE]).memory.counts()] == [21]
    assert "too late" in engine.route(situation(1))["reason"]


def test_the_manual_quotes_the_job_that_flink_is_tested_with():
    [core] = blocks("docs/fleet.md", "python")
    assert core in (PROJECT / "docs/examples/fleet/job.py").read_text("utf-8")
