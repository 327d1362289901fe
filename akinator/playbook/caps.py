"""A new rule's envelope and cap: the ranges that it was learned on, and may answer in."""

from bisect import bisect_right
from collections.abc import Iterable

from akinator.playbook.conditions import Condition, Features
from akinator.playbook.definition import Range
from akinator.playbook.spec import HOUR

Ranges = dict[str, Range]


def envelope_of(readings: list[Features], features: Iterable[str]) -> Ranges:
    """Return each feature's range over the readings that have it."""
    envelope = {}
    for name in sorted(features):
        values = [reading[name] for reading in readings if name in reading]
        if values:
            envelope[name] = Range(min(values), max(values))
    return envelope


def cap_of(envelope: Ranges, margin: float) -> Ranges:
    """Return an envelope widened on both sides by a share of its values' size.

    A share of the range's width would give caps too tight ever to fire.
    """
    cap = {}
    for name, seen in envelope.items():
        room = margin * max(abs(seen.min), abs(seen.max))
        widened = Range(_without_noise(seen.min - room), _without_noise(seen.max + room))
        # With a margin of zero, rounding alone could cut into the envelope.
        cap[name] = _spanning(seen, widened)
    return cap


def no_narrower_than(cap: Ranges, old_cap: Ranges) -> Ranges:
    """Return a successor's cap, widened to all that its predecessor answered in."""
    return {name: _spanning(old_cap.get(name, limits), limits) for name, limits in cap.items()}


def busiest_hour(times: list[int]) -> int:
    """Return the most of these times, which are in order, that lie within one hour."""
    counts = (count - bisect_right(times, at - HOUR) for count, at in enumerate(times, 1))
    return max(counts, default=0)


def with_guards(when: str, checked: Condition, cap: Ranges) -> str:
    """Return a condition with a guard for each divisor that its cap lets be zero.

    The runtime reads a missing number as 0.0, and nothing else keeps it from dividing by that.
    """
    for name in checked.divisors:
        is_guarded = any(f"features.{name} {sign} 0.0" in when for sign in (">", "<", "!="))
        may_be_zero = name not in cap or cap[name].min <= 0 <= cap[name].max
        if may_be_zero and not is_guarded:
            when = f"features.{name} != 0.0 && ({when})"
    return when


def _spanning(first: Range, second: Range) -> Range:
    return Range(min(first.min, second.min), max(first.max, second.max))


def _without_noise(value: float) -> float:
    """Return 2.484 for the 2.4839999999999995 of binary arithmetic."""
    return float(f"{value:.14g}")
