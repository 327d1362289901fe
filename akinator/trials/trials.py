"""Opting lessons in to a measurement, and out again."""

import math
from collections.abc import Sequence
from datetime import timedelta

from akinator.knowledge.upkeep import named
from akinator.model import limits
from akinator.model.documents import Knowledge
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, counted
from akinator.model.times import parse_time, stamp
from akinator.store.context import Context
from akinator.trials.draws import ALL, can_be_withheld, running
from akinator.trials.e_values import tasks_needed

_PACE_DAYS = 28
_PACE_STARTS = 2000


def begin(ctx: Context, records: Sequence[str]) -> Recorded:
    """Put lessons on trial, each on its own coin; or with `all`, every briefing's lessons on one coin."""
    ctx.require_supervisor("start a trial")
    lessons, on_trial = _lessons(ctx, records), running(ctx)
    for it in lessons:
        if not can_be_withheld(it):
            raise Refusal(
                f"{it.id} is a {it.kind}, which is never withheld",
                "Name a lesson, fact or preference.",
            )
        if not it.in_force:
            raise Refusal(
                f"{it.id} is {it.status}, so no briefing gives it", "Name accepted knowledge."
            )
    targets = [it.id for it in lessons] or [ALL]
    notes = [f"{it} was already on trial." for it in targets if it in on_trial]
    notes.append(_forecast(ctx, lessons, len({*on_trial, *targets})))
    if ALL in {*on_trial, *targets} and len({*on_trial, *targets}) > 1:
        notes.append("While `trial all` runs, the trials of single lessons are paused.")
    if not (new := [it for it in targets if it not in on_trial]):
        return Recorded(on_trial[targets[0]][0], notes)
    return Recorded(_rule(ctx, "Put on trial", new, {}), notes)


def stop(ctx: Context, records: Sequence[str]) -> Recorded:
    """End trials; what they measured stays. `all` ends the trial of the whole, or if none runs, every other."""
    ctx.require_supervisor("stop a trial")
    on_trial = running(ctx)
    targets = [it.id for it in _lessons(ctx, records)] or (
        [ALL] if ALL in on_trial or not on_trial else [*on_trial]
    )
    if idle := [it for it in targets if it not in on_trial]:
        raise Refusal(f"{idle[0]} is not on trial", "`akinator effect` shows what is.")
    stops = sorted({ruling for it in targets for ruling in on_trial[it]})
    left = on_trial.keys() - targets
    notes = [f"{counted(len(left), 'other trial')} will go on."] if left else []
    return Recorded(_rule(ctx, "Stopped the trial of", targets, {"stops": stops}), notes)


def _lessons(ctx: Context, records: Sequence[str]) -> list[Knowledge]:
    """None at all for `all`."""
    if not any(it.strip().lower() == ALL for it in records):
        return named(ctx, records)
    if len(records) > 1:
        raise Refusal("`all` is a trial of its own", "Name either `all` or lessons.")
    return []


def _rule(ctx: Context, verb: str, targets: list[str], data: dict[str, object]) -> str:
    """One ruling for each list of citations. Gives the id of the first."""
    if targets == [ALL]:
        rulings = [
            ctx.ruling("trial", f"{verb} the lessons as a whole", [], data=data | {"trial": ALL})
        ]
    else:
        lists = (
            targets[at : at + limits.CITATIONS] for at in range(0, len(targets), limits.CITATIONS)
        )
        rulings = [
            ctx.ruling("trial", f"{verb} {counted(len(it), 'lesson')}", it, data=data)
            for it in lists
        ]
    ctx.write.append(*rulings)
    return rulings[0].id


def _forecast(ctx: Context, lessons: Sequence[Knowledge], trials: int) -> str:
    """By the lesson that is chosen least often. One that no start has had yet goes by its category's starts."""
    needed, now = tasks_needed(trials), ctx.now()
    need = f"A verdict on an effect of 17 points takes about {needed:,} starts; half that effect takes four times as many."
    recent = ctx.log.select(
        "act", "start", since=stamp(now - timedelta(days=_PACE_DAYS)), last=_PACE_STARTS
    )
    chosen = [{*start.knowledge, *start.trial} for start in recent]

    def starts_for(lesson: Knowledge) -> int:
        of_category = sum(
            lesson.category.casefold() in ("", start.category.casefold()) for start in recent
        )
        return sum(lesson.id in it for it in chosen) or of_category

    if not (count := min(map(starts_for, lessons), default=len(recent))):
        return f"{need} No such start in the last {_PACE_DAYS} days shows a pace, so there is no telling how long."
    pace = count / max(1.0, (now - parse_time(recent[0].at)) / timedelta(days=1))
    return f"{need} At the current pace of {pace:,.1f} a day, that is about {counted(math.ceil(needed / pace), 'day')}."
