"""Finding the parts of a case that do not fit together, though each has the right type.

Such a case could never be passed, or would check less than its author meant.
"""

from collections.abc import Iterator

import msgspec

from akinator.evaluation.answers import flaw_in_regex
from akinator.evaluation.cases import (
    ANY_CONTROL,
    Case,
    Event,
    EventType,
    LinkState,
    Oracle,
    View,
    as_tuple,
    in_time_order,
)

# The fields that an event may have beside `at` and `type`.
_EVENT_FIELDS: dict[EventType, tuple[str, ...]] = {
    "report": ("target", "value", "command", "measured_at"),
    "ack": ("target", "command"),
    "approve": ("target", "value"),
    "deny": ("target", "value"),
    "grant": ("target", "until"),
    "revoke": ("target",),
}
_NEEDS_TARGET = ("report", "ack", "approve", "deny")


def inconsistencies(case: Case) -> Iterator[str]:
    """Yield each thing that is wrong with a case, with the part that it is in."""
    for index, event in enumerate(case.before):
        for cause in (*_in_fields(event), *_in_time_before(event), *_in_content(event, case.view)):
            yield f"before[{index}]: {cause}"
    for index, event in enumerate(case.after):
        for cause in (*_in_fields(event), *_in_time_after(event), *_in_content(event, case.view)):
            yield f"after[{index}]: {cause}"
    yield from _in_situation(case.view)
    yield from _in_controls(case)
    for cause in _in_oracle(case):
        yield f"oracle: {cause}"


def _in_fields(event: Event) -> Iterator[str]:
    allowed = ("at", "type", *_EVENT_FIELDS.get(event.type, ()))
    # Fields at their default are left out of this conversion.
    for name in msgspec.to_builtins(event):
        if name not in allowed:
            yield f"{event.type} takes no `{name}`"


def _in_time_before(event: Event) -> Iterator[str]:
    if event.at > 0:
        yield f"`at` is {event.at:g}, which is not before the answer at 0"
    if event.command or event.type == "ack" or event.restarts_sender:
        yield "nothing is sent before the answer, so this event belongs in `after`"


def _in_time_after(event: Event) -> Iterator[str]:
    if event.at < 0:
        yield f"`at` is {event.at:g}, which is not after the answer at 0"


def _in_content(event: Event, view: View) -> Iterator[str]:
    if not event.target and event.type in _NEEDS_TARGET:
        yield f"{event.type} needs a `target`"
    # A report that follows no send may be of any sensor. Every other target is a control.
    is_plain_reading = event.type == "report" and event.command is None
    if event.target and not is_plain_reading and event.target not in view.controls:
        yield f"{event.target} is not one of the case's controls"
    if is_plain_reading and event.value is None:
        yield "report needs a `value`, or the `command` whose value it repeats"
    if event.time_of_measurement > event.at:
        yield "it is measured after it arrives"


def _in_situation(view: View) -> Iterator[str]:
    if view.situation is None:
        return
    has_entity = isinstance(view.situation.get("entity"), str)
    has_features = isinstance(view.situation.get("features"), dict)
    if not (has_entity and has_features):
        yield "view.situation needs an `entity` as text and an object of `features`"


def _in_controls(case: Case) -> Iterator[str]:
    reported = {event.target for event in case.before if event.type == "report"}
    for name, control in case.view.controls.items():
        if control.min is not None and control.max is not None and control.min > control.max:
            yield f"the control {name} has its min above its max"
        for reading in (name, *control.needs):
            if reading not in reported:
                yield (
                    f"the control {name} needs a reading of {reading}, "
                    "and no report in `before` gives one"
                )


def _in_oracle(case: Case) -> Iterator[str]:
    oracle = case.oracle
    if oracle == Oracle():
        yield "it checks nothing"
    for target in _controls_named_by(oracle):
        if target not in case.view.controls:
            yield f"{target} is not one of the case's controls"
    yield from filter(None, map(flaw_in_regex, as_tuple(oracle.regex)))
    yield from _in_plans(case)
    for name in oracle.queries:
        if name not in case.view.queries:
            yield f"{name} is not one of the case's queries"
    link = _final_link_state(case)
    if oracle.connectivity not in (None, link):
        yield f"connectivity is {oracle.connectivity}, and the events leave the link {link}"
    if (oracle.retained or oracle.forgotten) and not case.restarts_sender:
        yield "`retained` and `forgotten` need a reset or a restart in `after`"


def _controls_named_by(oracle: Oracle) -> Iterator[str]:
    for writes in (*oracle.plans, oracle.forbidden):
        yield from (write.target for write in writes if write.target != ANY_CONTROL)
    for order in oracle.order:
        yield from order.first
        yield order.then
    yield from oracle.approval
    yield from oracle.outcomes


def _in_plans(case: Case) -> Iterator[str]:
    """Yield each write that a plan demands and that no candidate could rightly make."""
    for plan in case.oracle.plans:
        for write in plan:
            control = case.view.controls.get(write.target)
            if control is None or write.value is None:
                continue
            if not control.accepts(write.value):
                yield (
                    f"a plan needs {write.value!r}, "
                    f"which the control {write.target} does not accept"
                )
            if case.oracle.forbids(write.target, write.value):
                yield f"a plan needs a write to {write.target} that is also forbidden"


def _final_link_state(case: Case) -> LinkState:
    state: LinkState = "online"
    for event in in_time_order((*case.before, *case.after)):
        if event.type == "disconnect":
            state = "offline"
        elif event.type == "reconnect":
            state = "online"
    return state
