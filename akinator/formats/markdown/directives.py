"""Telling an English sentence that demands something from one that describes.

The patterns are matched against text in lower case. They are compiled on first use, since most
commands that import this module need none of them.
"""

import re

from akinator.formats.markdown.verbs import VERBS

_MODAL = (
    r"\b(?:(?:must|should|shall)(?:n't)?|may (?:not|only|never)|ought to|(?:has|have|needs?) to be"
    r"|(?:is|are) (?:\w+ly |not |never |always )?(?:required|mandatory|forbidden|prohibited"
    r"|banned|disallowed|allowed|permitted|preferred|recommended|discouraged|encouraged)"
    r"|always|never|we (?:use|prefer|require|avoid|follow|do not|don't|only))\b"
)
# Words that open nothing but an order.
_OPENER = (
    r"(?:do not|don't|dont|never|always|avoid|prefer|no(?! longer| one| matter)|only use|use) \S"
)
# Words that may stand before an order's verb.
_ADVERBS = r"(?>(?:(?:please|only|also|then|first|next|just|instead|you(?: will)?|\w{3,}ly),? )*)"
# What follows a word that looks like a verb, and shows it to be a noun: "Test files are in tests/".
_AFTER_A_NOUN = (
    r":|of\b|(?:(?!(?:that|which|what|when|where|if|how|why|whether|the|an?|all|to|sure|you|they"
    r"|it|there)\b)[\w`./-]+ ){0,2}"
    r"(?:is|are|was|were|has|can|will|allows|provides|helps|contains|lives?)\b"
)
_CONDITION = (
    r"(?:if|when|whenever|for|in|on|before|after|unless|where|while|once|to|as|with|during)\b"
)
_LIMIT = (
    r"(?:[≤≥<]|<=|\b(?:(?:less|fewer|no more) than|at (?:most|least)"
    r"|m(?:ax|in)(?:imum)?\b[a-z :]{0,24})) ?\d"
)
_DECISION = r"^we\b|\b(?:will|won't|we'll|decided?|agreed|chose|chosen|we are \w+ing)\b"

_COMMANDING_HEADING = (
    r"\b(?:do not|don'?ts?|never|always|avoid|must|should|shall|forbidden|prohibited|banned"
    r"|disallowed|required|mandatory|prefer|preferred|not allowed|not to do|anti-?patterns?)\b"
    r"|^\W*(?:do(?:'?s)?|bad(?: practices)?|wrong)\W*$|[❌✅🚫⛔]"
)
_CONVENTIONS_HEADING = (
    r"\b(?:rules?|conventions?|guidelines?|standards?|style|naming|formatting|practices|principles"
    r"|constraints|requirements|polic(?:y|ies)|restrictions)\b"
)
_MISTAKES_HEADING = r"\b(?:mistakes|pitfalls)\b"
# "Using globals" and "Not closing files" name what someone does.
_PRACTICE = r"(?:not )?[a-z-]{2,}ing (?!is\b|are\b)"
_BAN_LABEL = r"(?:don'?t|do not|bad|wrong): \S"
_PROHIBITION = r"\W*(?:do not|don'?ts?|never|avoid|forbidden|prohibited|banned)\W*"

_DO_OR_DO_NOT_SIGNS = ("❌", "✅", "🚫", "⛔")
_AFTER_LABEL = r"[:;] | [-\u2013\u2014] "
_AFTER_CONDITION = rf", |{_AFTER_LABEL}"
# An order further into a sentence is rare, and an endless sentence must not cost without bound.
_CLAUSES_TRIED = 4
# "Use cases" and "No changes" are only names.
_SHORTEST_FIRM_WORDS = 3


def is_imperative(text: str) -> bool:
    """Return whether the text opens with a verb that gives an order."""
    plain = re.sub(r"^[^\w`]+", "", _lower(text))
    if re.match(_OPENER, plain) and not plain.startswith(("use case", "use of")):
        return True
    # A word such as "apply" ends like an adverb, so the text is tried with and without them.
    return _opens_with_verb(plain) or _opens_with_verb(re.sub(_ADVERBS, "", plain, count=1))


def _opens_with_verb(plain: str) -> bool:
    word, _, rest = plain.partition(" ")
    return bool(rest) and word.rstrip(",") in VERBS and not re.match(_AFTER_A_NOUN, rest)


def is_firm(text: str) -> bool:
    """Return whether the text orders so plainly that it counts even in a heading or a table."""
    plain = re.sub(r"^\W+", "", _lower(text))
    if plain.count(" ") + 1 < _SHORTEST_FIRM_WORDS:
        return False
    return bool(re.match(_OPENER, plain)) and is_imperative(text)


def has_modal(text: str) -> bool:
    """Return whether the text says "must", "should" or the like, outside code."""
    return bool(re.search(_MODAL, re.sub(r"`[^`]*`", "`x`", _lower(text))))


def is_directive(sentence: str) -> bool:
    """Return whether a sentence is an order or a "must", also after a label or a condition."""
    if sentence.endswith("?") or " " not in sentence:
        return False
    if sentence.startswith(_DO_OR_DO_NOT_SIGNS) or is_imperative(sentence) or has_modal(sentence):
        return True
    if re.match(_BAN_LABEL, _lower(sentence)):
        return True
    separator = _AFTER_CONDITION if re.match(_CONDITION, _lower(sentence)) else _AFTER_LABEL
    clauses = re.split(separator, sentence, maxsplit=_CLAUSES_TRIED)
    return any(map(is_imperative, clauses[1:]))


def states_limit(text: str) -> bool:
    """Return whether a terse list item sets a bound, as "Max line length: 100" does."""
    return bool(re.search(_LIMIT, _lower(text)))


def is_decision(sentence: str) -> bool:
    """Return whether a sentence states a choice as decision records do: "We will use RDS"."""
    return bool(re.search(_DECISION, _lower(sentence)))


def commands_its_items(heading: str) -> bool:
    """Return whether a heading such as "Do NOT" makes a directive of each item under it."""
    return bool(re.search(_COMMANDING_HEADING, _lower(heading)))


def names_mistake(text: str, heading: str) -> bool:
    """Return whether an item is a practice, such as "Using globals", in a list of mistakes."""
    return bool(re.search(_MISTAKES_HEADING, _lower(heading)) and re.match(_PRACTICE, _lower(text)))


def lists_conventions(heading: str) -> bool:
    """Return whether a heading such as "Naming" makes a directive of "camelCase for variables"."""
    return bool(re.search(_CONVENTIONS_HEADING, _lower(heading)))


def is_prohibition(heading: str) -> bool:
    """Return whether a heading says nothing but "do not"."""
    return bool(re.fullmatch(_PROHIBITION, _lower(heading)))


def _lower(text: str) -> str:
    """Return the text in lower case, with plain apostrophes."""
    return text.lower().replace("\u2019", "'")
