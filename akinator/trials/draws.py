"""Which lessons are on trial, and the coins that decide whether a start is given them."""

import os
from collections.abc import Sequence

from msgspec import Struct

from akinator.model.documents import Knowledge
from akinator.model.entries import Entry
from akinator.store.context import Context

ALL = "all"  # the trial of a briefing's lessons as a whole
FAIR = 0.5
_BYTE_VALUES = 256


class Draws(Struct, frozen=True):
    """The coins of one briefing. `trial` is each drawn lesson's chance of being given."""

    trial: dict[str, float] = {}
    withheld: frozenset[str] = frozenset()
    is_whole: bool = False  # one coin decided for all of them


def is_all(typed: str) -> bool:
    """Whether a typed name means the trial of the whole."""
    return typed.strip().lower() == ALL


def can_be_withheld(knowledge: Knowledge) -> bool:
    """Whether a trial may keep it from a start. Constraints and bans are always given."""
    return knowledge.kind in ("lesson", "fact", "preference")


def running(ctx: Context) -> dict[str, list[str]]:
    """Return each lesson on trial, or `all`, with the ids of the rulings that opted it in."""
    rulings = ctx.log.rulings("trial")
    # A stop names the rulings that it ends, so no clock decides which came last.
    ended: dict[str, set[str]] = {}
    for ruling in rulings:
        for target in _targets(ruling):
            ended.setdefault(target, set()).update(_stopped_rulings(ruling))

    on_trial: dict[str, list[str]] = {}
    for ruling in rulings:
        if _stopped_rulings(ruling):
            continue
        for target in _targets(ruling):
            if ruling.id not in ended[target]:
                on_trial.setdefault(target, []).append(ruling.id)
    return on_trial


def _targets(ruling: Entry) -> Sequence[str]:
    return [ALL] if _is_whole(ruling) else ruling.refs


def _stopped_rulings(ruling: Entry) -> list[str]:
    stops = ruling.data.get("stops")
    if not isinstance(stops, list):
        return []
    return [str(ruling_id) for ruling_id in stops]


def _is_whole(entry: Entry) -> bool:
    return entry.data.get("trial") == ALL


def toss() -> bool:
    """Toss a fair coin that no seed can steer. True means that the lesson is given."""
    return os.urandom(1)[0] < _BYTE_VALUES * FAIR


def draw(ctx: Context, lessons: Sequence[Knowledge], earlier: Sequence[Entry]) -> Draws:
    """Toss for those of a briefing's lessons that are on trial.

    :param earlier: The earlier starts of the same task. Their draws stand.
    """
    lessons = [lesson for lesson in lessons if can_be_withheld(lesson)]
    if not lessons:
        return Draws()
    on_trial = running(ctx)
    drawn_for = [start for start in earlier if start.trial]
    if ALL in on_trial and all(map(_is_whole, drawn_for)):
        return _draw_for_the_whole(lessons, drawn_for)
    # A task that began in the trial of the whole takes part in no other.
    if any(map(_is_whole, drawn_for)):
        return Draws()
    tried = [lesson for lesson in lessons if lesson.id in on_trial]
    withheld = frozenset(lesson.id for lesson in tried if not _is_given(lesson, drawn_for))
    return Draws({lesson.id: FAIR for lesson in tried}, withheld)


def _draw_for_the_whole(lessons: Sequence[Knowledge], drawn_for: Sequence[Entry]) -> Draws:
    if drawn_for:
        first = drawn_for[0]
        is_given = any(lesson_id in first.knowledge for lesson_id in first.trial)
    else:
        is_given = toss()
    trial = {lesson.id: FAIR for lesson in lessons}
    if is_given:
        return Draws(trial, is_whole=True)
    return Draws(trial, withheld=frozenset(trial), is_whole=True)


def _is_given(lesson: Knowledge, drawn_for: Sequence[Entry]) -> bool:
    """Repeat the task's draw for the lesson as it is worded now, or toss if there was none."""
    for start in drawn_for:
        is_same_wording = start.digests.get(lesson.id, lesson.digest) == lesson.digest
        if lesson.id in start.trial and is_same_wording:
            return lesson.id in start.knowledge
    return toss()
