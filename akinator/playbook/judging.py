"""Deciding whether the answer of each case was verified by what followed."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from akinator.playbook.cases import CaseStanding, PlaybookCase, in_event_order
from akinator.playbook.definition import UNKNOWN_DIAGNOSIS, PlaybookAnswer
from akinator.playbook.situations import spell_time
from akinator.playbook.spec import Spec

# A reading exactly at its tolerance passes, whatever binary arithmetic makes of it.
_ROUNDING = 1 + 1e-12
# The share by which a context feature may move, where the spec has no margin to say so.
_USUAL_WOBBLE = 0.1


class _Judgement(NamedTuple):
    """A standing, and why a case has it."""

    standing: CaseStanding
    reason: str


_VERIFIED = _Judgement("verified", "the situation closed and stayed closed")


def judge(cases: Iterable[PlaybookCase], spec: Spec, now: int) -> list[PlaybookCase]:
    """Fill in each case's standing as of `now`, and return the cases in event order."""
    ordered = in_event_order(cases)
    by_entity = defaultdict(list)
    for case in ordered:
        by_entity[case.situation.entity].append(case)
    for of_entity in by_entity.values():
        for occasion in _occasions(of_entity, spec):
            _judge_actions(occasion, spec, now)
            _overrule_untried(occasion)
            _explain_inaction(occasion, spec)
    return ordered


def _occasions(cases: list[PlaybookCase], spec: Spec) -> Iterable[list[PlaybookCase]]:
    """Group one entity's cases by the situation that they answer, and name each group."""
    for case in cases:
        case.occasion = f"{case.situation.entity} {case.situation.id or case.id}"
    for previous, case in pairwise(cases):
        have_ids = previous.situation.id and case.situation.id
        if not have_ids and _continues(previous, case, spec):
            case.occasion = previous.occasion

    groups = defaultdict(list)
    for case in cases:
        groups[case.occasion].append(case)
    return groups.values()


def _continues(previous: PlaybookCase, case: PlaybookCase, spec: Spec) -> bool:
    """Return whether a case came before the previous one closed, or its settle window ended."""
    if case.situation.at == previous.situation.at:
        return True
    if previous.sequel.closed_at:
        return case.situation.at < previous.sequel.closed_at
    longest = max(spec.settle.values(), default=0)
    window = spec.settle.get(previous.answer.diagnosis, longest)
    return case.situation.at < previous.situation.at + window


def _judge_actions(occasion: list[PlaybookCase], spec: Spec, now: int) -> None:
    """Give each answer to one situation its standing."""
    # Going backwards, this holds the next acknowledged action of each kind, already judged.
    next_actions: dict[PlaybookAnswer, PlaybookCase] = {}
    for case in reversed(occasion):
        case.standing, case.reason = _judgement(case, spec, now)
        if not case.answer.intent:
            continue
        if case.reported != "confirmed":
            _give_way_to_later_actions(case, next_actions.values())
        if case.standing in ("verified", "pending"):
            case.shifted = _shifted_context(case, spec)
        if case.sequel.acknowledged:
            next_actions[case.answer] = case


def _give_way_to_later_actions(case: PlaybookCase, later_actions: Iterable[PlaybookCase]) -> None:
    """Fail an action that another had to follow: the closing is to the later one's credit."""
    others = [
        later
        for later in later_actions
        if later.answer != case.answer and _is_still_open(case, later)
    ]
    if not others:
        return
    case.needed = next((other.answer for other in others if other.is_verified), None)
    if case.sequel.acknowledged:
        case.standing = "failed"
        case.reason = f"the situation stayed open until {others[0].answer}"


def _overrule_untried(occasion: list[PlaybookCase]) -> None:
    """Give `needed` to an action that was only named, as by an audit, beside one that worked."""
    verified_at = {case.situation.at: case.answer for case in occasion if case.is_verified}
    for case in occasion:
        if case.standing == "unknown" and not case.sequel.acknowledged:
            case.needed = verified_at.get(case.situation.at, case.needed)


def _explain_inaction(occasion: list[PlaybookCase], spec: Spec) -> None:
    """Give `needed` to the answers with no action that are no evidence against acting."""
    mending = next((case for case in occasion if case.is_verified), None)
    last_action = None
    for case in occasion:
        if case.answer.intent:
            last_action = case
        elif last_action and _waits_on(case, last_action):
            case.needed = last_action.needed or last_action.answer
        elif mending and _is_overruled_by(case, mending, spec):
            case.needed = mending.answer


def _waits_on(case: PlaybookCase, action: PlaybookCase) -> bool:
    """Return whether a case only repeats the diagnosis of an action that has yet to work."""
    return action.answer.diagnosis == case.answer.diagnosis and _is_still_open(action, case)


def _is_overruled_by(case: PlaybookCase, mending: PlaybookCase, spec: Spec) -> bool:
    """Return whether a case made no claim at all, and an action mended its situation soon."""
    if case.answer.diagnosis != UNKNOWN_DIAGNOSIS:
        return False
    delay = mending.situation.at - case.situation.at
    return delay <= spec.settle.get(mending.answer.diagnosis, 0)


def _is_still_open(case: PlaybookCase, later: PlaybookCase) -> bool:
    """Return whether a case's situation is known to have been open at a later case."""
    if later.situation.at == case.situation.at:
        return False
    if case.sequel.closed_at is not None:
        return later.situation.at < case.sequel.closed_at
    return bool(case.situation.id) and case.situation.id == later.situation.id


def _judgement(case: PlaybookCase, spec: Spec, now: int) -> _Judgement:
    """Return the standing that a case has on its own, without the answers around it."""
    sequel = case.sequel
    diagnosis = case.answer.diagnosis
    if not case.answer.intent:
        return _Judgement("no action", "")
    if case.reported == "confirmed":
        return _Judgement("verified", "its outcome was reported as confirmed")
    if case.reported == "failed":
        return _Judgement("failed", "its outcome was reported as failed")
    if not sequel.acknowledged:
        return _Judgement("unknown", "its action was not acknowledged")
    if diagnosis not in spec.settle:
        return _Judgement("unknown", f"the spec has no settle window for {diagnosis}")

    window_end = case.situation.at + spec.settle[diagnosis]
    if sequel.reopened_at is not None and sequel.reopened_at <= window_end:
        return _Judgement("failed", "the situation reopened inside the settle window")
    if sequel.closed_at is not None and sequel.closed_at > window_end:
        return _Judgement("failed", "the situation closed only after the settle window")
    # A situation that has closed may yet reopen.
    if now < window_end:
        return _Judgement("pending", f"the settle window runs until {spell_time(window_end)}")
    if sequel.closed_at is None:
        return _Judgement("failed", "the situation did not close inside the settle window")
    return _recovery_judgement(case, spec)


def _recovery_judgement(case: PlaybookCase, spec: Spec) -> _Judgement:
    """Return the standing of a case that closed in time and stayed closed."""
    check = spec.recovery.get(case.answer.diagnosis)
    if check is None:
        return _VERIFIED
    reading = case.sequel.closing.get(check.reading)
    # The baseline is taken at the decision, since a long trouble drags it along.
    baseline = case.situation.features.get(check.baseline)
    if reading is None or baseline is None:
        reason = f"the recovery check needs {check.baseline}, and {check.reading} at closing"
        return _Judgement("unknown", reason)
    if abs(reading - baseline) > check.tolerance * abs(baseline) * _ROUNDING:
        reason = f"{check.reading} closed at {reading:g}, not back at its baseline of {baseline:g}"
        return _Judgement("failed", reason)
    return _VERIFIED


def _shifted_context(case: PlaybookCase, spec: Spec) -> tuple[str, ...]:
    """Return the context features that closed far from both their earlier value and their normal.

    The recovery was then measured on another duty, as under a lower load, and may not be real.
    """
    before = case.situation.features
    closing = case.sequel.closing
    meant_to_move = spec.recovery_reading(case.answer.diagnosis)
    wobble = spec.margin or _USUAL_WOBBLE
    shifted = []
    for name in spec.context:
        if name == meant_to_move or name not in before or name not in closing:
            continue
        normal = before.get(spec.baselines.get(name, name), before[name])
        references = (before[name], normal)
        if all(abs(closing[name] - value) > wobble * abs(value) for value in references):
            shifted.append(name)
    return tuple(shifted)
