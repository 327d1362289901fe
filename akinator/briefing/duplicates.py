"""Giving one slot of a briefing to lessons that say the same."""

from collections.abc import Sequence
from typing import NamedTuple

from akinator.model import limits
from akinator.model.documents import Knowledge


class Distinct(NamedTuple):
    """The knowledge that is kept, and how many near-duplicates of it fell away."""

    kept: list[Knowledge]
    repeats: int


def distinct(ranked: Sequence[Knowledge], settled: Sequence[Knowledge], room: int) -> Distinct:
    """Keep one of each group of near-duplicates: the best ranked, unless another adds a How.

    :param settled: What the same start was given, or drawn for, earlier.
    :param room: The characters to fill. Knowledge that is ranked far beyond them is passed over.
    """
    kept: list[Knowledge] = []
    repeats = 0
    length = 0
    for record in ranked:
        if _is_plenty(len(kept), length, room):
            break
        if any(_covers(other, record) for other in (*settled, *kept)):
            repeats += 1
            continue
        poorer = _place_of_poorer(record, kept)
        if poorer is None:
            kept.append(record)
            length += len(record.statement)
        else:
            kept[poorer] = record
            repeats += 1
    return Distinct(kept, repeats)


def _is_plenty(count: int, length: int, room: int) -> bool:
    """Whether those kept would fill the briefing twice over. Each more costs a pass over them."""
    if count >= 2 * limits.CITATIONS:
        return True
    return count >= limits.CITATIONS and length > 2 * room


def _place_of_poorer(record: Knowledge, kept: Sequence[Knowledge]) -> int | None:
    """Return the place of a kept record that says the same as this one, with less of a How."""
    if not record.how:
        return None
    for place, other in enumerate(kept):
        if _covers(record, other):
            return place
    return None


def _covers(given: Knowledge, other: Knowledge) -> bool:
    """Whether a reader who has the one loses nothing without the other."""
    # Imported on use: most answers of the hook hold no two lessons.
    from akinator.search.likeness import says_the_same

    return (
        given.kind == other.kind
        and given.scope in ((), other.scope)
        and other.how in given.how
        and says_the_same(given.statement, other.statement)
    )
