"""Find the quantities in a clause, the words about each, and the side that each one bounds."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Literal, NamedTuple

from akinator.conflicts.grammar.parts import JOINS, Part
from akinator.conflicts.grammar.tokens import Token, has_part, has_spelling, preceding
from akinator.conflicts.grammar.vocabulary import Vocabulary

# A quantity is a floor ("at least"), a cap ("at most"), or a plain value with neither word.
Bound = Literal["floor", "cap", "plain"]

# Words that are quantities before "per": "a single assertion per test".
WORDED_NUMBERS = {"single": 1, "multiple": 2}

_BOUNDS: dict[Part, Bound] = {"most": "cap", "less": "cap", "least": "floor", "more": "floor"}
_OPPOSITE: dict[Bound, Bound] = {"cap": "floor", "floor": "cap"}
_CAPPING = frozenset(["limit", "limits", "restrict", "within"])
# How the verbs start that say what to do with an excess: "split files over 300 lines".
_REACTIONS = tuple("split break refactor extract reject wrap truncat flag delet remov purg".split())
# Verbs whose condition is a threshold: "alert when latency is over 200 ms".
_ALARMS = frozenset(["alert", "page", "warn", "scale", "fail"])
# A number after one of these is a name: "step 2".
_NUMBERED = frozenset("step steps rule phase section chapter option example part figure".split())

_MOST_QUANTITIES = 4
# A longer number is an id or a hash.
_MOST_DIGITS = 15
# How many tokens away from its number each of these may stand.
_REACH_OF_PER = 4
_REACH_OF_BOUND = 3
_REACH_OF_FOR = 3
_REACH_OF_LIMIT = 2
_REACH_OF_NOT = 2


class Quantity(NamedTuple):
    """One quantity of a clause, such as that in "keep functions under 20 lines of code"."""

    # The words before it that name its subject: "keep functions under".
    lead: list[Token]
    # A number or a range, and its unit: "20 lines".
    amount: list[Token]
    # The words after it that are still about it: "of code".
    rest: list[Token]
    bound: Bound


class _AmountSpan(NamedTuple):
    start: int
    end: int


def may_have_quantity(tokens: list[Token]) -> bool:
    """Return whether a clause has a number, or a word that makes a quantity of another."""
    return any(
        token.part == "number" or token.lower in ("per", "each", "every") for token in tokens
    )


def quantities(tokens: list[Token], words: Vocabulary, *, wanted: bool) -> Iterator[Quantity]:
    """Yield each quantity that a clause demands. One that is only a condition is left out."""
    spans = list(islice(_amount_spans(tokens, words), _MOST_QUANTITIES))
    # Each quantity has a stretch of the clause to itself, from `start` to `stop`.
    start = 0
    for number, span in enumerate(spans):
        stop = len(tokens)
        if number + 1 < len(spans):
            stop = _boundary(tokens, span, spans[number + 1])
        before = tokens[start : span.start]
        amount = tokens[span.start : span.end]
        after = tokens[span.end : stop]
        start = stop

        unit = words.unit(amount[-1].term).kind
        bound = _bound(tokens, before, after, unit, wanted=wanted)
        if bound is None:
            continue
        lead = before
        # In "keep functions under 20 lines and 3 parameters", both have the first one's subject.
        if not has_part(before, "word") and not has_part(tokens[: span.start], ":"):
            lead = tokens[: spans[0].start]
        yield Quantity(lead, amount, list(takewhile(_is_about_amount, after)), bound)


def _is_about_amount(token: Token) -> bool:
    return token.part not in ("means", "that", ",", "and", "resume")


def _amount_spans(tokens: list[Token], words: Vocabulary) -> Iterator[_AmountSpan]:
    """Yield where each amount starts and ends."""
    end = 0
    for start, token in enumerate(tokens):
        if token.part == "word" and _is_worded_amount(tokens, start, words):
            yield _AmountSpan(start, start + 1)
        if start < end or not _is_number(token) or preceding(tokens, start).lower in _NUMBERED:
            continue
        end = _end_of_numbers(tokens, start)
        if end < len(tokens) and tokens[end].term in words.units:
            end += 1
        elif _is_pronoun(tokens, start):
            continue
        yield _AmountSpan(start, end)


def _is_number(token: Token) -> bool:
    return token.part == "number" and len(token.term) <= _MOST_DIGITS


def _is_worded_amount(tokens: list[Token], at: int, words: Vocabulary) -> bool:
    """Return whether a word is an amount with no number: "every hour", "single ... per"."""
    token = tokens[at]
    if token.lower in WORDED_NUMBERS:
        return _per_follows(tokens, at)
    return preceding(tokens, at).lower == "every" and words.unit(token.term).kind == "time"


def _end_of_numbers(tokens: list[Token], start: int) -> int:
    """Return the position after a number, or after the range that it starts: "3 to 5"."""
    last = start + 2
    if last < len(tokens) and _is_number(tokens[last]):
        join = tokens[start + 1].lower
        if join in ("to", "or") or (join == "and" and preceding(tokens, start).lower == "between"):
            return last + 1
    return start + 1


def _is_pronoun(tokens: list[Token], at: int) -> bool:
    """Return whether "one" or "zero" counts nothing, as in "create a new one"."""
    if tokens[at].lower not in ("one", "zero") or _per_follows(tokens, at):
        return False
    before = preceding(tokens, at).part
    return before not in _BOUNDS and before != "use"


def _per_follows(tokens: list[Token], at: int) -> bool:
    return has_spelling(tokens[at : at + _REACH_OF_PER + 1], ("per", "each"))


def _boundary(tokens: list[Token], first: _AmountSpan, second: _AmountSpan) -> int:
    """Return where the words about one amount give way to those about the next."""
    for at in range(first.end, second.start):
        if tokens[at].part in JOINS or tokens[at].part == ":":
            return at
    return second.start


def _bound(
    clause: list[Token], before: list[Token], after: list[Token], unit: str, *, wanted: bool
) -> Bound | None:
    """Return which bound an amount sets, given the words around it, or None if it sets none."""
    sign = _sign(before, after)
    in_condition = has_part(before, "when", "unless") and not has_part(before, "resume")
    if sign is None:
        if has_spelling(before + after[:_REACH_OF_LIMIT], _CAPPING):
            return "cap"
        if wanted and not in_condition:
            return "plain"
        return None

    bound = _BOUNDS[sign.part]
    if sign.part in ("less", "more"):
        # These words often name the side that is not tolerated: "never more than 3" is a cap.
        if not wanted or _names_excess(sign, before, clause):
            return _OPPOSITE[bound]
        if in_condition and _is_threshold(clause, bound, unit):
            return _OPPOSITE[bound]
        # "Use an object for more than 3 parameters" is a condition too.
        if bound == "floor" and has_part(before[-_REACH_OF_FOR:], "for"):
            return None
    if in_condition:
        return None
    return bound


def _sign(before: list[Token], after: list[Token]) -> Token | None:
    """Return the words that compare: "under" before an amount, or "or more" after it."""
    for token in reversed(before):
        if token.part in _BOUNDS:
            return token
    for token in after[:_REACH_OF_BOUND]:
        if token.part in ("most", "least"):
            return token
    return None


def _names_excess(sign: Token, before: list[Token], clause: list[Token]) -> bool:
    """Return whether a comparison is negated, or says when something must be cut down."""
    if has_part(before[-_REACH_OF_NOT:], "never") or sign.lower.startswith("no "):
        return True
    return sign.part == "more" and any(token.lower.startswith(_REACTIONS) for token in clause)


def _is_threshold(clause: list[Token], bound: Bound, unit: str) -> bool:
    """Return whether a condition says how much is tolerated: "if a file is over 300 lines"."""
    if clause[0].lower in _ALARMS:
        return True
    return bound == "floor" and unit in ("lines", "characters", "levels")
