"""Covering an answer with a few short rules that do not overlap, each earned on its own."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from akinator.playbook import bounds
from akinator.playbook.book import Book
from akinator.playbook.bounds import ErrorBound
from akinator.playbook.cases import PlaybookCase, count_situations, readings_in
from akinator.playbook.independence import independent_groups
from akinator.playbook.learning.box_search import BoxSearch, Goal
from akinator.playbook.learning.case_table import CaseTable, Rows
from akinator.playbook.learning.drafting import draft
from akinator.playbook.learning.evidence import ENOUGH, AnswerEvidence
from akinator.playbook.terms import MOST_TERMS, Box, box_of, spell

MOST_RULES = 4
# A rule for less than this share of an answer's verified cases is not worth a review.
_LEAST_SHARE = 0.02
# A draft is made on this share of the wanted cases, the earliest, and the rest give its bound. The
# smaller share leaves more for the bound, and is tried only if the other earns nothing.
_DRAFTING_SHARES = (0.5, 0.25)
# A draft takes in the cases whose error rate is below this many times `max_error`. Its bound is on
# the whole, so a bold draft comes first, and then a cautious one.
_BOLDNESSES = (1.6, 0.5)
# A rule with a bound survives a stray error, so it wins over a somewhat larger one without.
_WORTH_WITHOUT_BOUND = 0.7
# One term is chosen among about this many on each axis, counting the swaps.
_CHOICES_AN_AXIS = 100


class RuleBasis(NamedTuple):
    """A new rule's condition, and the cases that it is learned from.

    :ivar sources: The cases that it was drafted on.
    :ivar covered: Those, and the later ones that it was right on.
    :ivar bound: Its error bound on the later cases.
    """

    when: str
    sources: list[PlaybookCase]
    covered: list[PlaybookCase]
    bound: ErrorBound = ErrorBound()


class Coverer:
    """Drafts the rules of one answer.

    :ivar best_refused: The lowest bound of a draft that had contradictions and earned nothing.
    """

    def __init__(self, book: Book, evidence: AnswerEvidence, table: CaseTable) -> None:
        self._book = book
        self._answer = evidence.answer
        self._table = table
        self._wanted = table.rows_of(evidence.verified)
        self._unwanted = table.rows_of(
            case for case in evidence.cases if bounds.is_error(case, evidence.answer)
        )
        self._fewest_covered = _LEAST_SHARE * len(evidence.verified)
        self.best_refused = ErrorBound()

    def rules_beside(self, kept: Sequence[Box]) -> list[RuleBasis]:
        """Return rules for what the kept boxes leave, largest first, while they are earned."""
        # Nothing can be shown to lie apart from an author's condition of another form.
        axes = {term.axis for box in kept for term in box}
        if not all(kept) or not axes <= self._table.columns.keys():
            return []
        taken = list(kept)
        rules = []
        while len(taken) < MOST_RULES and (rule := self._next_rule(taken)):
            rules.append(rule)
            taken.append(box_of(rule.when))
        return rules

    def _next_rule(self, taken: list[Box]) -> RuleBasis | None:
        wanted = self._wanted
        for box in taken:
            wanted &= ~self._table.inside(box)
        if wanted.bit_count() < max(ENOUGH, self._fewest_covered):
            return None
        bounded = self._bounded_rule(wanted, taken)
        if bounded and len(bounded.covered) >= _WORTH_WITHOUT_BOUND * wanted.bit_count():
            return bounded
        clean = self._uncontradicted_rule(wanted, taken)
        if not bounded or not clean:
            return bounded or clean
        if len(bounded.covered) >= _WORTH_WITHOUT_BOUND * len(clean.covered):
            return bounded
        return clean

    def _bounded_rule(self, wanted: Rows, taken: list[Box]) -> RuleBasis | None:
        """Return a draft from the early cases whose bound on the later ones is low enough."""
        max_error = self._book.settings.max_error
        cases = self._table.cases_in(wanted)
        for share, boldness in product(_DRAFTING_SHARES, _BOLDNESSES):
            drafted = math.ceil(share * len(cases))
            if not bounds.could_be_bounded(len(cases) - drafted, max_error):
                continue
            early = self._table.until(cases[drafted - 1].situation.at)
            penalty = 1 / (boldness * max_error) - 1
            goal = Goal(wanted & early, self._unwanted & early, penalty, taken)
            rule = self._rule_from(BoxSearch(self._table, goal).best(), goal)
            if rule and (bound := self._earned_bound(rule)):
                return rule._replace(bound=bound)
        return None

    def _earned_bound(self, rule: RuleBasis) -> ErrorBound | None:
        """Return a draft's bound on the cases after its sources, if that earns it a proposal."""
        matched = self._table.cases_in(self._table.inside(box_of(rule.when)))
        errors = bounds.errors_in(
            self._book, bounds.cases_after(rule.sources, matched), self._answer
        )
        bound = bounds.bound_from(self._book, errors)
        if not bound.within:
            self.best_refused = min(self.best_refused, bound, key=lambda refused: refused.at_most)
            return None
        if bounds.has_burst(errors, self._book.settings.max_error):
            return None
        return bound

    def _uncontradicted_rule(self, wanted: Rows, taken: list[Box]) -> RuleBasis | None:
        """Return a draft from all the cases that none contradicts, unless chance explains that."""
        goal = Goal(wanted, self._unwanted, wanted.bit_count(), taken)
        search = BoxSearch(self._table, goal)
        box = search.best()
        rule = self._rule_from(box, goal)
        if rule is None or self._table.inside(box_of(rule.when)) & self._unwanted:
            return None
        if len(independent_groups(rule.covered, self._book.spec)) < ENOUGH:
            return None
        situations = count_situations(rule.covered)
        if search.has_wide_gaps(box) or self._is_beyond_chance(box, situations, goal):
            return rule
        return None

    def _is_beyond_chance(self, box: Box, situations: int, goal: Goal) -> bool:
        """Return whether so many wanted cases together are rarer than the boxes that were tried.

        Even among cases that differ only by noise, some box holds several wanted ones and no other.
        """
        share_wanted = goal.wanted.bit_count() / (goal.wanted | goal.unwanted).bit_count()
        surprise = -situations * math.log(share_wanted)
        return surprise > len(box) * math.log(_CHOICES_AN_AXIS * len(self._table.columns))

    def _rule_from(self, box: Box, goal: Goal) -> RuleBasis | None:
        """Return the rule that a box makes, or None if it holds too little."""
        table = self._table
        sources = table.cases_in(table.inside(box) & goal.wanted)
        if len(sources) < ENOUGH:
            return None
        box = self._with_symptom(box, sources)
        covered = table.cases_in(table.inside(box) & self._wanted)
        sources = table.cases_in(table.inside(box) & goal.wanted)
        if not box or not sources or len(covered) < self._fewest_covered:
            return None
        return RuleBasis(spell(box, sources[0].situation.features, table.spec), sources, covered)

    def _with_symptom(self, box: Box, sources: list[PlaybookCase]) -> Box:
        """Add the term that shuts out a healthy entity, for which no recorded case may ask."""
        unopposed = draft(readings_in(sources), [], self._book.spec, self._answer.diagnosis)
        symptom = box_of(unopposed.when)
        if not box:
            return symptom
        if len(box) == MOST_TERMS:
            return box
        sides = {(term.axis, term.sign) for term in box}
        missing = [term for term in symptom if (term.axis, term.sign) not in sides]
        return (*(term for term in missing if term.axis.baseline), *box)
