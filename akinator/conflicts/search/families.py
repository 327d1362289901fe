"""Group claims about the same words into families. Only related families are ever compared."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations

from msgspec import Struct

from akinator.conflicts.grammar.claims import UNLISTED, Choice, Claim, Limit, Stance
from akinator.conflicts.grammar.vocabulary import Vocabulary

# The comparisons that each family may cost for each of its terms, however many families there are.
_FAN_OUT = 6
# A small body of rules can afford more: this many, shared out among its families.
_BUDGET = 20_000
# A claim with more terms than this has too many subsets to look them all up.
_MOST_TERMS_FOR_ALL_SUBSETS = 7
_OPPOSED_LANES = {"asked": "forbidden", "forbidden": "asked"}
# Starts a term that no word has, which relates claims that may share no word.
_MARK = "#"
_AFTER_ALL_TERMS = "\U0010ffff"

SortedTerms = tuple[str, ...]


class Family(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    """The claims that have the same terms.

    It is plain data, so that a search can be stored and taken up without parsing anything again.
    """

    # The sort of claim: "asked", "forbidden", "limit", "stated", or what a choice is among. Asked
    # and forbidden claims face each other, and every other lane faces itself.
    lane: str
    # The terms that it is most about. They are among `terms`.
    core: SortedTerms
    terms: SortedTerms

    def sort_key(self) -> tuple[str, SortedTerms, SortedTerms]:
        """Return a key that breaks ties. A core comes before the shorter ones that it starts with.

        The order decides which pairs of a large group are listed, and so which were dismissed.
        """
        if not self.core:
            return self.lane, (), self.terms
        return self.lane, (*self.core, _AFTER_ALL_TERMS), self.terms


class LaneTerm(Struct, frozen=True, array_like=True, gc=False):
    """A term, as the families of one lane use it."""

    lane: str
    term: str


def family_of(claim: Claim, words: Vocabulary) -> Family:
    """Return the family that a claim belongs to."""
    if isinstance(claim, Stance):
        lane = "asked" if claim.wanted else "forbidden"
        anchor = claim.head or claim.action
        return Family(lane, (anchor,) if anchor else (), _sorted(claim.terms))
    if isinstance(claim, Limit):
        # "Indent by 2 spaces" and "use 4 spaces" have only their unit in common.
        terms = claim.subject | {_MARK + claim.unit}
        return Family("limit", _sorted(claim.subject), _sorted(terms))
    if not isinstance(claim, Choice):
        return Family("stated", (), (claim.subject,))
    if claim.among in UNLISTED:
        return Family(claim.among, _sorted(claim.subject), _sorted(claim.subject))
    # "Use npm" and "use pnpm" have only their lane in common.
    terms = (claim.subject - words.jobs[claim.among]) | {_MARK}
    return Family(claim.among, (), _sorted(terms))


def _sorted(terms: Collection[str]) -> SortedTerms:
    return tuple(sorted(terms))


def _facing(lane: str) -> str:
    return _OPPOSED_LANES.get(lane, lane)


class _Lane:
    """The families of one lane, by each of their terms and by all of them together."""

    def __init__(self) -> None:
        self.by_term: defaultdict[str, list[Family]] = defaultdict(list)
        self.by_all_terms: defaultdict[SortedTerms, list[Family]] = defaultdict(list)

    def add(self, family: Family) -> None:
        self.by_all_terms[family.terms].append(family)
        for term in family.terms:
            self.by_term[term].append(family)

    def holding(self, term: str) -> list[Family]:
        return self.by_term.get(term, [])

    def within(self, terms: SortedTerms) -> Iterator[Family]:
        """Yield the families whose terms are all among these."""
        for size in _subset_sizes(len(terms)):
            for subset in self.by_all_terms.keys() & combinations(terms, size):
                yield from self.by_all_terms[subset]

    def around(self, terms: SortedTerms) -> Iterator[Family]:
        """Yield the families for which `within` would find one with these terms."""
        wanted = frozenset(terms)
        for family in min(map(self.holding, terms), key=len):
            if wanted.issubset(family.terms) and len(terms) in _subset_sizes(len(family.terms)):
                yield family


def _subset_sizes(terms: int) -> Collection[int]:
    """Return the sizes of the subsets that are looked up for a claim with so many terms."""
    if terms <= _MOST_TERMS_FOR_ALL_SUBSETS:
        return range(1, terms + 1)
    return (1, 2, terms - 1, terms)


class FamilyIndex:
    """Finds the families that are related to a given one.

    Two families in facing lanes are related if they share two terms, or all of either's core. A
    term is *crowded* if comparing all that share it would cost too much. Where two share only such
    terms, all the terms of one must be among the other's. This keeps the cost linear.
    """

    def __init__(self, families: Collection[Family]) -> None:
        self._fan_out = max(_FAN_OUT, _BUDGET // max(len(families), 1))
        self._lanes = {lane: _Lane() for lane in _OPPOSED_LANES}
        for family in families:
            if family.lane not in self._lanes:
                self._lanes[family.lane] = _Lane()
            self._lanes[family.lane].add(family)

    def crowded(self) -> set[LaneTerm]:
        """Return the terms that are crowded."""
        crowded = set()
        for name, lane in self._lanes.items():
            facing = self._lanes[_facing(name)]
            for term, families in lane.by_term.items():
                if len(families) > _FAN_OUT and self._is_crowded(families, facing.holding(term)):
                    crowded.add(LaneTerm(name, term))
        return crowded

    def holding(self, word: LaneTerm) -> list[Family]:
        """Return the families that have a term."""
        if word.lane not in self._lanes:
            return []
        return self._lanes[word.lane].holding(word.term)

    def relatives(self, family: Family, *, asking_all: bool) -> Iterator[Family]:
        """Yield the families that are related to one, perhaps more than once.

        :param asking_all: Whether the caller asks this of every family. Then it is enough to find
            each pair from one of its sides.
        """
        own = self._lanes[family.lane]
        facing = self._lanes[_facing(family.lane)]
        is_found_by_others = asking_all and family.lane == "asked"
        sharing: set[Family] = set()
        has_crowded_term = False
        for term in family.terms:
            others = facing.holding(term)
            if len(others) > _FAN_OUT and self._is_crowded(own.holding(term), others):
                has_crowded_term = True
            elif not is_found_by_others:
                sharing.update(others)

        terms = frozenset(family.terms)
        for other in sharing:
            shared = terms.intersection(other.terms)
            if len(shared) > 1 or shared.issuperset(family.core) or shared.issuperset(other.core):
                yield other
        if has_crowded_term:
            yield from facing.within(family.terms)
            if not asking_all:
                yield from facing.around(family.terms)

    def _is_crowded(self, ours: list[Family], theirs: list[Family]) -> bool:
        return len(ours) * len(theirs) > self._fan_out * (len(ours) + len(theirs))
