"""Tell a ban by what marks it: a sign such as "❌", a label such as "BAD:", or its heading."""

import re
from typing import Literal, NamedTuple

from akinator.conflicts.grammar import headings
from akinator.conflicts.grammar.headings import HeadingSense
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.vocabulary import Vocabulary

Sign = Literal["", "do", "do not"]

# An emoji may be followed by a variation selector.
_CROSS = r"[❌🚫⛔✗✘✖👎]\ufe0f?\s*"
_TICK = r"[✅✓✔👍]\ufe0f?\s*"
_END_OF_LABEL = r"(?: (?:examples?|practices?))?\s*(?::|[-\u2013\u2014]\s)\s*"
_BAD_LABEL = r"(?:don['\u2019]?t|do not|bad|wrong|incorrect|mistake|anti-?pattern)" + _END_OF_LABEL
_GOOD_LABEL = r"(?:do|good|right|correct)" + _END_OF_LABEL
_DO_NOT = re.compile(rf"(?:{_CROSS}|{_BAD_LABEL})+", re.IGNORECASE)
_DO = re.compile(rf"(?:{_TICK}|{_GOOD_LABEL})+", re.IGNORECASE)
_OWN_BAN = re.compile(r"\W*(?:don['\u2019]?t|do not|never|avoid)\b", re.IGNORECASE)


class Signed(NamedTuple):
    """A mandate's sign, which most lack, and the words after it."""

    sign: Sign
    text: str


def strip(text: str) -> Signed:
    """Return a mandate without its sign. "❌ DON'T:" is one sign, and not two that cancel."""
    if mark := _DO_NOT.match(text):
        return Signed("do not", text[mark.end() :])
    if mark := _DO.match(text):
        return Signed("do", text[mark.end() :])
    return Signed("", text)


def spells_out_ban(text: str) -> bool:
    """Return whether a mandate opens with a "do not" of its own."""
    return bool(_OWN_BAN.match(text))


def forbids(sign: Sign, above: HeadingSense, label: list[Token], words: Vocabulary) -> bool:
    """Return whether a mandate's sign, or else its heading or its label, makes a ban of it."""
    if sign:
        return sign == "do not"
    if above.forbids or above.lists_mistakes:
        return True
    # A label of one word can forbid as a heading does: "Forbidden: global state".
    return len(label) == 1 and headings.read(label, words).forbids


def reads_both_ways(sign: Sign, above: HeadingSense, tokens: list[Token]) -> bool:
    """Return whether a mandate that is marked as wrong may be the mistake, or else its remedy."""
    if not tokens:
        return False
    opening = tokens[0]
    if sign:
        return opening.part in ("always", "prefer")
    if not above.lists_mistakes:
        return False
    # "No tests" is a mistake, and "no globals" is a ban.
    if opening.lower == "no":
        return True
    if above.forbids or opening.part in ("never", "avoid", "always"):
        return False
    # "Using globals" names a mistake, but "use constants" may well say how to avoid one.
    return not opening.lower.endswith(("ing", "ing to"))
