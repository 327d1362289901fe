"""Whether two statements say the same.

Sharing words is not enough: "run the backup before the upgrade" shares them all with its opposite.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple, cast

from akinator.model.documents import Knowledge
from akinator.search.ranking import rank
from akinator.search.words import DECISIVE, FILLER, PIVOTS, query_words, without_filler
from akinator.store.context import Context

# Shares of words that two statements have in common.
_RELATED = 0.5
_NEAR_DUPLICATE = 0.6
_SAME_WITH_WORDS_ADDED = 0.7
_SAME_WITH_WORDS_SWAPPED = 0.8

_MOST_COMPARED = 200
_NEGATIONS = frozenset(["avoid", "cannot", "dont", "never", "no", "not", "stop"])
_OPPOSING_PREFIXES = ("un", "dis", "de", "en", "in", "ex", "non")
_CONTRACTED_NOT = "n['\u2019]t\\b"
_TOKEN = r"""(?x)
    (?<![\w-])--?\w[\w-]*      # a flag
    | [\w~]*[/.]\w[\w/.-]*\w   # a path or a version
    | \w+[+#]*                 # a word, which may be C++ or C#
"""


class _Gist(NamedTuple):
    """What is compared of a statement."""

    stems: frozenset[str]
    exact: frozenset[str]  # numbers, paths, flags, and words that turn the meaning
    tail: frozenset[str]  # the stems after a word such as "before", where order is meaning


def near_duplicate(
    ctx: Context, statement: str, is_candidate: Callable[[Knowledge], bool]
) -> Knowledge | None:
    """Return the record whose statement is most like this one, if it is worth pointing out."""
    ranked = rank(ctx.index, without_filler(query_words(statement)), ["knowledge"]).matches
    leading: list[Knowledge] = []
    # Records are read a few at a time, since most of a large ledger ranks too low to matter.
    for start in range(0, len(ranked), _MOST_COMPARED):
        record_ids = [match.id for match in ranked[start : start + _MOST_COMPARED]]
        records = cast(list[Knowledge], ctx.docs.with_ids("knowledge", record_ids))
        leading += filter(is_candidate, records)
        if len(leading) >= _MOST_COMPARED:
            break
    if not leading:
        return None
    nearest = max(leading, key=lambda record: likeness(statement, record.statement))
    if likeness(statement, nearest.statement) < _NEAR_DUPLICATE:
        return None
    return nearest


def says_the_same(first: str, second: str) -> bool:
    """Whether two statements are so alike that a briefing need give only one."""
    share = likeness(first, second)
    if share >= _SAME_WITH_WORDS_SWAPPED:
        return True
    if share < _SAME_WITH_WORDS_ADDED:
        return False
    one = _gist(first).stems
    other = _gist(second).stems
    return one <= other or other <= one


def likeness(first: str, second: str) -> float:
    """Return the share of words in common, or 0 if the statements are unrelated or opposed."""
    one = _gist(first)
    other = _gist(second)
    common = one.stems & other.stems
    if not common:
        return 0.0
    share = len(common) / (len(one.stems) + len(other.stems) - len(common))
    if share < _RELATED or _differ_in_meaning(one, other, common):
        return 0.0
    return share


def _differ_in_meaning(one: _Gist, other: _Gist, common: frozenset[str]) -> bool:
    """Whether a number, path, flag, negation or order differs, or a word meets its opposite."""
    if one.exact != other.exact:
        return True
    if one.tail & common != other.tail & common:
        return True
    return not _roots(one.stems - common).isdisjoint(_roots(other.stems - common))


def _roots(stems: frozenset[str]) -> set[str]:
    """Return the stems less any opposing prefix, so that `enabl` and `disabl` share `abl`."""
    return {stem.removeprefix(prefix) for stem in stems for prefix in _OPPOSING_PREFIXES}


@lru_cache(maxsize=1024)
def _gist(statement: str) -> _Gist:
    spelled_out = re.sub(_CONTRACTED_NOT, " not", statement)
    words = [_normalised(token) for token in re.findall(_TOKEN, spelled_out)]
    exact = frozenset(word for word in words if word in DECISIVE or not word.isalpha())
    return _Gist(_stems(words), exact, _stems(_from_first_pivot(words)))


def _normalised(token: str) -> str:
    # `-x` and `-X` are different flags.
    if token.startswith("-"):
        return token
    word = token.lower()
    return "not" if word in _NEGATIONS else word


def _from_first_pivot(words: list[str]) -> list[str]:
    """Return the words from the first pivot on. One that opens the statement divides nothing."""
    for position in range(1, len(words)):
        if words[position] in PIVOTS:
            return words[position:]
    return []


def _stems(words: list[str]) -> frozenset[str]:
    stem = _stemmer()
    return frozenset(stem(word) for word in words if word not in FILLER)


@cache
def _stemmer() -> Callable[[str], str]:
    # Imported on use: a briefing with one lesson or none compares nothing.
    import Stemmer  # type: ignore[import-not-found]

    stem: Callable[[str], str] = Stemmer.Stemmer("english").stemWord
    return stem
