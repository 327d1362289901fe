"""Pair up the mandates of two families.

Two large families would give millions of pairs, so there a few pairs stand for the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter

from msgspec import Struct

from akinator.conflicts.comparison.clash import Clash
from akinator.conflicts.comparison.compare import strongest
from akinator.conflicts.grammar.claims import Claims
from akinator.conflicts.grammar.vocabulary import Vocabulary
from akinator.conflicts.search.book import MandateRef, SearchedRules
from akinator.conflicts.search.families import Family, family_of

# How many wordings of a large family are tried at each folder, and how many mandates of each.
_MOST_TRIED = 24
# After this many wordings that match only weakly, the rest are taken to be alike.
_MOST_WEAKER = 2

Members = dict[Family, list[MandateRef]]


class ClashingPair(Struct, frozen=True, array_like=True, gc=False):
    """Two mandates that govern a file in common, and why they clash. `one` is the lesser."""

    one: MandateRef
    other: MandateRef
    clash: Clash


class _Wording(Struct, frozen=True, eq=False, gc=False):
    """The claims that a mandate has in one family.

    Mandates that claim the same share one object, which is hashed by identity. So a clash between
    two wordings is found once, and looking it up does not hash every field of every claim.
    """

    claims: Claims


class _Candidate(Struct, frozen=True, gc=False):
    """A mandate on a shelf."""

    mandate: MandateRef
    # How many mandates before it have the same claims and the same scope.
    repeats: int


# Mandates with the same claims in one family, with those claims.
_Alike = dict[Claims, list[_Candidate]]


class _Opponents(Struct, frozen=True, gc=False):
    """The mandates of one wording that are tried, in order."""

    wording: _Wording
    mandates: list[MandateRef]


class _Shelf(Struct, frozen=True):
    """The mandates of a large family that are tried, by the folder that they govern."""

    at: dict[str, list[_Opponents]]
    below: dict[str, list[_Opponents]]

    def near(self, folder: str) -> Iterator[_Opponents]:
        """Yield those whose folder is this one, or is below it, or is above it."""
        yield from self.at.get(folder, ())
        yield from self.below.get(folder, ())
        for parent in _parents(folder):
            yield from self.at.get(parent, ())


class Pairing:
    """Finds the clashing pairs between families, and remembers what it parsed and compared."""

    def __init__(self, members: Members, rules: SearchedRules, words: Vocabulary) -> None:
        self._members = members
        self._rules = rules
        self._words = words
        self._by_mandate: dict[MandateRef, dict[Family, _Wording]] = {}
        self._by_claims: dict[Claims, dict[Family, _Wording]] = {}
        self._clashes: dict[tuple[_Wording, _Wording], Clash | None] = {}
        self._shelves: dict[Family, _Shelf] = {}

    def families(self, mandate: MandateRef) -> list[Family]:
        """Return the families in which a mandate has claims."""
        return list(self._wordings(mandate))

    def every_pair(self, family: Family, opponent: Family) -> list[ClashingPair]:
        """Return all the clashing pairs of two families, or within one."""
        pairs = []
        within_one = family == opponent
        for one in self._members[family]:
            ours = self._wordings(one)[family]
            for other in self._members[opponent]:
                if within_one and one >= other:
                    continue
                clash = self._clash(ours, self._wordings(other)[opponent])
                if clash and self._meet(one, other):
                    pairs.append(_pair(one, other, clash))
        return pairs

    def some_pairs(self, family: Family, opponent: Family) -> list[ClashingPair]:
        """Return a few clashing pairs for each mandate of the first family that has any."""
        pairs: list[ClashingPair] = []
        for mandate in self._members[family]:
            pairs += self._pairs_of(mandate, family, opponent)
        return pairs

    def _pairs_of(
        self, one: MandateRef, family: Family, opponent: Family
    ) -> Iterator[ClashingPair]:
        """Yield pairs up to the first conflict that stands for the rest.

        Of the weaker matches on the way to it, only those up to the first such one are yielded.
        """
        ours = self._wordings(one)[family]
        weaker = 0
        for opponents in self._near(one, opponent):
            clash = self._clash(ours, opponents.wording)
            if clash is None:
                continue
            if weaker and not clash.certain:
                weaker += 1
                if weaker > _MOST_WEAKER:
                    return
                continue
            for other in opponents.mandates:
                if not self._meet(one, other):
                    continue
                yield _pair(one, other, clash)
                if self._rules.stands_for_others(one, other):
                    if clash.certain:
                        return
                    weaker = 1
                    break

    def _meet(self, one: MandateRef, other: MandateRef) -> bool:
        return one != other and self._rules.overlap(one, other)

    def _wordings(self, mandate: MandateRef) -> dict[Family, _Wording]:
        """Return a mandate's claims by family."""
        wordings = self._by_mandate.get(mandate)
        if wordings is None:
            claims = self._rules.claims(mandate)
            wordings = self._by_claims.get(claims)
            if wordings is None:
                wordings = self._by_claims[claims] = self._group(claims)
            self._by_mandate[mandate] = wordings
        return wordings

    def _group(self, claims: Claims) -> dict[Family, _Wording]:
        by_family: dict[Family, Claims] = {}
        for claim in claims:
            family = family_of(claim, self._words)
            by_family[family] = (*by_family.get(family, ()), claim)
        return {family: _Wording(own) for family, own in by_family.items()}

    def _clash(self, ours: _Wording, theirs: _Wording) -> Clash | None:
        both = (ours, theirs)
        if both not in self._clashes:
            self._clashes[both] = strongest(ours.claims, theirs.claims, self._words)
        return self._clashes[both]

    def _near(self, mandate: MandateRef, family: Family) -> Iterator[_Opponents]:
        """Yield the mandates of a family that may govern a file in common with this one."""
        if family not in self._shelves:
            self._shelves[family] = self._shelve(family)
        shelf = self._shelves[family]
        for folder in sorted(self._rules.prefixes(mandate.rule)):
            yield from shelf.near(folder)

    def _shelve(self, family: Family) -> _Shelf:
        """Sort the mandates of a family by folder, and there by what they claim."""
        at: defaultdict[str, _Alike] = defaultdict(dict)
        below: defaultdict[str, _Alike] = defaultdict(dict)
        seen: Counter[tuple[Claims, tuple[str, ...]]] = Counter()
        for mandate in self._members[family]:
            claims = self._wordings(mandate)[family].claims
            scope = self._rules.scope(mandate.rule)
            candidate = _Candidate(mandate, repeats=seen[claims, scope])
            seen[claims, scope] += 1
            for folder in self._rules.prefixes(mandate.rule):
                at[folder].setdefault(claims, []).append(candidate)
                for parent in _parents(folder):
                    below[parent].setdefault(claims, []).append(candidate)
        return _Shelf(
            at={folder: self._first_few(alike, family) for folder, alike in at.items()},
            below={folder: self._first_few(alike, family) for folder, alike in below.items()},
        )

    def _first_few(self, alike: _Alike, family: Family) -> list[_Opponents]:
        """Return the first few wordings, each with its first few mandates."""
        tried = []
        for candidates in islice(alike.values(), _MOST_TRIED):
            # One of each scope comes before any repeat, since a new scope may overlap anew.
            ranked = sorted(candidates, key=attrgetter("repeats"))[:_MOST_TRIED]
            mandates = [candidate.mandate for candidate in ranked]
            tried.append(_Opponents(self._wordings(mandates[0])[family], mandates))
        return tried


def _pair(one: MandateRef, other: MandateRef, clash: Clash) -> ClashingPair:
    if one < other:
        return ClashingPair(one, other, clash)
    return ClashingPair(other, one, clash)


def _parents(folder: str) -> Iterator[str]:
    """Yield the folders above one, up to the root, which is the empty text."""
    while folder:
        folder = folder.rpartition("/")[0]
        yield folder
