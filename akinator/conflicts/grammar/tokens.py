"""A token, and ways to look at a run of them."""

from collections.abc import Container, Iterable

from msgspec import Struct

from akinator.conflicts.grammar.claims import Terms
from akinator.conflicts.grammar.parts import Part


class Token(Struct, frozen=True, gc=False):
    """A word, a known phrase, a number, a code span or a punctuation mark."""

    part: Part
    term: str
    text: str
    lower: str
    stem: str = ""
    # It is in backticks or quotes.
    code: bool = False
    # It is written as a name: as code, with a capital, or as a path.
    named: bool = False
    # It ends in a plural "s", as the verb in "it takes" also does.
    plural: bool = False


END = Token("end", "", "", "")


def following(tokens: list[Token], at: int) -> Token:
    """Return the token after a position, or END."""
    if at + 1 < len(tokens):
        return tokens[at + 1]
    return END


def preceding(tokens: list[Token], at: int) -> Token:
    """Return the token before a position, or END."""
    if at > 0:
        return tokens[at - 1]
    return END


def has_part(tokens: Iterable[Token], *parts: Part) -> bool:
    """Return whether any token plays one of the parts."""
    return any(token.part in parts for token in tokens)


def has_spelling(tokens: Iterable[Token], spellings: Container[str]) -> bool:
    """Return whether any token, in lower case, is one of the spellings."""
    return any(token.lower in spellings for token in tokens)


def content_words(tokens: Iterable[Token]) -> list[Token]:
    """Return the tokens that carry meaning."""
    return [token for token in tokens if token.part == "word"]


def terms_of(tokens: Iterable[Token]) -> Terms:
    return frozenset([token.term for token in tokens])


def text_of(tokens: Iterable[Token]) -> str:
    return " ".join([token.text for token in tokens])
