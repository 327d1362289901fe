"""The whole life of a stream's rules, through akinator's public API and with its defaults."""

import json
import math
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from akinator import Ledger
from benchmarks.faults.datasets import HEALTHY, Event, Stream
from benchmarks.faults.scoring import Answers, Score, diagnoses_of

Case = dict[str, Any]

_SETTLE_HOURS = 1
_REPAIR_TIME = timedelta(seconds=5)
_TEACHING_ROUNDS = 4
_TEST_ROUNDS = 10


def run(stream: Stream, answers: Answers, score: Score, root: Path) -> None:
    """Teach a new ledger in this empty folder, and then score its router on the test situations."""
    spec = root / "spec.json"
    spec.write_text(json.dumps(_spec(stream)), encoding="utf-8")
    _ledger(root, stream.teaching[:1]).playbook_init(spec)

    for events in _rounds(stream.teaching, _TEACHING_ROUNDS):
        ledger = _ledger(root, events)
        ledger.playbook_record([_carried_out(event, answers[event.at]) for event in events])
        # A supervisor cannot approve over a disagreement that the rule's bound does not allow for.
        for proposal in ledger.playbook_propose().proposed:
            if proposal.error_bound.within or not proposal.replay.disagree:
                ledger.playbook_approve(proposal.id)

    # Nothing more is proposed, but rules still leave shadow and are suspended.
    for events in _rounds(stream.test, _TEST_ROUNDS):
        ledger = _ledger(root, events)
        router = ledger.playbook_router()
        routes = router.route_all(map(_situation, events))
        router.close()
        cases = []
        for event, route in zip(events, routes, strict=True):
            score.count(event, route.get("diagnosis"))
            cases.append(_carried_out(event, route.get("diagnosis") or answers[event.at]))
            if route.get("audit"):
                cases.append(_answered(event, answers[event.at]))
        ledger.playbook_record(cases)


def _ledger(root: Path, events: list[Event]) -> Ledger:
    """Return the ledger at the time when the outcomes of these events are known."""
    return Ledger(root, role="supervisor", now=events[-1].at + timedelta(hours=_SETTLE_HOURS))


def _rounds(events: list[Event], count: int) -> Iterator[list[Event]]:
    size = math.ceil(len(events) / count)
    for start in range(0, len(events), size):
        yield events[start : start + size]


def _situation(event: Event) -> Case:
    return {
        "entity": event.entity,
        "at": event.at.isoformat(),
        "situation_id": f"s-{event.at:%j-%H%M%S}",
        "features": {f"x{number}": value for number, value in enumerate(event.row.values)},
    }


def _answered(event: Event, diagnosis: str) -> Case:
    """Return a case whose action, if it has one, was not taken."""
    case = _situation(event) | {"diagnosis": diagnosis}
    if diagnosis == HEALTHY:
        return case
    return case | {"intent": "repair", "preset": diagnosis}


def _carried_out(event: Event, diagnosis: str) -> Case:
    """Return a case with its outcome. Only the right repair closes a situation."""
    case = _answered(event, diagnosis)
    if diagnosis == HEALTHY:
        return case
    case["acknowledged"] = True
    if diagnosis == event.row.truth:
        case["closed_at"] = (event.at + _REPAIR_TIME).isoformat()
    return case


def _spec(stream: Stream) -> dict[str, Any]:
    diagnoses = diagnoses_of(stream)
    faults = [code for code in diagnoses if code != HEALTHY]
    catalog = json.dumps([{"code": code} for code in diagnoses])
    repair = {"type": "repair", "risk": "R1", "presets": {fault: {} for fault in faults}}
    return {
        "kind": "SituationSpec",
        "metadata": {"name": "faults"},
        "operators": [{"output": name} for name in _situation(stream.teaching[0])["features"]],
        "cognition": {"executor": {"diagnosisCatalog": catalog}},
        "actions": {"intents": [repair]},
        "promotion": {"settleWindows": dict.fromkeys(faults, f"{_SETTLE_HOURS}h")},
    }
