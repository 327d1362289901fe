"""Choosing what to propose for one answer, given the rules that it already has."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from akinator.playbook import bounds, objections, progress
from akinator.playbook.book import Book, PromotedRule
from akinator.playbook.cases import (
    PlaybookCase,
    count_situations,
    in_event_order,
    name_some,
    readings_in,
)
from akinator.playbook.history import History
from akinator.playbook.learning.case_table import CaseTable
from akinator.playbook.learning.covering import Coverer, RuleBasis
from akinator.playbook.learning.drafting import Draft, draft
from akinator.playbook.learning.evidence import ENOUGH, AnswerEvidence
from akinator.playbook.replay import replay
from akinator.playbook.terms import MOST_TERMS, box_of

# With this many verified situations, there are enough to keep some back for a bound.
_MANY = 60
# Sound rules are replaced only by ones that cover this share more of the verified cases.
_WORTHWHILE_GAIN = 0.03

_OUTGROWN = "Verified cases have gathered outside the cap or the condition of that rule."
_CONTRADICTED = "Later cases contradict that rule."


class AnswerPlan(NamedTuple):
    """The rules to propose for an answer.

    :ivar kept: Its present rules that stay beside them.
    :ivar why: Why the others are replaced, or why there are no rules.
    :ivar stuck: The cases that kept it from getting a rule.
    """

    rules: list[RuleBasis]
    kept: list[PromotedRule]
    why: str
    stuck: tuple[PlaybookCase, ...] = ()


class Planner:
    """Plans the rules of one answer.

    :param table: Returns the answer's cases as a table, which many answers never need.
    """

    def __init__(
        self, book: Book, history: History, evidence: AnswerEvidence, table: Callable[[], CaseTable]
    ) -> None:
        self._book = book
        self._history = history
        self._evidence = evidence
        self._table = table
        self._current = evidence.current_rules()
        self._sound = [rule for rule in self._current if not self._is_contradicted(rule)]

    def why_change(self) -> str:
        """Return why the answer's present rules do not suffice, if they do not."""
        if len(self._sound) < len(self._current):
            return _CONTRADICTED
        evidence = self._evidence
        left_out = self._left_out(evidence.verified + evidence.misread)
        # The latest draft had the earlier cases before it, and could not or would not take them in.
        telling = {case.id for case in evidence.cases}
        for rule in self._current:
            telling &= {case.id for case in bounds.later_cases(self._history, rule)}
        # Those that only a cap shuts out always count.
        for rule in self._current:
            holds = self._book.condition(rule.definition.when).holds
            telling |= {case.id for case in left_out if holds(case.situation.features)}
        outgrowing = count_situations(case for case in left_out if case.id in telling)
        return _OUTGROWN if outgrowing >= ENOUGH else ""

    def plan(self) -> AnswerPlan:
        """Return one rule for the whole answer if its cases allow that, or else several."""
        has_many = count_situations(self._evidence.verified) >= _MANY
        if not has_many and (whole := self._whole_rule()):
            return AnswerPlan([whole], [], self.why_change())
        coverer = Coverer(self._book, self._evidence, self._table())
        plan = self._plan_in_parts(coverer)
        if plan.rules or self._sound:
            return plan
        if has_many and (whole := self._whole_rule()):
            return AnswerPlan([whole], [], self.why_change())
        return self._refusal(coverer)

    def _is_contradicted(self, rule: PromotedRule) -> bool:
        """Return whether later cases speak against a rule by more than its record outweighs."""
        book = self._book
        history = self._history
        holds = book.condition(rule.definition.when).holds
        later_ids = {case.id for case in bounds.later_cases(history, rule)}
        later = [case for case in self._evidence.contradicting() if case.id in later_ids]
        if not any(map(holds, readings_in(later))):
            return False
        if not rule.in_service:
            return not bounds.bound_of(book, history, rule).within
        if rule.suspended or progress.is_held_in_shadow(book, history, rule):
            return True
        against = objections.objections(book, history, rule)
        return not objections.are_outweighed(book, history, rule, against)

    def _left_out(self, cases: list[PlaybookCase]) -> list[PlaybookCase]:
        """Return the cases that no sound rule would answer."""
        for rule in self._sound:
            holds = self._book.condition(rule.definition.when).holds
            is_outside_cap = rule.definition.feature_outside_cap
            cases = [
                case
                for case in cases
                if is_outside_cap(case.situation.features) or not holds(case.situation.features)
            ]
        return cases

    def _whole_rule(self) -> RuleBasis | None:
        """Return a short rule that holds on every verified case and no contradicting one."""
        evidence = self._evidence
        every_look = in_event_order(evidence.verified + evidence.misread)
        # Where only the cap has to widen, the reviewer has less to check.
        for rule in self._current:
            if self._still_fits(rule, every_look):
                return RuleBasis(rule.definition.when, every_look, every_look)

        contradicting = evidence.contradicting()
        if not self._draft(evidence.verified, contradicting).when:
            return None
        # The best takes in the misread looks and shuts out every other answer. A lesser one may do.
        to_take_in = (every_look, evidence.verified)
        to_shut_out = (evidence.disagreeing(), contradicting)
        for wanted, unwanted in product(to_take_in, to_shut_out):
            when = self._draft(wanted, unwanted).when
            if when and len(box_of(when)) <= MOST_TERMS:
                return RuleBasis(when, wanted, wanted)
        return None

    def _draft(self, wanted: list[PlaybookCase], unwanted: list[PlaybookCase]) -> Draft:
        diagnosis = self._evidence.answer.diagnosis
        return draft(readings_in(wanted), readings_in(unwanted), self._book.spec, diagnosis)

    def _still_fits(self, rule: PromotedRule, wanted: list[PlaybookCase]) -> bool:
        if replay(rule.definition, self._evidence.cases, self._book.spec).disagree:
            return False
        return all(map(self._book.condition(rule.definition.when).holds, readings_in(wanted)))

    def _plan_in_parts(self, coverer: Coverer) -> AnswerPlan:
        """Return rules to add to the sound ones or, where that is clearly better, all new ones."""
        why = self.why_change()
        afresh = coverer.rules_beside([])
        if not self._sound:
            return AnswerPlan(afresh, [], why)
        boxes = [box_of(rule.definition.when) for rule in self._sound]
        added = coverer.rules_beside(boxes)
        verified = self._evidence.verified
        covered = len(verified) - len(self._left_out(verified)) + _count_covered(added)
        if _count_covered(afresh) - covered >= max(ENOUGH, _WORTHWHILE_GAIN * len(verified)):
            return AnswerPlan(afresh, [], why)
        return AnswerPlan(added, self._sound, why)

    def _refusal(self, coverer: Coverer) -> AnswerPlan:
        """Return a plan with no rules, which says what stands in their way."""
        contradicting = self._evidence.contradicting()
        drafted = self._draft(self._evidence.verified, contradicting)
        stuck = tuple(contradicting[position] for position in drafted.stuck)
        if not stuck and not drafted.when:
            why = "its verified cases have no feature in common; give a condition of your own"
            return AnswerPlan([], [], why)
        if stuck:
            why = f"no condition separates its verified cases from {name_some(stuck)}"
        else:
            why = f"no condition of {MOST_TERMS} thresholds shuts out the contradicting cases"
        limit = f"max_error of {self._book.settings.max_error * 100:g}%"
        if coverer.best_refused.situations:
            why += f"; the best draft misses the {limit}: it is {coverer.best_refused.text}"
        else:
            why += f"; too few later situations support a bound within the {limit}"
        return AnswerPlan([], [], why, stuck)


def _count_covered(rules: list[RuleBasis]) -> int:
    return sum(len(rule.covered) for rule in rules)
