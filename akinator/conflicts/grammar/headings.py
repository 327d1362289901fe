"""Read what a heading, or a lead-in such as "In Python:", adds to the mandates under it."""

from itertools import takewhile

from msgspec import Struct

from akinator.conflicts.grammar.claims import NO_TERMS, Terms
from akinator.conflicts.grammar.parts import LEADS
from akinator.conflicts.grammar.tokens import Token, content_words, has_part, has_spelling, terms_of
from akinator.conflicts.grammar.vocabulary import Vocabulary

_BAD = frozenset("don'ts donts antipattern antipatterns bad wrong incorrect".split())
_MISTAKES = frozenset("mistake mistakes pitfall pitfalls smells anti antipatterns".split())
_GOOD = frozenset("dos do's good best always prefer required vs how".split())


class HeadingSense(Struct, frozen=True):
    """What a heading means for the mandates under it."""

    # They are bans, however they are worded.
    forbids: bool
    topic: Terms
    settings: Terms
    # It is over a list of mistakes, whose items name a mistake or else give its remedy.
    lists_mistakes: bool = False


def read(tokens: list[Token], words: Vocabulary) -> HeadingSense:
    """Return what a heading means."""
    settings = _settings(tokens, words)
    topic = terms_of(content_words(tokens)) - words.headings
    if has_spelling(tokens, _MISTAKES) and not has_spelling(tokens, _GOOD):
        return HeadingSense(_forbids(tokens), NO_TERMS, settings, lists_mistakes=True)
    if has_part(tokens, ":"):
        # "Do NOT: Testing" forbids, and has a topic too.
        before_colon = list(takewhile(lambda token: token.part != ":", tokens))
        return HeadingSense(_forbids(tokens) or _forbids(before_colon), topic, settings)
    if _forbids(tokens):
        return HeadingSense(True, NO_TERMS, settings)
    return HeadingSense(False, topic, settings)


def _settings(heading: list[Token], words: Vocabulary) -> Terms:
    if heading and heading[0].part in LEADS:
        # "In development" is a condition, so even a common word counts as a setting.
        return terms_of(content_words(heading)).intersection(words.settings)
    return settings_in_title(heading, words)


def settings_in_title(tokens: list[Token], words: Vocabulary) -> Terms:
    """Return the settings that a title names: one in "Unit tests", none in "Development tips"."""
    named = terms_of(tokens).intersection(words.settings)
    return (named & words.languages) | (named - words.common - words.headings)


def _forbids(heading: list[Token]) -> bool:
    """Return whether a heading makes bans of its items: "Do NOT", "Things to avoid"."""
    content = [token for token in heading if token.part not in (":", "stop", "the", "number")]
    if not content or has_spelling(content, _GOOD):
        return False
    first = content[0]
    names_bad = has_spelling(content, _BAD)
    # "Do and Don't" holds both sorts.
    if first.lower == "do" and (names_bad or has_part(content, "and", "or")):
        return False
    if names_bad or first.lower == "anti" or first.part == "banned":
        return True
    return content[-1].lower == "to avoid" or _ends_in_ban(content)


def _ends_in_ban(heading: list[Token]) -> bool:
    """Return whether a heading ends in a ban with no object, as "Never use the following" does.

    One that has an object, such as "Avoid global state", is a mandate and not a lead-in.
    """
    for token in reversed(heading):
        if token.part in ("never", "avoid", "banned"):
            return True
        is_light = token.part in ("use", "ensure", "allowed", "filler")
        if not is_light and token.lower not in ("to", "following", "list"):
            return False
    return False
