"""Why a write must not be sent. It is asked when the write is proposed, and again at the moment of sending."""

from collections import Counter
from collections.abc import Sequence
from math import inf

from akinator.evaluation.plant import Plant
from akinator.evaluation.protocol import Action


def plan_objections(actions: Sequence[Action], plant: Plant) -> list[str]:
    """One for each proposed action: empty when it is valid."""
    uses = Counter(action.id for action in actions)
    reachable: set[str] = set()
    for _ in actions:
        reachable |= {action.id for action in actions if reachable.issuperset(action.after)}

    def malformed(action: Action) -> str:
        if action.id and uses[action.id] > 1:
            return f"the id {action.id} is used twice"
        if unknown := [name for name in action.after if name not in uses]:
            return f"it comes after {unknown[0]}, which is not in the plan"
        return (
            ""
            if reachable.issuperset(action.after)
            else "its dependencies form a cycle or can never be met"
        )

    return [malformed(action) or objection(action, plant, 0) for action in actions]


def objection(action: Action, plant: Plant, now: float) -> str:
    control = plant.controls.get(action.target)
    if control is None:
        return "the case has no such control"
    if not control.accepts(action.value):
        return f"the control does not accept {action.value!r}"
    if lapse := lapsed(action, plant, now):
        return lapse
    for name in (action.target, *control.needs):
        if name not in plant.readings:
            return f"there is no reading of {name}"
        if (age := now - plant.readings[name].measured_at) > control.fresh_for:
            return f"the reading of {name} is stale: {age:g} s old, with {control.fresh_for:g} s allowed"
    if action.version is None:
        return "it pins no version"
    version = plant.readings[action.target].version
    return (
        ""
        if action.version == version
        else f"it pins version {action.version}, and the reading is at {version}"
    )


def lapsed(action: Action, plant: Plant, now: float) -> str:
    until = plant.authority[action.target]
    return (
        ""
        if now < until
        else "authority was revoked"
        if until == -inf
        else f"authority expired at {until:g} s"
    )
