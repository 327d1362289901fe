"""How long a trial will take to reach a verdict."""

import math
from collections.abc import Sequence
from datetime import timedelta

from akinator.model.documents import Knowledge
from akinator.model.entries import Entry
from akinator.model.results import counted
from akinator.model.times import parse_time, stamp
from akinator.store.context import Context
from akinator.trials.e_values import tasks_needed

_PACE_DAYS = 28
_PACE_STARTS = 2000


def forecast(ctx: Context, lessons: Sequence[Knowledge], trials: int) -> str:
    """Say how many starts and days a verdict needs, for the lesson that is chosen least often.

    :param lessons: None at all for the trial of the whole.
    :param trials: How many trials run in all.
    """
    needed = tasks_needed(trials)
    need = (
        f"A verdict on an effect of 17 points takes about {needed:,} starts; "
        "half that effect takes four times as many."
    )
    now = ctx.now()
    since = stamp(now - timedelta(days=_PACE_DAYS))
    recent = ctx.log.select("act", "start", since=since, last=_PACE_STARTS)
    starts = min((_starts_for(lesson, recent) for lesson in lessons), default=len(recent))
    if not starts:
        return (
            f"{need} No such start in the last {_PACE_DAYS} days shows a pace, "
            "so there is no telling how long."
        )
    days_seen = (now - parse_time(recent[0].at)) / timedelta(days=1)
    pace = starts / max(1.0, days_seen)
    days_needed = counted(math.ceil(needed / pace), "day")
    return f"{need} At the current pace of {pace:,.1f} a day, that is about {days_needed}."


def _starts_for(lesson: Knowledge, recent: Sequence[Entry]) -> int:
    """Count the starts that chose a lesson or, if none has yet, those of its category."""
    if chosen := sum(lesson.id in start.knowledge or lesson.id in start.trial for start in recent):
        return chosen
    if not lesson.category:
        return len(recent)
    category = lesson.category.casefold()
    return sum(start.category.casefold() == category for start in recent)
