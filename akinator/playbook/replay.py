"""Running a rule over recorded cases, judged by what was verified and not only by the model."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from akinator.playbook.cases import PlaybookCase, count_situations
from akinator.playbook.conditions import condition
from akinator.playbook.definition import Definition, PlaybookAnswer
from akinator.playbook.spec import Spec

Stance = Literal["agree", "disagree", "overruled"]


class ReplayDisagreement(Struct, frozen=True):
    """A case that a rule's condition holds on, and that speaks against its answer."""

    case: str
    entity: str
    answer: str
    standing: str
    reason: str


class RuleReplay(Struct, frozen=True, kw_only=True):
    """Counts of cases. Each one that the condition holds on agrees, disagrees or is overruled.

    :ivar overruled: The model answered otherwise, and the outcome showed it wrong.
    :ivar verified: The verified ones among those that agree.
    :ivar missed: Verified with the rule's answer, but the condition does not hold.
    """

    cases: int = 0
    matched: int = 0
    agree: int = 0
    disagree: int = 0
    overruled: int = 0
    verified: int = 0
    outside_cap: int = 0
    missed: int = 0
    disagreements: tuple[ReplayDisagreement, ...] = ()
    cautions: tuple[str, ...] = ()

    def __str__(self) -> str:
        parts = [f"{self.agree} agree ({self.verified} verified)", f"{self.disagree} disagree"]
        if self.overruled:
            parts.append(f"{self.overruled} overruled")
        if self.outside_cap:
            parts.append(f"{self.outside_cap} outside the cap")
        if self.missed:
            parts.append(f"{self.missed} missed")
        return ", ".join(parts)


def stance(case: PlaybookCase, answer: PlaybookAnswer) -> Stance:
    """Return what a case says about giving this answer in its situation."""
    has_failed = case.standing == "failed"
    if case.answer == answer:
        return "disagree" if has_failed else "agree"
    if has_failed or case.needed == answer:
        return "overruled"
    return "disagree"


def with_stance(
    cases: Iterable[PlaybookCase], answer: PlaybookAnswer, wanted: Stance
) -> list[PlaybookCase]:
    """Return the cases that take this stance on an answer."""
    return [case for case in cases if stance(case, answer) == wanted]


def replay(rule: Definition, cases: list[PlaybookCase], spec: Spec) -> RuleReplay:
    """Return how a rule would have done on these cases."""
    when = condition(rule.when, spec.features)
    answer = rule.answer
    matched = []
    unmatched = []
    for case in cases:
        if when.holds(case.situation.features):
            matched.append(case)
        else:
            unmatched.append(case)

    agreeing = with_stance(matched, answer, "agree")
    disagreeing = with_stance(matched, answer, "disagree")
    outside = [case for case in matched if rule.feature_outside_cap(case.situation.features)]
    return RuleReplay(
        cases=len(cases),
        matched=len(matched),
        agree=len(agreeing),
        disagree=len(disagreeing),
        overruled=len(with_stance(matched, answer, "overruled")),
        verified=sum(case.is_verified for case in agreeing),
        outside_cap=len(outside),
        missed=sum(case.is_verified for case in with_stance(unmatched, answer, "agree")),
        disagreements=tuple(map(_as_disagreement, disagreeing)),
        cautions=tuple(cautions(agreeing)),
    )


def cautions(cases: list[PlaybookCase]) -> Iterator[str]:
    """Yield each sign that the action of these cases hides the trouble and does not mend it."""
    half = count_situations(cases) / 2
    for name in sorted({name for case in cases for name in case.shifted}):
        if count_situations(case for case in cases if name in case.shifted) > half:
            yield (
                f"the action usually moves {name} off its normal, "
                "so it may hide the fault and not mend it"
            )


def _as_disagreement(case: PlaybookCase) -> ReplayDisagreement:
    return ReplayDisagreement(
        case=case.id,
        entity=case.situation.entity,
        answer=str(case.answer),
        standing=case.standing,
        reason=case.reason,
    )
