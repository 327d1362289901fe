"""Which lessons are on trial, and the coins that decide whether a start is given them."""

import os
from collections.abc import Sequence

from msgspec import Struct

from akinator.model.documents import Knowledge
from akinator.model.entries import Entry
from akinator.store.context import Context

ALL = "all"  # the trial of a briefing's lessons as a whole
FAIR = 0.5


class Draws(Struct, frozen=True):
    trial: dict[str, float] = {}
    withheld: frozenset[str] = frozenset()
    is_whole: bool = False  # one coin decided for all of them


def can_be_withheld(knowledge: Knowledge) -> bool:
    return knowledge.kind in ("lesson", "fact", "preference")


def running(ctx: Context) -> dict[str, list[str]]:
    """Each lesson on trial, or `all`, with the rulings that opted it in.

    A stop names the rulings that it ends, so no clock decides which came last.
    """
    rulings = ctx.log.rulings("trial")
    stopped = {
        (target, str(ended)) for it in rulings for target in _targets(it) for ended in _stops(it)
    }
    found: dict[str, list[str]] = {}
    for ruling in rulings:
        for target in () if _stops(ruling) else _targets(ruling):
            if (target, ruling.id) not in stopped:
                found.setdefault(target, []).append(ruling.id)
    return found


def _targets(ruling: Entry) -> Sequence[str]:
    return [ALL] if _is_whole(ruling) else ruling.refs


def _stops(ruling: Entry) -> Sequence[object]:
    stops = ruling.data.get("stops")
    return stops if isinstance(stops, list) else ()


def _is_whole(entry: Entry) -> bool:
    return entry.data.get("trial") == ALL


def toss() -> bool:
    return os.urandom(1)[0] < 256 * FAIR


def draw(ctx: Context, lessons: Sequence[Knowledge], earlier: Sequence[Entry]) -> Draws:
    """Toss for the chosen lessons. `earlier` are the starts of this same attempt at the work, whose draws stand."""
    lessons = [it for it in lessons if can_be_withheld(it)]
    if not lessons:
        return Draws()
    on_trial = running(ctx)
    earlier = [it for it in earlier if it.trial]
    if ALL in on_trial and all(map(_is_whole, earlier)):
        is_given = (
            not earlier[0].trial.keys().isdisjoint(earlier[0].knowledge) if earlier else toss()
        )
        trial = dict.fromkeys((it.id for it in lessons), FAIR)
        return Draws(trial, frozenset(() if is_given else trial), is_whole=True)
    if any(map(_is_whole, earlier)):
        return Draws()
    coins = {it.id: _coin(it, earlier) for it in lessons if it.id in on_trial}
    return Draws(
        dict.fromkeys(coins, FAIR), frozenset(it for it, is_given in coins.items() if not is_given)
    )


def _coin(lesson: Knowledge, earlier: Sequence[Entry]) -> bool:
    for start in earlier:
        if (
            lesson.id in start.trial
            and start.digests.get(lesson.id, lesson.digest) == lesson.digest
        ):
            return lesson.id in start.knowledge
    return toss()
