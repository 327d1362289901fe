"""How often a rule may be wrong, going by situations that it was not drafted on."""

import math
from collections.abc import Iterable, Sequence, Set

from msgspec import Struct

from akinator.model.results import counted
from akinator.playbook.book import Book, PromotedRule
from akinator.playbook.cases import PlaybookCase
from akinator.playbook.definition import PlaybookAnswer
from akinator.playbook.history import History
from akinator.playbook.independence import independent_groups
from akinator.playbook.replay import stance

# A bound holds with 95% confidence.
_DOUBT = 0.05
_BISECTIONS = 30
_PERMILLE = 1000

# A bad rule has four times the odds of an error that `max_error` allows, and a run of errors is a
# burst once it is 100 times likelier from such a rule. At 10%, five errors in a row are one.
_BURST_ODDS = 100
_BAD_ODDS_FACTOR = 4


class ErrorBound(Struct, frozen=True, kw_only=True):
    """The most that a rule's error rate can be, with 95% confidence (Clopper-Pearson).

    :ivar situations: The independent situations that it matches, later than its sources.
    :ivar wrong: Those of them that speak against it.
    :ivar at_most: The bound, from 0 to 1.
    :ivar within: Whether the bound is within `max_error`.
    :ivar text: All of this in plain words.
    """

    situations: int = 0
    wrong: int = 0
    at_most: float = 1.0
    within: bool = False
    text: str = "not known yet, since no later situation has tested the rule"

    @property
    def summary(self) -> str:
        """The bound in few words."""
        if not self.situations:
            return "not known yet"
        counts = f"{self.wrong:,} of {counted(self.situations, 'later situation')}"
        return f"at most {_percent(self.at_most)} wrong ({counts})"


def bound_of(book: Book, history: History, rule: PromotedRule) -> ErrorBound:
    """Return a rule's bound on all the cases that have come since its sources."""
    holds = book.condition(rule.definition.when).holds
    matched = [case for case in later_cases(history, rule) if holds(case.situation.features)]
    audits = {case.id for case in matched if is_unrefuted_audit(book, history, rule, case)}
    return bound_from(book, errors_in(book, matched, rule.definition.answer, also_wrong=audits))


def later_cases(history: History, rule: PromotedRule) -> list[PlaybookCase]:
    """Return the cases of a rule's kind that it cannot have been drafted on."""
    cases = history.of_kind(rule)
    source_ids = set(rule.definition.provenance.source_episodes)
    sources = [case for case in cases if case.id in source_ids]
    if not sources:
        # An imported rule may have been drafted on any of the cases that came before it.
        return history.watched_by(rule)
    return cases_after(sources, cases)


def cases_after(sources: list[PlaybookCase], cases: list[PlaybookCase]) -> list[PlaybookCase]:
    """Return the cases whose situation began after the last source. Both are in event order."""
    drafted_at = sources[-1].situation.at
    begun = {case.occasion for case in cases if case.situation.at <= drafted_at}
    return [case for case in cases if case.occasion not in begun]


def is_error(case: PlaybookCase, answer: PlaybookAnswer) -> bool:
    """Return whether a case shows an answer wrong.

    "No action" cannot be verified, so it is taken at its word. Another action must be verified.
    """
    return case.is_settled and stance(case, answer) == "disagree"


def is_unrefuted_audit(
    book: Book, history: History, rule: PromotedRule, case: PlaybookCase
) -> bool:
    """Return whether an audit named another action, and the rule's was not verified in time.

    The audit's action is never tried, so the case has no outcome of its own.
    """
    answer = rule.definition.answer
    if case.standing != "unknown" or rule.id not in case.fires:
        return False
    window_end = case.situation.at + book.spec.settle.get(answer.diagnosis, 0)
    return window_end <= history.now and stance(case, answer) == "disagree"


def errors_in(
    book: Book,
    matched: list[PlaybookCase],
    answer: PlaybookAnswer,
    also_wrong: Set[str] = frozenset(),
) -> list[bool]:
    """Return whether an answer was wrong, for each independent situation that shows either.

    :param also_wrong: The ids of cases that count against it although they have no outcome.
    """
    wrong = also_wrong | {case.id for case in matched if is_error(case, answer)}
    telling = [case for case in matched if case.is_verified or case.id in wrong]
    groups = independent_groups(telling, book.spec)
    return [any(case.id in wrong for case in group) for group in groups]


def bound_from(book: Book, errors: Sequence[bool]) -> ErrorBound:
    """Return the bound that follows from independent situations, each right or wrong."""
    if not errors:
        return ErrorBound()
    wrong = sum(errors)
    at_most = upper_limit(wrong, len(errors))
    return ErrorBound(
        situations=len(errors),
        wrong=wrong,
        at_most=at_most,
        within=at_most <= book.settings.max_error,
        text=f"at most {_percent(at_most)} wrong, with 95% confidence: wrong in {wrong:,} of "
        f"{counted(len(errors), 'independent situation')} after those it was drafted on",
    )


def could_be_bounded(situations: int, max_error: float) -> bool:
    """Return whether so many situations, with no error, give a bound within `max_error`."""
    return (1 - max_error) ** situations <= _DOUBT


def upper_limit(wrong: int, total: int) -> float:
    """Return the highest error rate at which so few errors still have a chance of 5%."""
    if wrong == total:
        return 1.0
    low = wrong / total
    high = 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if _chance_of_at_most(wrong, total, middle) > _DOUBT:
            low = middle
        else:
            high = middle
    return high


def has_burst(errors: Iterable[bool], max_error: float) -> bool:
    """Return whether errors ever came too thickly for `max_error`, by Page's CUSUM test.

    A long good record would otherwise excuse a rule long after it has gone bad.
    """
    if not max_error:
        return any(errors)
    # The odds are raised and not the rate, which could pass 1.
    raised_odds = _BAD_ODDS_FACTOR * max_error / (1 - max_error)
    bad_rate = raised_odds / (1 + raised_odds)
    if_wrong = math.log(bad_rate / max_error)
    if_right = math.log((1 - bad_rate) / (1 - max_error))
    evidence = 0.0
    for is_wrong in errors:
        evidence = max(0.0, evidence + (if_wrong if is_wrong else if_right))
        if evidence > math.log(_BURST_ODDS):
            return True
    return False


def _chance_of_at_most(wrong: int, total: int, rate: float) -> float:
    """Return the binomial distribution's lower tail. Logarithms keep its terms from underflow."""
    log_chance = total * math.log1p(-rate)
    chance = math.exp(log_chance)
    for count in range(wrong):
        log_chance += math.log((total - count) / (count + 1) * rate / (1 - rate))
        chance += math.exp(log_chance)
    return chance


def _percent(share: float) -> str:
    """Return a bound as a percentage, rounded up so that it still holds."""
    # The last digits are what the bisection left over, and must not raise 95% to 95.1%.
    permille = math.ceil(round(share * _PERMILLE, ndigits=3))
    return f"{permille / _PERMILLE:.1%}".replace(".0%", "%")
