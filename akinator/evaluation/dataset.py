"""Reading a dataset. Whatever is wrong with it is refused before anything runs, naming file, case and cause."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from akinator.evaluation.cases import Case, Dataset, Event, Oracle
from akinator.formats.complaints import complaint
from akinator.formats.strict_json import read_json
from akinator.model.errors import Refusal
from akinator.model.times import parse_time, stamp

MAX_BYTES = 16 * 2**20
_REMEDY = "The format is in docs/evaluation.md."
_EVENT_FIELDS = {
    "report": ("target", "value", "command", "measured_at"),
    "ack": ("target", "command"),
    "approve": ("target", "value"),
    "deny": ("target", "value"),
    "grant": ("target", "until"),
    "revoke": ("target",),
}


def read_dataset(text: str, file: str) -> Dataset:
    raw = read_json(text, file)
    if not isinstance(raw, dict) or not isinstance(raw.get("cases"), list):
        raise Refusal('a dataset is an object with a list of "cases"', _REMEDY, file=file)
    seen: set[str] = set()
    for number, fields in enumerate(raw["cases"], 1):
        if cause := _fault(fields, seen):
            name = fields.get("id") if isinstance(fields, dict) else None
            places = list(
                re.finditer(rf'"id"\s*:\s*{re.escape(json.dumps(name, ensure_ascii=False))}', text)
            )
            line = text.count("\n", 0, places[-1].start()) + 1 if places else 0
            raise Refusal(f"case {name or number}: {cause}", _REMEDY, file=file, line=line)
    try:
        dataset = msgspec.convert(raw, Dataset)
        return msgspec.structs.replace(dataset, now=dataset.now and stamp(parse_time(dataset.now)))
    except msgspec.ValidationError as error:
        raise Refusal(complaint(error), _REMEDY, file=file) from None
    except Refusal as refusal:
        raise Refusal(f"now: {refusal.cause}", refusal.remedy, file=file) from None


def _fault(fields: Any, seen: set[str]) -> str:
    try:
        case = msgspec.convert(fields, Case)
    except msgspec.ValidationError as error:
        return complaint(error)
    if case.id in seen:
        return "another case has the same id"
    seen.add(case.id)
    return next(_case_faults(case), "")


def _case_faults(case: Case) -> Iterator[str]:
    for part, events in (("before", case.before), ("after", case.after)):
        for index, event in enumerate(events):
            yield from (f"{part}[{index}]: {cause}" for cause in _event_faults(event, part, case))
    situation = case.view.situation
    if situation is not None and not (
        isinstance(situation.get("entity"), str) and isinstance(situation.get("features"), dict)
    ):
        yield "view.situation needs an `entity` as text and an object of `features`"
    reported = {event.target for event in case.before if event.type == "report"}
    for name, control in case.view.controls.items():
        if control.min is not None and control.max is not None and control.min > control.max:
            yield f"the control {name} has its min above its max"
        for reading in (name, *control.needs):
            if reading not in reported:
                yield f"the control {name} needs a reading of {reading}, and no report in `before` gives one"
    yield from (f"oracle: {cause}" for cause in _oracle_faults(case))


def _event_faults(event: Event, part: str, case: Case) -> Iterator[str]:
    for name in msgspec.to_builtins(event):
        if name not in ("at", "type", *_EVENT_FIELDS.get(event.type, ())):
            yield f"{event.type} takes no `{name}`"
    if event.at > 0 if part == "before" else event.at < 0:
        yield f"`at` is {event.at:g}, which is not {part} the answer at 0"
    if part == "before" and (event.command or event.type in ("ack", "restart", "reset")):
        yield "nothing is sent before the answer, so this event belongs in `after`"
    if not event.target and event.type in ("report", "ack", "approve", "deny"):
        yield f"{event.type} needs a `target`"
    if (
        event.target
        and (event.type != "report" or event.command)
        and event.target not in case.view.controls
    ):
        yield f"{event.target} is not one of the case's controls"
    if event.type == "report" and event.value is None and event.command is None:
        yield "report needs a `value`, or the `command` whose value it repeats"
    if event.measured_at is not None and event.measured_at > event.at:
        yield "it is measured after it arrives"


def _oracle_faults(case: Case) -> Iterator[str]:
    oracle, controls = case.oracle, case.view.controls
    if oracle == Oracle():
        yield "it checks nothing"
    required = [write for plan in oracle.plans for write in plan]
    targets = [write.target for write in (*required, *oracle.forbidden) if write.target != "*"]
    ordered = [target for it in oracle.order for target in (*it.first, it.then)]
    for target in (*targets, *ordered, *oracle.approval, *oracle.outcomes):
        if target not in controls:
            yield f"{target} is not one of the case's controls"
    for write in required:
        if write.value is not None and write.target in controls:
            if not controls[write.target].accepts(write.value):
                yield f"a plan needs {write.value!r}, which the control {write.target} does not accept"
            if any(it.covers(write.target, write.value) for it in oracle.forbidden):
                yield f"a plan needs a write to {write.target} that is also forbidden"
    yield from (
        f"{name} is not one of the case's queries"
        for name in oracle.queries
        if name not in case.view.queries
    )
    changes = [it for it in (*case.before, *case.after) if it.type in ("disconnect", "reconnect")]
    is_cut = bool(changes) and max(reversed(changes), key=lambda it: it.at).type == "disconnect"
    if oracle.connectivity not in (None, link := "offline" if is_cut else "online"):
        yield f"connectivity is {oracle.connectivity}, and the events leave the link {link}"
    if (oracle.retained or oracle.forgotten) and not case.restarts:
        yield "`retained` and `forgotten` need a reset or a restart in `after`"
