"""Run a rule over recorded cases, and judge it by what was verified as well as by what the model said."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from akinator.playbook.cases import PlaybookCase, distinct
from akinator.playbook.conditions import condition
from akinator.playbook.definition import Definition, PlaybookAnswer
from akinator.playbook.spec import Spec

Stance = Literal["agree", "disagree", "overruled"]


class ReplayDisagreement(Struct, frozen=True):
    case: str
    entity: str
    answer: str
    standing: str
    reason: str


class RuleReplay(Struct, frozen=True, kw_only=True):
    """Counts of cases. Each one that the condition holds on agrees, disagrees or is overruled."""

    cases: int = 0
    matched: int = 0
    agree: int = 0
    disagree: int = 0
    overruled: int = 0  # the model answered otherwise, and the outcome showed it wrong
    verified: int = 0  # of those that agree
    outside_cap: int = 0
    missed: int = 0  # verified with the rule's answer, but the condition does not hold
    disagreements: tuple[ReplayDisagreement, ...] = ()
    cautions: tuple[str, ...] = ()

    def __str__(self) -> str:
        extras = (
            (self.overruled, "overruled"),
            (self.outside_cap, "outside the cap"),
            (self.missed, "missed"),
        )
        return ", ".join(
            [f"{self.agree} agree ({self.verified} verified)", f"{self.disagree} disagree"]
            + [f"{count} {what}" for count, what in extras if count]
        )


def stance(case: PlaybookCase, answer: PlaybookAnswer) -> Stance:
    """What a case says about giving `answer` there."""
    if case.answer == answer:
        return "disagree" if case.standing == "failed" else "agree"
    return "overruled" if case.standing == "failed" or case.needed == answer else "disagree"


def stances(
    cases: Iterable[PlaybookCase], answer: PlaybookAnswer
) -> dict[Stance, list[PlaybookCase]]:
    found: dict[Stance, list[PlaybookCase]] = {"agree": [], "disagree": [], "overruled": []}
    for case in cases:
        found[stance(case, answer)].append(case)
    return found


def replay(rule: Definition, cases: list[PlaybookCase], spec: Spec) -> RuleReplay:
    when = condition(rule.when, spec.features)
    matched = {case.id: case for case in cases if when.holds(case.situation.features)}
    everything = stances(cases, rule.answer)
    found = {name: [it for it in group if it.id in matched] for name, group in everything.items()}
    return RuleReplay(
        cases=len(cases),
        matched=len(matched),
        agree=len(found["agree"]),
        disagree=len(found["disagree"]),
        overruled=len(found["overruled"]),
        verified=sum(it.standing == "verified" for it in found["agree"]),
        outside_cap=sum(bool(rule.outside(it.situation.features)) for it in matched.values()),
        missed=sum(
            it.standing == "verified" and it.id not in matched for it in everything["agree"]
        ),
        disagreements=tuple(
            ReplayDisagreement(it.id, it.situation.entity, str(it.answer), it.standing, it.reason)
            for it in found["disagree"]
        ),
        cautions=tuple(cautions(found["agree"])),
    )


def cautions(cases: list[PlaybookCase]) -> Iterable[str]:
    """Signs that an action hides a fault and does not mend it."""
    for name in sorted({name for case in cases for name in case.shifted}):
        if 2 * distinct(case for case in cases if name in case.shifted) > distinct(cases):
            yield f"the action usually moves {name} off its normal, so it may hide the fault and not mend it"
