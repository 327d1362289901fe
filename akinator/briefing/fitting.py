"""Fitting rules and knowledge into a briefing's budget and its 60 slots."""

from collections import Counter
from collections.abc import Sequence

from akinator.briefing import page
from akinator.briefing.selection import SHORTLIST, Selection
from akinator.knowledge.wording import says_the_same
from akinator.model import limits
from akinator.model.documents import Knowledge
from akinator.model.results import counted

Printed = list[tuple[page.Item, str]]
_TERSE_BELOW = 600


def fit(
    selection: Selection, room: int, held: Sequence[Knowledge] = ()
) -> tuple[Printed, Counter[str], str]:
    """What to print, what is left out, and the footer that says so. `held` was settled for the same start earlier."""
    distinct, repeats = _distinct(selection.knowledge[:SHORTLIST], held, room)
    rules = [page.item(it) for it in selection.rules[:SHORTLIST]]
    knowledge = [page.item(it, selection.doubts.get(it.id, ())) for it in distinct]

    def left_out(printed: Printed) -> Counter[str]:
        rules_given = sum(item.heading == page.RULES for item, _ in printed)
        counts = {
            "rule": len(selection.rules) - rules_given,
            "lesson": len(selection.knowledge) - repeats - (len(printed) - rules_given),
        }
        reasons = {
            f"{_plural(count, noun)} for lack of room": count for noun, count in counts.items()
        }
        return Counter(
            {**reasons, _plural(repeats, "near-duplicate"): repeats, **selection.left_out}
        )

    is_terse = room < _TERSE_BELOW
    printed = _filled([rules, knowledge], room)
    if len(_text(printed) + page.footer(left_out(printed), is_terse)) > room:
        printed = _filled([rules, knowledge], room - len(page.footer(left_out([]), is_terse)))
    return printed, left_out(printed), page.footer(left_out(printed), is_terse)


def _plural(count: int, noun: str) -> str:
    return counted(count, noun).partition(" ")[2]


def _text(printed: Printed) -> str:
    return page.body([(item.heading, text) for item, text in printed])


def _filled(sides: list[list[page.Item]], room: int) -> Printed:
    """Each side first fills its own half. Then either may take what the other left."""
    taken: dict[str, str] = {}
    headings: set[str] = set()
    free = room
    for share in (2, 1):
        for side in sides:
            characters = min(free, room // share)
            slots = min(limits.CITATIONS - len(taken), limits.CITATIONS // share)
            for item in side:
                before = taken.get(item.record.id, "")
                if not (before or slots):
                    continue
                extra = (0 if item.heading in headings else len(page.section(item.heading))) - len(
                    before
                )
                is_outsized = len(item.whole) > room // 4
                text = (
                    item.brief
                    if is_outsized and len(item.whole) + extra > characters
                    else item.whole
                )
                if len(before) < len(text) <= characters - extra:
                    taken[item.record.id] = text
                    headings.add(item.heading)
                    characters -= len(text) + extra
                    free -= len(text) + extra
                    slots -= not before
    return [
        (item, taken[item.record.id]) for side in sides for item in side if item.record.id in taken
    ]


def _distinct(
    ranked: Sequence[Knowledge], held: Sequence[Knowledge], room: int
) -> tuple[list[Knowledge], int]:
    """One of each group of near-duplicates: the best ranked, unless another adds a How. Also how many fell away.

    Once those kept would fill the briefing twice over, the rest are not looked at.
    """
    kept: list[Knowledge] = []
    repeats = length = 0
    for it in ranked:
        if len(kept) >= 2 * limits.CITATIONS or (
            length > 2 * room and len(kept) >= limits.CITATIONS
        ):
            break
        if any(_covers(other, it) for other in (*held, *kept)):
            repeats += 1
        elif (
            poorer := next(
                (at for at, other in enumerate(kept) if it.how and _covers(it, other)), None
            )
        ) is not None:
            kept[poorer] = it
            repeats += 1
        else:
            kept.append(it)
            length += len(it.statement)
    return kept, repeats


def _covers(given: Knowledge, other: Knowledge) -> bool:
    """Whether a reader who has the one loses nothing without the other."""
    return (
        given.kind == other.kind
        and given.scope in ((), other.scope)
        and other.how in given.how
        and says_the_same(given.statement, other.statement)
    )
