"""What a search needs to know about the rules, and how it refers to their mandates."""

from typing import Protocol

from msgspec import Struct

from akinator.conflicts.grammar.claims import Claims


class MandateRef(Struct, frozen=True, order=True, array_like=True, gc=False):
    """A mandate, by the name of its rule and its position there."""

    rule: str
    number: int


class SearchedRules(Protocol):
    """A body of rules. Parsing is the cost, so a search asks only about those that it has to."""

    def count(self, rule: str) -> int:
        """Return how many mandates a rule has."""

    def claims(self, mandate: MandateRef) -> Claims:
        """Return what a mandate claims."""

    def scope(self, rule: str) -> tuple[str, ...]:
        """Return the globs of the files that a rule governs."""

    def prefixes(self, rule: str) -> set[str]:
        """Return folders that hold all that a rule governs. The root is the empty text."""

    def overlap(self, one: MandateRef, other: MandateRef) -> bool:
        """Return whether there is a file that both mandates govern."""

    def stands_for_others(self, one: MandateRef, other: MandateRef) -> bool:
        """Return whether reporting this pair spares others like it. A dismissed one does not."""
