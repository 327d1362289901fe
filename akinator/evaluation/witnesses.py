"""Finding situations that a playbook's rules answer, and ones that they leave to the model.

Recorded cases are tried first. An imported rule has none, so readings are then drawn from around
the numbers in its condition and its cap.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import chain
from random import Random
from typing import Any

from msgspec import Struct

from akinator.model.times import stamp
from akinator.playbook.book import Book, PromotedRule
from akinator.playbook.cel_text import tokens
from akinator.playbook.conditions import ConditionPanel
from akinator.playbook.spec import Spec

Readings = dict[str, float | bool]

_DRAWS_FOR_A_RULE = 3000
_START = datetime(2027, 1, 1, tzinfo=UTC)
# Rate caps count by the hour and strays by the day, so neither stops a rule at this pace.
_STEP = timedelta(days=2)
# How far beside a limit a reading is put, as a share of the limit.
_NUDGE = 0.01


class Witnesses(Struct, frozen=True):
    """The readings that the probes route."""

    # By rule, readings that it answers. A rule for which none were found is left out.
    covered: dict[str, Readings] = {}
    # Readings that no rule answers. They are empty if only that is left to the model.
    uncovered: Readings = {}
    # By rule, readings that meet its condition and lie outside its cap, where there are any.
    past_cap: dict[str, Readings] = {}


def situation_at(step: int, kind: str, readings: Readings) -> dict[str, Any]:
    """Return the situation of one step. The same step is the same situation to a router."""
    return {"entity": f"{kind}-1", "at": stamp(_START + step * _STEP), "features": readings}


def find_witnesses(
    book: Book, rules: Sequence[PromotedRule], recorded: Sequence[Readings]
) -> Witnesses:
    """Return readings for some rules. No router is asked, since the router is what is on trial."""
    panel = ConditionPanel([book.condition(rule.definition.when) for rule in rules])

    def matches_alone(rule: PromotedRule, readings: Readings) -> bool:
        return list(panel.holds(readings)) == [other is rule for other in rules]

    def answers(rule: PromotedRule, readings: Readings) -> bool:
        return not rule.definition.feature_outside_cap(readings) and matches_alone(rule, readings)

    covered = {}
    past_cap = {}
    for rule in rules:
        tried = chain(recorded, _draws(rule, book.spec))
        inside = next(filter(partial(answers, rule), tried), None)
        if inside is None:
            continue
        covered[rule.id] = inside
        moved = _just_past_cap(rule, inside)
        if outside := next(filter(partial(matches_alone, rule), moved), None):
            past_cap[rule.id] = outside

    tried = chain(recorded, [_at_rest(book.spec)], *(_draws(rule, book.spec) for rule in rules))
    unmatched = (readings for readings in tried if not any(panel.holds(readings)))
    return Witnesses(covered, next(unmatched, {}), past_cap)


def _at_rest(spec: Spec) -> Readings:
    return {name: False if is_flag else 0.0 for name, is_flag in spec.features.items()}


def _draws(rule: PromotedRule, spec: Spec) -> Iterator[Readings]:
    """Yield readings that might meet a rule's condition. Every run draws the same ones."""
    dice = Random(rule.id)
    numbers = list(_numbers_near(rule.definition.when))

    def draw(name: str) -> float | bool:
        if spec.is_flag(name):
            return dice.choice((True, False))
        cap = rule.definition.cap.get(name)
        if cap is None:
            return dice.choice(numbers)
        within = [number for number in numbers if cap.min <= number <= cap.max]
        return dice.choice([dice.uniform(cap.min, cap.max), dice.choice([cap.max, *within])])

    for _ in range(_DRAWS_FOR_A_RULE):
        yield {name: draw(name) for name in spec.features}


def _numbers_near(condition: str) -> Iterator[float]:
    """Yield each number in a condition, with either sign, and a number on each side of it."""
    # With 1 as a divisor, a ratio equals its other reading.
    numbers = [1.0]
    for token in tokens(condition):
        with suppress(ValueError):
            numbers += [float(token), -float(token)]
    for number in numbers:
        yield from (number - _nudge(number), number, number + _nudge(number))


def _just_past_cap(rule: PromotedRule, inside: Readings) -> Iterator[Readings]:
    """Yield the readings with one of them at a time moved out of the cap."""
    for name, cap in rule.definition.cap.items():
        yield inside | {name: cap.max + _nudge(cap.max)}
        yield inside | {name: cap.min - _nudge(cap.min)}


def _nudge(number: float) -> float:
    return abs(number) * _NUDGE or _NUDGE
