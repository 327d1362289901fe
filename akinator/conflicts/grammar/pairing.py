"""Pairs up the mandates of two families. Large families would give millions of pairs, so a few stand for the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from msgspec import Struct

from akinator.conflicts.grammar.compare import strongest
from akinator.conflicts.grammar.families import family
from akinator.conflicts.grammar.types import Claim, Verdict
from akinator.conflicts.grammar.vocabulary import Vocabulary

_TRIES = 24
_WEAKER_TRIES = 2  # wordings that only match weakly, after which the rest are taken to be alike

Place = tuple[str, int]  # a rule, and the number of one of its mandates
Claims = tuple[Claim, ...]
_Spot = tuple[str, bool]  # at a folder, or under it
_Shelf = dict[_Spot, list[tuple[Claims, list[Place]]]]


class Rules(Protocol):
    """What a search needs to know about the rules. It asks only about those that it has to."""

    def count(self, rule: str) -> int:
        """How many mandates it has."""

    def claims(self, rule: str, number: int) -> Claims: ...

    def scope(self, rule: str) -> tuple[str, ...]: ...

    def prefixes(self, rule: str) -> set[str]:
        """Folders that hold all that it governs; the root is the empty text."""

    def overlap(self, one: Place, other: Place) -> bool:
        """Whether there is a file that both mandates govern."""

    def stands_for_others(self, one: Place, other: Place) -> bool:
        """Whether reporting this pair spares others like it. One that was dismissed, say, does not."""


class Match(Struct, frozen=True, array_like=True, gc=False):
    one: Place
    other: Place
    verdict: Verdict


class Pairing:
    def __init__(self, families: dict[str, list[Place]], rules: Rules, words: Vocabulary) -> None:
        self._families, self._rules, self._words = families, rules, words
        self._by_place: dict[Place, dict[str, Claims]] = {}
        self._by_claims: dict[Claims, dict[str, Claims]] = {}
        self._verdicts: dict[tuple[int, int], Verdict | None] = {}
        self._shelves: dict[str, _Shelf] = {}

    def claims(self, place: Place) -> dict[str, Claims]:
        """A mandate's claims by family. Mandates that claim the same share one answer."""
        if (known := self._by_place.get(place)) is None:
            claims = self._rules.claims(*place)
            known = self._by_place[place] = self._by_claims.setdefault(claims, {})
            for claim in () if known else claims:
                name = family(claim, self._words)
                known[name] = (*known.get(name, ()), claim)
        return known

    def every(self, name: str, other_name: str) -> list[Match]:
        return [
            _match(one, other, verdict)
            for one in self._families[name]
            for other in self._families[other_name]
            if (name != other_name or one < other)
            and (verdict := self._verdict(self.claims(one)[name], self.claims(other)[other_name]))
            and one != other
            and self._rules.overlap(one, other)
        ]

    def some(self, name: str, other_name: str) -> list[Match]:
        """A match for each mandate of the first family that has one."""
        return [
            match for one in self._families[name] for match in self._best(one, name, other_name)
        ]

    def _best(self, one: Place, name: str, other_name: str) -> Iterator[Match]:
        """The first conflict that can stand for the rest, and the first weaker match on the way to it."""
        ours, weaker = self.claims(one)[name], 0
        for theirs, places in self._near(one, other_name):
            verdict = self._verdict(ours, theirs)
            if verdict is None:
                continue
            if weaker and not verdict.certain:
                if (weaker := weaker + 1) > _WEAKER_TRIES:
                    return
                continue
            for other in places:
                if one != other and self._rules.overlap(one, other):
                    yield _match(one, other, verdict)
                    if self._rules.stands_for_others(one, other):
                        if verdict.certain:
                            return
                        weaker = 1
                        break

    def _verdict(self, ours: Claims, theirs: Claims) -> Verdict | None:
        if (key := (id(ours), id(theirs))) not in self._verdicts:
            self._verdicts[key] = strongest(ours, theirs, self._words)
        return self._verdicts[key]

    def _near(self, place: Place, name: str) -> Iterator[tuple[Claims, list[Place]]]:
        """Mandates of a family whose folder is at, under or above this one's."""
        shelf = self._shelves.get(name) or self._shelve(name)
        for prefix in sorted(self._rules.prefixes(place[0])):
            yield from shelf.get((prefix, False), ())
            yield from shelf.get((prefix, True), ())
            for folder in _above(prefix):
                yield from shelf.get((folder, False), ())

    def _shelve(self, name: str) -> _Shelf:
        """Only the first few wordings at each spot are kept, and the first few mandates of each."""
        repeats: Counter[object] = Counter()
        spots: defaultdict[_Spot, dict[Claims, list[tuple[int, Place]]]] = defaultdict(dict)
        for place in self._families[name]:
            claims = self.claims(place)[name]
            repeats[kind := (claims, self._rules.scope(place[0]))] += (
                1  # one of each scope comes before any repeat
            )
            for prefix in self._rules.prefixes(place[0]):
                for spot in ((prefix, False), *((folder, True) for folder in _above(prefix))):
                    spots[spot].setdefault(claims, []).append((repeats[kind], place))
        self._shelves[name] = {
            spot: [
                (claims, [it for _, it in sorted(own)[:_TRIES]])
                for claims, own in islice(wordings.items(), _TRIES)
            ]
            for spot, wordings in spots.items()
        }
        return self._shelves[name]


def _match(one: Place, other: Place, verdict: Verdict) -> Match:
    return Match(one, other, verdict) if one < other else Match(other, one, verdict)


def _above(folder: str) -> Iterator[str]:
    while folder:
        folder = folder.rpartition("/")[0]
        yield folder
