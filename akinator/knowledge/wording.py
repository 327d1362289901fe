"""The words that matter in a statement, and whether two statements say the same."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

_FILLER = frozenset(
    """a all also always an and any are as at be been being by can do does each every first for from has have in into is
    it its just make must of or our please remember s shall should so some sure that the their them then there these
    they this those to was we were when will with you your""".split()
)
_NEGATIONS = frozenset(["avoid", "cannot", "dont", "never", "no", "not", "stop"])
_PIVOTS = frozenset(
    ["after", "before", "instead", "not", "over", "than", "unless", "until", "without"]
)
_DECISIVE = _PIVOTS | {"except", "off", "on", "only"}
_OPPOSING_PREFIXES = ("un", "dis", "de", "en", "in", "ex", "non")
_TOKEN = r"(?<![\w-])--?\w[\w-]*|[\w~]*[/.]\w[\w/.-]*\w|\w+[+#]*"


def keywords(text: str, limit: int) -> list[str]:
    """The first few distinct words that could tell one piece of work from another."""
    words = re.findall(r"[^\W_]{2,}", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())
    return [word for word in dict.fromkeys(words) if word not in _FILLER and word not in _DECISIVE][
        :limit
    ]


class Gist(NamedTuple):
    stems: frozenset[str]
    exact: frozenset[str]  # numbers, paths, flags, and words that turn the meaning
    tail: frozenset[str]  # the stems after a word such as "before", where order is meaning


@cache
def _stemmer() -> Callable[[str], str]:
    import Stemmer  # type: ignore[import-not-found]

    stem: Callable[[str], str] = Stemmer.Stemmer("english").stemWord
    return stem


@lru_cache(maxsize=1024)
def gist(statement: str) -> Gist:
    typed = re.findall(_TOKEN, re.sub("n['\u2019]t\\b", " not", statement))
    words = [
        "not" if (word := it.lower()) in _NEGATIONS else it if it[0] == "-" else word
        for it in typed
    ]
    pivot = next((at for at, word in enumerate(words) if at and word in _PIVOTS), len(words))
    stems = ["" if word in _FILLER else _stemmer()(word) for word in words]
    exact = frozenset(word for word in words if word in _DECISIVE or not word.isalpha())
    return Gist(frozenset(stems) - {""}, exact, frozenset(stems[pivot:]) - {""})


def likeness(first: str, second: str) -> float:
    """The share of words in common, or 0 if it is under half or a number, path, flag, negation or order differs."""
    one, other = gist(first), gist(second)
    common = one.stems & other.stems
    share = len(common) / (len(one.stems) + len(other.stems) - len(common) or 1)
    if share < 0.5 or one.exact != other.exact or one.tail & common != other.tail & common:
        return 0.0
    return 0.0 if _roots(one.stems - common) & _roots(other.stems - common) else share


def _roots(stems: frozenset[str]) -> set[str]:
    """`enabl` and `disabl` share a root, and so oppose each other."""
    return {stem.removeprefix(prefix) for stem in stems for prefix in _OPPOSING_PREFIXES}


def says_the_same(first: str, second: str) -> bool:
    """Strict enough to give only one of the two. A word that is swapped weighs more than one that is added."""
    if not (alike := likeness(first, second)):
        return False
    one, other = gist(first).stems, gist(second).stems
    return alike >= (0.7 if one <= other or other <= one else 0.8)
