"""The words of a query. They reach SQLite only as quoted phrases, never as query syntax."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from akinator.store import tokens

FILLER = frozenset(
    """a all also always an and any are as at be been being by can do does each every first for
    from has have in into is it its just make must of or our please remember s shall should so some
    sure that the their them then there these they this those to was we were when will with you
    your""".split()
)
# What follows one of these is set against what came before, so the order of the words matters.
PIVOTS = frozenset("after before instead not over than unless until without".split())
# These say nothing of a statement's subject, but can turn its meaning.
DECISIVE = PIVOTS | {"except", "off", "on", "only"}

_MOST_WORDS = 32
_CAMEL_HUMP = r"(?<=[a-z])(?=[A-Z][a-z])"


def query_words(text: str) -> list[str]:
    """Return the first distinct words of a text. A run of an unspaced script is one word."""
    return list(dict.fromkeys(_words(text)))[:_MOST_WORDS]


def keywords(text: str) -> list[str]:
    """Return the distinct words that could tell one piece of work from another."""
    found = []
    for word in _words(re.sub(_CAMEL_HUMP, " ", text).lower()):
        if is_unspaced(word):
            # No dictionary says where its words end, so each pair of characters stands for one.
            found += [first + second for first, second in pairwise(word)]
        elif len(word) > 1 and word not in FILLER and word not in DECISIVE:
            found.append(word)
    return list(dict.fromkeys(found))


def without_filler(words: Sequence[str]) -> Sequence[str]:
    """Return the words less filler, which would match everything, unless that leaves none."""
    return [word for word in words if word.lower() not in FILLER] or words


def is_unspaced(word: str) -> bool:
    """Whether a word is in a script that puts no space between words."""
    return not word.isascii() and re.match(tokens.UNSPACED_RUN, word) is not None


def phrase(word: str) -> str:
    """Return the full-text query for one word from this module, which holds no quotation mark."""
    return f'"{tokens.separate(word)}"'


def all_of(words: Iterable[str]) -> str:
    """Return the full-text query for what holds every one of the words."""
    return " ".join(map(phrase, words))


def any_of(words: Iterable[str]) -> str:
    """Return the full-text query for what holds at least one of the words."""
    return " OR ".join(map(phrase, words))


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = text.replace(tokens.EMOJI_MARK, " ")
        text = re.sub(tokens.UNSPACED_RUN, r" \g<0> ", text)
    return ["".join(letters) for is_word, letters in groupby(text, _is_in_word) if is_word]


def _is_in_word(character: str) -> bool:
    """Whether it is a letter, a digit or a combining mark. `\\w` would leave out the marks."""
    return unicodedata.category(character).startswith(("L", "N", "M"))
