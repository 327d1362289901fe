"""Read the quantities in a clause as limits: work out what each one measures, and in what unit."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from msgspec import Struct

from akinator.conflicts.grammar.claims import Limit, Terms, ValueRange
from akinator.conflicts.grammar.quantities import WORDED_NUMBERS, Bound, Quantity, quantities
from akinator.conflicts.grammar.tokens import END, Token, content_words, terms_of, text_of
from akinator.conflicts.grammar.vocabulary import Vocabulary

# Plurals that could count anything, and so do not say what is counted.
_ANYTHING = frozenset("times items results rows entries records".split())
# A number after one of these names a standard, and is no version: "PEP 8".
_STANDARDS = frozenset("pep psr rfc iso wcag eip erc cwe cve adr sha utf".split())
# What a plain value means in some units: "80 characters" is a cap, and "80% coverage" a floor.
_USUAL_BOUNDS: dict[str, Bound] = {
    "characters": "cap",
    "lines": "cap",
    "levels": "cap",
    "share": "floor",
    # A rate of things that have no unit: "10 requests per second".
    " rate": "cap",
}
_BOUND_WORDS: dict[Bound, str] = {"floor": "at least ", "cap": "at most ", "plain": ""}
# A subject of more words than this was probably misread.
_LONGEST_SUBJECT = 5
_MINOR_VERSIONS = 1000


class _Measurement(Struct, kw_only=True):
    """What a quantity measures, and how much of it."""

    says: str
    subject: Terms
    unit: str
    scale: float
    values: list[float]
    counted: str = ""


def limits(
    tokens: list[Token], topic: Terms, unless: Terms, words: Vocabulary, *, wanted: bool
) -> Iterator[Limit]:
    """Yield a limit for each quantity in a clause.

    :param topic: The subject if the clause names none, as in "Keep functions short: 20 lines".
    :param unless: The clause's exceptions.
    """
    for quantity in quantities(tokens, words, wanted=wanted):
        measurement = _measure(quantity, words)
        if measurement is None:
            continue
        subject = measurement.subject - words.measures - words.vague
        shaky = len(subject) > _LONGEST_SUBJECT
        if subject <= {measurement.counted}:
            subject |= topic - words.measures - words.vague

        lowest = min(measurement.values) * measurement.scale
        highest = max(measurement.values) * measurement.scale
        bound = _meant_bound(quantity, measurement.unit)
        has_leeway = bound != "plain" and len(measurement.values) > 1
        yield Limit(
            says=measurement.says,
            unless=unless,
            settings=frozenset(words.settings.keys() & subject),
            shaky=shaky,
            subject=subject,
            unit=measurement.unit,
            scale=measurement.scale,
            counted=measurement.counted,
            low=None if bound == "cap" else lowest,
            high=None if bound == "floor" else highest,
            leeway=ValueRange(lowest, highest) if has_leeway else None,
        )


def _meant_bound(quantity: Quantity, unit: str) -> Bound:
    """Return the bound that a quantity sets, whether or not it says so."""
    if quantity.bound != "plain":
        return quantity.bound
    if quantity.amount[0].lower == "multiple":
        return "floor"
    return _USUAL_BOUNDS.get(unit, "plain")


def _measure(quantity: Quantity, words: Vocabulary) -> _Measurement | None:
    """Return what a quantity measures, or None if its number is only part of a name."""
    unit = words.unit(quantity.amount[-1].term)
    numbers = [token for token in quantity.amount if token.part == "number"]
    values = [_value(number) for number in numbers]
    if not values:
        values = [WORDED_NUMBERS.get(quantity.amount[0].lower, 1)]
    counted = None if unit.kind else _counted(quantity.rest, words)
    if counted and _is_part_of_name(quantity, counted, values[0]):
        return None

    before = quantity.lead[-1] if quantity.lead else END
    if numbers and not unit.kind and _is_version(quantity, before, counted):
        if before.lower in _STANDARDS:
            return None
        return _Measurement(
            says=_gist(quantity, None),
            subject=terms_of([before]),
            unit="version",
            scale=unit.scale,
            values=[_version(number) for number in numbers],
        )
    measurement = _Measurement(
        says=_gist(quantity, counted),
        subject=terms_of(content_words(quantity.lead + quantity.rest)),
        unit=unit.kind,
        scale=unit.scale,
        values=values,
        counted=counted.term if counted else "",
    )
    _refine_time(measurement, before, quantity.rest, words)
    return measurement


def _is_part_of_name(quantity: Quantity, counted: Token, value: float) -> bool:
    """Return whether the number is that of an item in a list, or as in "two-phase commit"."""
    if quantity.bound != "plain":
        return False
    # "The two boards" points at things, and sets no number of them.
    if quantity.lead and quantity.lead[-1].lower in ("the", "these", "those"):
        return True
    return quantity.rest[0].text.istitle() or (value > 1 and not counted.plural)


def _is_version(quantity: Quantity, before: Token, counted: Token | None) -> bool:
    """Return whether a number without a unit is the version of the name before it."""
    if before.part != "word" or not before.named:
        return False
    # Any first word has a capital: "Spawn 3 workers" counts them, and "Use Vue 3 hooks" does not.
    return not counted or "." in quantity.amount[0].term or len(quantity.lead) > 1


def _refine_time(
    measurement: _Measurement, before: Token, rest: list[Token], words: Vocabulary
) -> None:
    """Tell a rate, an interval and a lifetime from a plain span of time, in place."""
    if period := _period(rest, words):
        measurement.unit += " rate"
        measurement.scale /= words.unit(period.term).scale
        measurement.subject -= {period.term}
        measurement.says += f" per {period.text}"
    elif measurement.unit == "time" and before.lower in ("every", "each"):
        measurement.unit = "interval"
        measurement.says = f"every {measurement.says}"
    elif measurement.unit == "time" and measurement.subject & words.lifetimes:
        measurement.unit = "lifetime"
        measurement.subject -= words.lifetimes


def _period(tokens: list[Token], words: Vocabulary) -> Token | None:
    """Return the unit of time after "per", if there is one."""
    for first, second in pairwise(tokens):
        if first.part == "per" and words.unit(second.term).kind == "time":
            return second
    return None


def _counted(rest: list[Token], words: Vocabulary) -> Token | None:
    """Return the head of the noun after a number: "parameters" in "4 positional parameters"."""
    head = None
    for token in takewhile(lambda token: token.part == "word", rest):
        if token.term not in words.measures or (token.plural and token.lower not in _ANYTHING):
            head = token
        if token.plural:
            break
    return head


def _value(number: Token) -> float:
    """Return a number's value. What follows a second point, as in 1.2.3, is left out."""
    return float(".".join(number.term.split(".")[:2]))


def _version(number: Token) -> float:
    """Return a value that puts version 3.9 before 3.11."""
    major, minor, *_ = [*number.term.split("."), "0"]
    return int(major) + int(minor) / _MINOR_VERSIONS


def _gist(quantity: Quantity, counted: Token | None) -> str:
    """Return the quantity as a report quotes it: "at most 4 parameters"."""
    # The 1 that the tokenizer puts before "daily" has no text.
    shown = [token for token in quantity.amount if token.text]
    if counted:
        shown.append(counted)
    return _BOUND_WORDS[quantity.bound] + text_of(shown).replace(" %", "%")
