"""What a heading, or a lead-in such as "In Python:", adds to the mandates under it."""

from msgspec import Struct

from akinator.conflicts.grammar.clauses import LEADS
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.types import NONE, Terms
from akinator.conflicts.grammar.vocabulary import Vocabulary

_BAD = frozenset(("don'ts", "donts", "antipattern", "antipatterns", "bad", "wrong", "incorrect"))
_GOOD = frozenset(("dos", "do's", "good", "best", "always", "prefer", "required", "vs", "how"))
_NEGATIVE = ("never", "avoid", "banned")


class Heading(Struct, frozen=True):
    forbids: bool
    topic: Terms
    settings: Terms


def read(tokens: list[Token], words: Vocabulary) -> Heading:
    terms = frozenset([it.term for it in tokens if it.part == "word"])
    is_condition = bool(tokens) and tokens[0].part in LEADS
    named = terms.intersection(words.settings) if is_condition else settings(tokens, words)
    parts = [it.part for it in tokens]
    outer = tokens[: parts.index(":")] if ":" in parts else tokens  # "Do NOT: Testing"
    forbids = _forbids(tokens) or _forbids(outer)
    return Heading(forbids, NONE if forbids and outer is tokens else terms - words.headings, named)


def settings(tokens: list[Token], words: Vocabulary) -> Terms:
    """The circumstances that a title names. "Unit tests" names one; "Development guidelines" does not."""
    named = [it.term for it in tokens if it.term in words.settings]
    return frozenset(
        [
            it
            for it in named
            if it in words.languages or not (it in words.common or it in words.headings)
        ]
    )


def _forbids(heading: list[Token]) -> bool:
    """Whether it turns what stands under it into bans: "Do NOT", "Anti-patterns", "Things to avoid"."""
    content = [it for it in heading if it.part not in (":", "stop", "the", "number")]
    lowers = [it.lower for it in content]
    if (
        not content
        or not _GOOD.isdisjoint(lowers)
        or ("do" in lowers[:1] and not _BAD.isdisjoint(lowers))
    ):
        return False
    if lowers[0] == "do" and any(it.part in ("and", "or") for it in content):
        return False
    if (
        not _BAD.isdisjoint(lowers)
        or lowers[0] == "anti"
        or content[0].part == "banned"
        or "to avoid" in lowers[-1:]
    ):
        return True
    # A heading with an object of its own, such as "Avoid global state", is a mandate and not a lead-in.
    for token in reversed(content):
        if token.part in _NEGATIVE:
            return True
        if token.part not in ("use", "ensure", "allowed", "filler") and token.lower not in (
            "to",
            "following",
            "list",
        ):
            break
    return False
