"""Where two rules match the same readings. Neither answers there, so each undoes the other."""

from collections.abc import Iterator
from typing import NamedTuple

from akinator.model.results import counted
from akinator.playbook.book import Book, PromotedRule
from akinator.playbook.history import History
from akinator.playbook.terms import are_apart, box_of


class RuleOverlap(NamedTuple):
    """Another rule that can match where a given one does.

    :ivar shared_cases: How many recorded cases both match.
    """

    other: PromotedRule
    shared_cases: int
    is_same_answer: bool

    def __str__(self) -> str:
        where = "some readings"
        if self.shared_cases:
            where = counted(self.shared_cases, "recorded case")
        return f"overlaps {self.other.id} on {where}, where neither would answer"


def overlaps_of(book: Book, history: History, rule: PromotedRule) -> Iterator[RuleOverlap]:
    """Yield the overlaps of a rule with those that it would serve beside.

    The rules of one answer must lie apart on any reading. Those of different answers are drafted
    separately and may meet where no situation has been seen, so only recorded cases count there.
    """
    holds = book.condition(rule.definition.when).holds
    readings = [case.situation.features for case in history.of_kind(rule)]
    matched = list(filter(holds, readings))
    for other in book.rules:
        if not book.may_serve(other) or not _would_serve_together(rule, other):
            continue
        other_holds = book.condition(other.definition.when).holds
        shared_cases = len(list(filter(other_holds, matched)))
        is_same_answer = other.definition.answer == rule.definition.answer
        if shared_cases or (is_same_answer and _thresholds_meet(rule, other)):
            yield RuleOverlap(other, shared_cases, is_same_answer)


def _would_serve_together(rule: PromotedRule, other: PromotedRule) -> bool:
    if other.id == rule.id or other.kind_digest != rule.kind_digest:
        return False
    is_replaced = rule.id in other.document.refs("supersedes")
    return not is_replaced and other.id not in rule.document.refs("supersedes")


def _thresholds_meet(rule: PromotedRule, other: PromotedRule) -> bool:
    """Return whether both conditions are plain thresholds, and no two of those keep them apart."""
    first = box_of(rule.definition.when)
    second = box_of(other.definition.when)
    return bool(first and second) and not are_apart(first, second)
