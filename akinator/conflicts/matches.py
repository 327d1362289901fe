"""All the pairs of mandates that clash, in the form in which the index keeps them."""

from collections.abc import Iterable

from msgspec import Struct

from akinator.conflicts.comparison.clash import Clash
from akinator.conflicts.sides import Side
from akinator.model.findings import Finding


class Match(Struct, frozen=True, gc=False):
    """Two mandates that govern a file in common, and why they clash."""

    one: Side
    other: Side
    clash: Clash


class StoredMatch(Struct, frozen=True, order=True, array_like=True, gc=False):
    """A match as positions in `Matches.sides` and `Matches.clashes`, which many matches share."""

    one: int
    other: int
    clash: int


class Matches(Struct, frozen=True):
    """The matches that stand, strongest first, and those that were dismissed."""

    sides: list[Side]
    clashes: list[Clash]
    certain: list[StoredMatch]
    weaker: list[StoredMatch]
    dismissed: list[StoredMatch]
    # How many rules and mandates were compared, and what could not be.
    rules: int
    mandates: int
    findings: list[Finding]
    # The scope of each side that names a language, and so governs less than its rule.
    narrowed: dict[Side, tuple[str, ...]]

    def scope_of(self, side: Side) -> tuple[str, ...]:
        """Return the globs of the files that a side governs."""
        return self.narrowed.get(side, side.scope)

    def resolve(self, stored: Iterable[StoredMatch]) -> list[Match]:
        """Return stored matches with their sides and clashes."""
        return [
            Match(self.sides[match.one], self.sides[match.other], self.clashes[match.clash])
            for match in stored
        ]
