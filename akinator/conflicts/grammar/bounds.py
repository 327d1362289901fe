"""Compares two limits. They conflict when they bound the same quantity differently."""

from math import inf, isclose

from akinator.conflicts.grammar.types import CERTAIN, FIRM, FLAT, Limit, Verdict
from akinator.conflicts.grammar.vocabulary import Vocabulary


def compare(one: Limit, other: Limit, words: Vocabulary) -> Verdict | None:
    if one.scale != other.scale and _is_near(one.low, other.low) and _is_near(one.high, other.high):
        return None
    impossible = excludes(one.low, one.high, other.low, other.high)
    two_caps = one.low is None and other.low is None and one.high != other.high
    two_floors = one.high is None and other.high is None and one.low != other.low
    if not (impossible or two_caps or two_floors):
        return None
    if (
        one.unless & other.subject
        or other.unless & one.subject
        or not (score := _same_quantity(one, other, words))
    ):
        return None
    first, second = sorted((one.says, other.says))
    reason = f"one says {first} and the other {second}"
    topic = " ".join([one.unit, *sorted(one.subject & other.subject)])
    if not impossible and not excludes(*_bound(one), *_bound(other)):
        return Verdict(
            min(score, 0.4), "limit", topic, f"{reason}, though the range takes in the other bound"
        )
    if score < CERTAIN:
        return Verdict(score, "limit", topic, f"{reason}, perhaps of different things")
    return Verdict(score, "limit", topic, f"{reason} for the same quantity")


def _bound(limit: Limit) -> tuple[float | None, float | None]:
    """Where the one bound of a cap or a floor may lie."""
    value = limit.high if limit.low is None else limit.low
    return limit.leeway or (value, value)


def _is_near(one: float | None, other: float | None) -> bool:
    """People mean the same by 12 months and a year, or by 1,000 MB and 1 GB."""
    return one is other if one is None or other is None else isclose(one, other, rel_tol=0.025)


def excludes(
    low: float | None, high: float | None, other_low: float | None, other_high: float | None
) -> bool:
    """Whether no value lies in both ranges."""
    lowest = max(-inf if it is None else it for it in (low, other_low))
    return lowest > min(inf if it is None else it for it in (high, other_high))


def _same_quantity(one: Limit, other: Limit, words: Vocabulary) -> float:
    a, b = one.subject, other.subject
    if one.unit != other.unit:
        units = {one.unit, other.unit}
        if units <= {"time", "lifetime", "interval"}:
            return 0.55 if a & b else 0.0
        if "" not in units or "version" in units or one.counted or other.counted:
            return 0.0
        return 0.8 if a and a == b else 0.0
    if one.counted and other.counted and one.counted != other.counted:
        return 0.0
    if one.unit == "characters":
        a, b = (frozenset(("line",)) if "line" in a & b and len(a ^ b) < 2 else it for it in (a, b))
        a, b = a - {"line"} or frozenset(("line",)), b - {"line"} or frozenset(("line",))
    if a == b:
        return (
            (FIRM if one.unit == "version" else FLAT)
            if a or one.unit in ("spaces", "levels", "lines")
            else 0.0
        )
    if one.unit in ("spaces", "levels") and (a <= b or b <= a):
        return 0.8
    if not a & b:
        return 0.3 if not (a and b) and one.unit else 0.0
    if not (one.unit or one.counted or other.counted) and len(a & b) < 2:
        return 0.3
    if a <= b or b <= a:
        return 0.85 if len(a ^ b) <= 2 else 0.65
    if a ^ b <= words.verbs and len(a & b) > 1:
        return 0.75
    return 0.6 if len(a & b) > 1 else 0.45
