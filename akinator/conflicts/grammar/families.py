"""The index. Claims about the same words form a family, and only related families are ever compared.

A family is a line of text, so that a search can be stored and taken up again without parsing a mandate twice.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

from akinator.conflicts.grammar.types import Choice, Claim, Limit, Stance, Terms
from akinator.conflicts.grammar.vocabulary import Vocabulary

_FAN_OUT = 6  # comparisons for each family and word, however many families there are
_BUDGET = 20_000  # a small body of rules can afford more
_ALL_SUBSETS = 7
_OPPOSITE = {"+": "-", "-": "+"}


def family(claim: Claim, words: Vocabulary) -> str:
    """Its lane, its core terms and all its terms. Only claims in facing lanes can clash."""
    core: Iterable[str]
    if isinstance(claim, Stance):
        lane, core, terms = "+" if claim.wanted else "-", [claim.head or claim.action], claim.terms
    elif isinstance(claim, Limit):
        lane, core, terms = "limit", claim.subject, claim.subject | {f"#{claim.unit}"}
    elif not isinstance(claim, Choice):
        lane, core, terms = "stated", [], frozenset((claim.subject,))
    elif claim.among in words.jobs:
        lane, core, terms = claim.among, [], claim.subject - words.jobs[claim.among] | {"#"}
    else:
        lane, core, terms = claim.among, claim.subject, claim.subject
    return "\n".join((lane, "\t".join(sorted(core)), "\t".join(sorted(terms))))


def _facing(lane: str) -> str:
    return _OPPOSITE.get(lane, lane)


class Index:
    """Finds the families that are related to given ones."""

    def __init__(self, families: Collection[str]) -> None:
        self._fan_out = max(_FAN_OUT, _BUDGET // max(len(families), 1))
        self._postings: dict[str, defaultdict[str, list[str]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._by_terms: dict[str, defaultdict[str, list[str]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._sets: dict[str, tuple[Terms, Terms]] = {}
        for name in families:
            lane, _, terms = name.split("\n")
            self._by_terms[lane][terms].append(name)
            postings = self._postings[lane]
            for term in terms.split("\t"):
                postings[term].append(name)

    def crowded(self) -> set[str]:
        """The words that too many families share, each with its lane."""
        return {
            f"{lane}\n{term}"
            for lane, postings in list(self._postings.items())
            for term, names in postings.items()
            if len(names) > _FAN_OUT
            and self._is_crowded(len(names), len(self._postings[_facing(lane)].get(term, ())))
        }

    def _is_crowded(self, ours: int, theirs: int) -> bool:
        """Whether comparing all that share a word would cost more than a few comparisons for each.

        Then sharing it is not enough: one family's terms must all be among the other's. This keeps the cost linear.
        """
        return ours * theirs > self._fan_out * (ours + theirs)

    def holding(self, word: str) -> list[str]:
        lane, term = word.split("\n")
        return self._postings[lane].get(term, [])

    def related(self, names: Collection[str], *, complete: bool) -> set[tuple[str, str]]:
        """The related pairs that include one of `names`. `complete` says that these are all the families there are."""
        pairs = set()
        for name in names:
            for other in self._relatives(name, complete):
                pairs.add((name, other) if name <= other else (other, name))
        return pairs

    def _relatives(self, name: str, complete: bool) -> Iterator[str]:
        lane, _, text = name.split("\n")
        own, facing, terms = self._postings[lane], self._postings[_facing(lane)], text.split("\t")
        near: set[str] = set()
        crowded = False
        for term in terms:
            others = facing.get(term, ())
            if len(others) > _FAN_OUT and self._is_crowded(len(others), len(own[term])):
                crowded = True
            elif (
                not complete or lane != "+"
            ):  # in a complete search each pair is met from its other side
                near.update(others)
        if near:
            core, mine = self._terms(name)
            for other in near:
                their_core, theirs = self._sets.get(other) or self._terms(other)
                if core <= theirs or their_core <= mine or len(mine & theirs) > 1:
                    yield other
        if crowded:
            yield from self._within(_facing(lane), terms)
        if crowded and not complete:
            mine = frozenset(terms)
            for other in min((facing.get(term, []) for term in terms), key=len):
                if (
                    terms[0] in other
                    and terms[-1] in other
                    and mine <= (theirs := self._terms(other)[1])
                ):
                    yield from [other] if len(mine) in _sizes(len(theirs)) else []

    def _within(self, lane: str, terms: list[str]) -> Iterator[str]:
        """The families whose terms are all among these."""
        known = self._by_terms[lane]
        for size in _sizes(len(terms)):
            for subset in filter(known.__contains__, map("\t".join, combinations(terms, size))):
                yield from known[subset]

    def _terms(self, name: str) -> tuple[Terms, Terms]:
        _, core, terms = name.split("\n")
        sets = self._sets[name] = (
            frozenset(core.split("\t") if core else ()),
            frozenset(terms.split("\t")),
        )
        return sets


def _sizes(terms: int) -> Collection[int]:
    """The sizes of subset that are looked up. A long claim has too many subsets to try them all."""
    return range(1, terms + 1) if terms <= _ALL_SUBSETS else (1, 2, terms - 1, terms)
