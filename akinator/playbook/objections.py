"""The cases that speak against an approved rule, and whether its record outweighs them."""

from akinator.playbook import bounds
from akinator.playbook.book import Book, PromotedRule
from akinator.playbook.cases import PlaybookCase, count_verified
from akinator.playbook.entries import ruling_data
from akinator.playbook.history import History
from akinator.playbook.replay import stance


def objections(book: Book, history: History, rule: PromotedRule) -> list[PlaybookCase]:
    """Return the cases against a rule that no ruling has dealt with yet."""
    dealt_with: set[str] = set()
    for ruling in book.rulings.ever(rule.id):
        dealt_with.update(ruling_data(ruling).cases)
    answer = rule.definition.answer

    def objects(case: PlaybookCase) -> bool:
        if case.id in dealt_with or stance(case, answer) != "disagree":
            return False
        if case.standing == "unknown" and rule.id in case.fires:
            return bounds.is_unrefuted_audit(book, history, rule, case)
        # An action that is still pending may yet fail.
        return case.standing != "pending"

    return list(filter(objects, _answerable(book, history, rule)))


def are_outweighed(
    book: Book, history: History, rule: PromotedRule, against: list[PlaybookCase]
) -> bool:
    """Return whether a rule's record is long and good enough to bear these objections.

    The bound must be within `max_error` to earn a rule, but only the rate itself to keep one.
    Otherwise the first stray error would stop a rule that had only just been earned.
    """
    max_error = book.settings.max_error
    answer = rule.definition.answer
    holds = book.condition(rule.definition.when).holds
    matched = [case for case in history.of_kind(rule) if holds(case.situation.features)]
    if not bounds.could_be_bounded(count_verified(matched, answer), max_error):
        return False

    later_ids = {case.id for case in bounds.later_cases(history, rule)}
    later = [case for case in matched if case.id in later_ids]
    wrong = {case.occasion for case in later if bounds.is_error(case, answer)}
    tested = wrong | {case.occasion for case in later if case.is_verified}
    # One error is forgiven, since the very first situation may bring it.
    if len(wrong) > max(1, max_error * len(tested)):
        return False

    objected = {case.occasion for case in against}
    judged = [case for case in _answerable(book, history, rule) if case.standing != "pending"]
    occasions = dict.fromkeys(case.occasion for case in judged)
    return not bounds.has_burst((occasion in objected for occasion in occasions), max_error)


def _answerable(book: Book, history: History, rule: PromotedRule) -> list[PlaybookCase]:
    """Return the cases since a rule's approval where it answered, or would have."""
    active = [other for other in book.rules if other.status == "active" and not other.suspended]
    # Where two rules match, neither answers. One that is replaced is no rival of its successor.
    replaced = {rule.id, *rule.document.refs("supersedes")}
    rivals = {other.approval.id for other in active if other.approval and other.id not in replaced}

    def would_answer(case: PlaybookCase) -> bool:
        is_inside_cap = not rule.definition.feature_outside_cap(case.situation.features)
        return is_inside_cap and rivals.isdisjoint(case.watched)

    watched = history.watched_by(rule)
    return [case for case in watched if rule.id in case.fires or would_answer(case)]
