"""Comparing two sets of results on the same items. No I/O."""

import math
from collections.abc import Mapping

from msgspec import Struct


class Paired(Struct, frozen=True):
    """`wins` passed only the second time, `regressions` only the first."""

    pairs: int
    wins: list[str]
    regressions: list[str]
    p: float


def paired(first: Mapping[str, bool], second: Mapping[str, bool]) -> Paired:
    """Only the items that both sides have are compared."""
    both = sorted(first.keys() & second.keys())
    wins = [it for it in both if second[it] and not first[it]]
    regressions = [it for it in both if first[it] and not second[it]]
    return Paired(len(both), wins, regressions, mcnemar(len(wins), len(regressions)))


def mcnemar(wins: int, regressions: int) -> float:
    """The exact two-sided p: how often a fair coin splits the changed items at least this unevenly."""
    total, fewer = wins + regressions, min(wins, regressions)
    if total - 2 * fewer <= 1:
        return 1.0
    log_term = (
        math.lgamma(total + 1)
        - math.lgamma(fewer + 1)
        - math.lgamma(total - fewer + 1)
        - total * math.log(2)
    )
    term = tail = 1.0
    for count in range(fewer, 0, -1):
        term *= count / (total - count + 1)
        tail += term
    return min(1.0, float(f"{2 * tail * math.exp(log_term):.9g}"))
