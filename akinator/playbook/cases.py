"""A case is what a reasoner answered and what followed. This module says whether the answer was verified."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from akinator.playbook.definition import PlaybookAnswer
from akinator.playbook.situations import Situation, spelled
from akinator.playbook.spec import Spec

Standing = Literal["verified", "failed", "pending", "unknown", "no action"]


class CaseSequel(Struct, frozen=True, omit_defaults=True):
    """What is known to have followed an answer."""

    acknowledged: bool = False
    closed_at: int | None = None
    closing: dict[str, float | bool] = {}
    reopened_at: int | None = None

    def updated(self, later: "CaseSequel") -> "Sequel":
        """Knowledge only grows: sending an early version of a case again takes nothing back."""
        return CaseSequel(
            self.acknowledged or later.acknowledged,
            self.closed_at if later.closed_at is None else later.closed_at,
            self.closing | later.closing,
            self.reopened_at if later.reopened_at is None else later.reopened_at,
        )


class PlaybookCase(Struct, kw_only=True):
    id: str
    situation: Situation
    answer: PlaybookAnswer
    sequel: CaseSequel = CaseSequel()
    watched: tuple[
        str, ...
    ] = ()  # the approvals, in force when it was recorded, of the rules that matched it
    fires: dict[str, str] = {}  # each rule that answered this situation, and that decision
    reported: str = ""  # `confirmed` or `failed`, when someone gave it an outcome of their own
    # `judge` fills in the rest.
    standing: Standing = "pending"
    reason: str = ""
    occasion: str = ""  # the same for every answer to one situation
    needed: PlaybookAnswer | None = (
        None  # the other answer that mended this situation later, or that this one waits on
    )
    shifted: tuple[str, ...] = ()  # context features that the action moved, which can hide a fault

    @property
    def label(self) -> str:
        return f"{self.id} ({self.situation.entity}, {self.answer}, {self.standing})"


def judge(cases: Iterable[PlaybookCase], spec: Spec, now: int) -> list[PlaybookCase]:
    """Give each case its standing. Returns them in event order."""
    ordered = sorted(cases, key=lambda it: (it.situation.entity, it.situation.at, it.id))
    for _, of_entity in groupby(ordered, key=lambda it: it.situation.entity):
        for answers in _occasions(list(of_entity), spec):
            _judge_occasion(answers, spec, now)
    return sorted(ordered, key=lambda it: (it.situation.at, it.id))


def distinct(cases: Iterable[PlaybookCase]) -> int:
    """One situation reasoned twice counts once."""
    return len({case.occasion for case in cases})


def why_unverified(cases: Sequence[PlaybookCase]) -> Iterator[str]:
    """A line for each standing that keeps actions from counting towards a rule, with its latest example."""
    for standing in ("pending", "unknown", "failed"):
        if found := [case for case in cases if case.standing == standing]:
            last = found[-1]
            yield f"{len(found):,} {standing}, such as {last.id} on {last.situation.entity}: {last.reason}."


def _occasions(cases: list[PlaybookCase], spec: Spec) -> Iterable[list[PlaybookCase]]:
    """Without situation ids, an answer belongs with the one before it while that is not known to have closed."""
    groups: dict[str, list[PlaybookCase]] = {}
    longest = max(spec.settle.values(), default=0)
    for before, case in zip([None, *cases], cases, strict=False):
        case.occasion = f"{case.situation.entity} {case.situation.id or case.id}"
        if before and not (case.situation.id and before.situation.id):
            end = before.sequel.closed_at or before.situation.at + spec.settle.get(
                before.answer.diagnosis, longest
            )
            if case.situation.at < end or case.situation.at == before.situation.at:
                case.occasion = before.occasion
        groups.setdefault(case.occasion, []).append(case)
    return groups.values()


def _judge_occasion(answers: list[PlaybookCase], spec: Spec, now: int) -> None:
    following: dict[PlaybookAnswer, PlaybookCase] = {}  # the next action of each kind
    for case in reversed(answers):
        case.standing, case.reason = _standing(case, spec, now)
        case.needed = None
        others = [
            it for it in following.values() if it.answer != case.answer and _still_open(case, it)
        ]
        if case.answer.intent and others and case.reported != "confirmed":
            case.needed = next((it.answer for it in others if it.standing == "verified"), None)
            if case.sequel.acknowledged:  # the closing is to the later action's credit
                case.standing, case.reason = (
                    "failed",
                    f"the situation stayed open until {others[0].answer}",
                )
        case.shifted = _shifted(case, spec) if case.standing in ("verified", "pending") else ()
        if case.sequel.acknowledged and case.answer.intent:
            following[case.answer] = case
    acted, mended = None, next((it for it in answers if it.standing == "verified"), None)
    for case in answers:
        if case.answer.intent:
            acted = case
        elif acted and acted.answer.diagnosis == case.answer.diagnosis and _still_open(acted, case):
            case.needed = acted.needed or acted.answer
        elif (
            mended and case.answer.diagnosis == "unknown"
        ):  # no claim at all, so what mended it soon overrules it
            is_soon = mended.situation.at - case.situation.at <= spec.settle.get(
                mended.answer.diagnosis, 0
            )
            case.needed = mended.answer if is_soon else None


def _still_open(case: PlaybookCase, later: PlaybookCase) -> bool:
    if later.situation.at == case.situation.at:
        return False
    if case.sequel.closed_at is not None:
        return later.situation.at < case.sequel.closed_at
    return bool(case.situation.id) and case.situation.id == later.situation.id


def _standing(case: PlaybookCase, spec: Spec, now: int) -> tuple[Standing, str]:
    sequel, diagnosis = case.sequel, case.answer.diagnosis
    if not case.answer.intent:
        return "no action", ""
    if case.reported:
        return (
            "verified" if case.reported == "confirmed" else "failed",
            f"its outcome was reported as {case.reported}",
        )
    if not sequel.acknowledged:
        return "unknown", "its action was not acknowledged"
    if diagnosis not in spec.settle:
        return "unknown", f"the spec has no settle window for {diagnosis}"
    end = case.situation.at + spec.settle[diagnosis]
    if sequel.reopened_at is not None and sequel.reopened_at <= end:
        return "failed", "the situation reopened inside the settle window"
    if sequel.closed_at is not None and sequel.closed_at > end:
        return "failed", "the situation closed only after the settle window"
    if now < end:
        return "pending", f"the settle window runs until {spelled(end)}"
    if sequel.closed_at is None:
        return "failed", "the situation did not close inside the settle window"
    if check := spec.recovery.get(diagnosis):
        reading, baseline = (
            sequel.closing.get(check.reading),
            case.situation.features.get(check.baseline),
        )
        if reading is None or baseline is None:
            return (
                "unknown",
                f"the recovery check needs {check.baseline}, and {check.reading} at closing",
            )
        if abs(reading - baseline) > check.tolerance * abs(baseline) * (1 + 1e-12):
            return (
                "failed",
                f"{check.reading} closed at {reading:g}, not back at its baseline of {baseline:g}",
            )
    return "verified", "the situation closed and stayed closed"


def _shifted(case: PlaybookCase, spec: Spec) -> tuple[str, ...]:
    """Context features that were normal at the decision and closed elsewhere: the recovery was measured off duty."""
    before, after = case.situation.features, case.sequel.closing
    check = spec.recovery.get(case.answer.diagnosis)
    return tuple(
        name
        for name in spec.context
        if name in before and name in after and not (check and name == check.reading)
        if all(
            abs(after[name] - normal) > spec.margin * abs(normal)
            for normal in (before[name], before.get(spec.baselines.get(name, name), before[name]))
        )
    )
