"""Fitting rules and knowledge into a briefing's budget and its 60 slots."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from akinator.briefing import page
from akinator.briefing.duplicates import distinct
from akinator.briefing.page import Item, Printed, noun_for
from akinator.briefing.selection import SHORTLIST, Selection
from akinator.model import limits
from akinator.model.documents import Knowledge

_TERSE_BELOW = 600  # with less room than this, the footer gives no reasons
_OUTSIZED_SHARE = 0.25  # of the room; a longer record may be given as a pointer


class Fitted(NamedTuple):
    """What there is room for, what is left out by reason, and the footer that says so."""

    printed: list[Printed]
    left_out: Counter[str]
    footer: str

    @property
    def text(self) -> str:
        """The briefing below its head."""
        return page.body(self.printed) + self.footer


def fit(selection: Selection, room: int, settled: Sequence[Knowledge] = ()) -> Fitted:
    """Choose what to print in `room` characters.

    :param settled: What the same start was given, or drawn for, earlier. It is not repeated.
    """
    kept, repeats = distinct(selection.knowledge[:SHORTLIST], settled, room)
    rules = [page.rule_item(rule) for rule in selection.rules[:SHORTLIST]]
    knowledge = [page.knowledge_item(each, selection.doubts.get(each.id, ())) for each in kept]

    def with_footer(printed: list[Printed]) -> Fitted:
        left_out = _left_out(selection, printed, repeats)
        return Fitted(printed, left_out, page.footer(left_out, is_terse=room < _TERSE_BELOW))

    fitted = with_footer(_filled(rules, knowledge, room))
    if len(fitted.text) <= room:
        return fitted
    # The footer is longest when nothing is printed, so that much room is sure to hold it.
    longest_footer = with_footer([]).footer
    return with_footer(_filled(rules, knowledge, room - len(longest_footer)))


def _left_out(selection: Selection, printed: list[Printed], repeats: int) -> Counter[str]:
    rules_given = sum(item.heading == page.RULES for item, _ in printed)
    knowledge_given = len(printed) - rules_given
    rules = len(selection.rules) - rules_given
    lessons = len(selection.knowledge) - repeats - knowledge_given
    return Counter(
        {
            f"{noun_for(rules, 'rule')} for lack of room": rules,
            f"{noun_for(lessons, 'lesson')} for lack of room": lessons,
            noun_for(repeats, "near-duplicate"): repeats,
            **selection.left_out,
        }
    )


def _filled(rules: list[Item], knowledge: list[Item], room: int) -> list[Printed]:
    """Let each side fill its own half first. Then either may take what the other left."""
    space = _Space(room)
    space.fill(rules, room // 2, limits.CITATIONS // 2)
    space.fill(knowledge, room // 2, limits.CITATIONS // 2)
    space.fill(rules, room, limits.CITATIONS)
    space.fill(knowledge, room, limits.CITATIONS)
    return [
        Printed(item, space.texts[item.record.id])
        for item in (*rules, *knowledge)
        if item.record.id in space.texts
    ]


class _Space:
    """A briefing's room as it fills up. `texts` holds what was taken, by record id."""

    def __init__(self, room: int) -> None:
        self.texts: dict[str, str] = {}
        self._headings: set[str] = set()
        self._free = room
        self._outsized = room * _OUTSIZED_SHARE

    def fill(self, items: list[Item], most_characters: int, most_slots: int) -> None:
        """Take, in order, each item that fits. One that has only its pointer may become whole."""
        characters = min(most_characters, self._free)
        slots = min(most_slots, limits.CITATIONS - len(self.texts))
        for item in items:
            is_new = item.record.id not in self.texts
            if is_new and not slots:
                continue
            text = item.whole
            if len(text) > self._outsized and self._cost(item, text) > characters:
                text = item.brief
            cost = self._cost(item, text)
            if not 0 < cost <= characters:
                continue
            self.texts[item.record.id] = text
            self._headings.add(item.heading)
            self._free -= cost
            characters -= cost
            if is_new:
                slots -= 1

    def _cost(self, item: Item, text: str) -> int:
        """Return how much longer the briefing gets if the item is printed as this text."""
        cost = len(text) - len(self.texts.get(item.record.id, ""))
        if item.heading not in self._headings:
            cost += len(page.section(item.heading))
        return cost
