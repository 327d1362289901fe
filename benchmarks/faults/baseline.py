"""The baseline: a decision tree whose leaves answer if their error bound is low enough."""

from collections import Counter

from scipy.stats import beta
from sklearn.tree import DecisionTreeClassifier

from benchmarks.faults.datasets import HEALTHY, Event, Stream
from benchmarks.faults.scoring import Answers, Score

_DEPTH = 6
_CONFIDENCE = 0.95
_MAX_ERROR = 0.1


def run(stream: Stream, answers: Answers, score: Score) -> None:
    """Grow the tree on the first half of the cases, bound it on the second, and score it."""
    # A wrong action fails, so the tree is spared it. A wrong "healthy" cannot be told.
    cases = [event for event in stream.teaching if answers[event.at] in (event.row.truth, HEALTHY)]
    growing = cases[: len(cases) // 2]
    bounding = cases[len(cases) // 2 :]
    tree = DecisionTreeClassifier(max_depth=_DEPTH, random_state=0)
    tree.fit(_values(growing), [answers[event.at] for event in growing])

    totals = Counter()
    errors = Counter()
    values = _values(bounding)
    for event, leaf, answer in zip(bounding, tree.apply(values), tree.predict(values), strict=True):
        totals[leaf] += 1
        errors[leaf] += answer != answers[event.at]
    trusted = {leaf for leaf in totals if _bound(errors[leaf], totals[leaf]) <= _MAX_ERROR}

    values = _values(stream.test)
    for event, leaf, answer in zip(
        stream.test, tree.apply(values), tree.predict(values), strict=True
    ):
        # No rule can answer "no action", so no leaf does.
        is_answered = leaf in trusted and answer != HEALTHY
        score.count(event, str(answer) if is_answered else None)


def _values(events: list[Event]) -> list[list[float]]:
    return [event.row.values for event in events]


def _bound(errors: int, total: int) -> float:
    """Return the one-sided Clopper-Pearson limit."""
    if errors == total:
        return 1.0
    return float(beta.ppf(_CONFIDENCE, errors + 1, total - errors))
