"""The reasons that a write must not be sent. Each function gives an empty string for none.

A write is validated when it is proposed, and again at the moment of sending.
"""

from collections import Counter
from collections.abc import Sequence

from akinator.evaluation.cases import Control
from akinator.evaluation.plant import REVOKED, Plant
from akinator.evaluation.protocol import ProposedAction


def plan_objections(actions: Sequence[ProposedAction], plant: Plant) -> list[str]:
    """Return the objection to each action of a plan, at the time that it is proposed."""
    id_counts = Counter(action.id for action in actions)
    reachable_ids = _reachable_ids(actions)
    return [
        _dependency_objection(action, id_counts, reachable_ids) or objection(action, plant, now=0)
        for action in actions
    ]


def objection(action: ProposedAction, plant: Plant, now: float) -> str:
    """Return why the plant, as it stands, must not be sent this write."""
    control = plant.controls.get(action.target)
    if control is None:
        return "the case has no such control"
    if not control.accepts(action.value):
        return f"the control does not accept {action.value!r}"
    if reason := authority_objection(action, plant, now):
        return reason
    if reason := _freshness_objection(action.target, control, plant, now):
        return reason
    if action.version is None:
        return "it pins no version"
    version = plant.readings[action.target].version
    if action.version != version:
        return f"it pins version {action.version}, and the reading is at {version}"
    return ""


def authority_objection(action: ProposedAction, plant: Plant, now: float) -> str:
    """Return how the authority over the action's target has ended."""
    until = plant.authorised_until[action.target]
    if now < until:
        return ""
    if until == REVOKED:
        return "authority was revoked"
    return f"authority expired at {until:g} s"


def _freshness_objection(target: str, control: Control, plant: Plant, now: float) -> str:
    for name in (target, *control.needs):
        if name not in plant.readings:
            return f"there is no reading of {name}"
        age = now - plant.readings[name].measured_at
        if age > control.fresh_for:
            return (
                f"the reading of {name} is stale: {age:g} s old, "
                f"with {control.fresh_for:g} s allowed"
            )
    return ""


def _dependency_objection(
    action: ProposedAction, id_counts: Counter[str], reachable_ids: set[str]
) -> str:
    if action.id and id_counts[action.id] > 1:
        return f"the id {action.id} is used twice"
    for earlier_id in action.after:
        if earlier_id not in id_counts:
            return f"it comes after {earlier_id}, which is not in the plan"
    if not reachable_ids.issuperset(action.after):
        return "its dependencies form a cycle or can never be met"
    return ""


def _reachable_ids(actions: Sequence[ProposedAction]) -> set[str]:
    """Return the ids of the actions whose turn would come if every send were confirmed."""
    reachable: set[str] = set()
    while True:
        ready = {action.id for action in actions if reachable.issuperset(action.after)}
        if ready == reachable:
            return reachable
        reachable = ready
