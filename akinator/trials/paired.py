"""Comparing two sets of results on the same items. No I/O."""

import math
from collections.abc import Mapping

from msgspec import Struct


class Paired(Struct, frozen=True):
    """`wins` passed only the second time, and `regressions` only the first."""

    pairs: int
    wins: list[str]
    regressions: list[str]
    p: float


def paired(first: Mapping[str, bool], second: Mapping[str, bool]) -> Paired:
    """Compare whether each item passed, for the items that both sides have."""
    both = sorted(first.keys() & second.keys())
    wins = [item for item in both if second[item] and not first[item]]
    regressions = [item for item in both if first[item] and not second[item]]
    return Paired(len(both), wins, regressions, mcnemar(len(wins), len(regressions)))


def mcnemar(wins: int, regressions: int) -> float:
    """Return the exact two-sided p: how often a fair coin splits the changes this unevenly."""
    if abs(wins - regressions) <= 1:
        return 1.0
    total = wins + regressions
    fewer = min(wins, regressions)
    # The tail's terms are too small for a float, so they are summed as shares of the largest.
    log_ways = math.lgamma(total + 1) - math.lgamma(fewer + 1) - math.lgamma(total - fewer + 1)
    largest_term = math.exp(log_ways - total * math.log(2))
    share = tail = 1.0
    for count in range(fewer, 0, -1):
        share *= count / (total - count + 1)
        tail += share
    # Digits past the ninth are the rounding error of lgamma.
    return min(1.0, float(f"{2 * tail * largest_term:.9g}"))
