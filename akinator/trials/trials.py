"""Opting lessons in to a measurement, and out again."""

from collections.abc import Sequence

from akinator.formats.markdown.marks import BLOCK_BEGIN
from akinator.knowledge.upkeep import named
from akinator.model import limits
from akinator.model.documents import Knowledge
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, counted
from akinator.store import worktree
from akinator.store.context import Context
from akinator.trials.draws import ALL, can_be_withheld, is_all, running
from akinator.trials.forecast import forecast


def begin(ctx: Context, records: Sequence[str]) -> Recorded:
    """Put lessons on trial, each on its own coin; or with `all`, a briefing's lessons on one."""
    ctx.require_supervisor("start a trial")
    lessons = _named_lessons(ctx, records)
    for lesson in lessons:
        _require_triable(lesson)
    on_trial = running(ctx)
    targets = [lesson.id for lesson in lessons] or [ALL]
    all_trials = {*on_trial, *targets}

    notes = [f"{target} was already on trial." for target in targets if target in on_trial]
    notes.append(forecast(ctx, lessons, len(all_trials)))
    if ALL in all_trials and len(all_trials) > 1:
        notes.append("While `trial all` runs, the trials of single lessons are paused.")
    if _is_in_exported_index(ctx, lessons or ctx.docs.knowledge()):
        notes.append("AGENTS.md names a lesson that is now on trial. Run `akinator export`.")

    new_targets = [target for target in targets if target not in on_trial]
    if not new_targets:
        earlier_rulings = on_trial[targets[0]]
        return Recorded(earlier_rulings[0], notes)
    return Recorded(_record_rulings(ctx, "Put on trial", new_targets, {}), notes)


def stop(ctx: Context, records: Sequence[str]) -> Recorded:
    """End trials, keeping what they measured.

    `all` ends the trial of the whole or, if that is not running, every other.
    """
    ctx.require_supervisor("stop a trial")
    on_trial = running(ctx)
    targets = [lesson.id for lesson in _named_lessons(ctx, records)] or [ALL]
    if targets == [ALL] and on_trial and ALL not in on_trial:
        targets = list(on_trial)

    ended_rulings: set[str] = set()
    for target in targets:
        if target not in on_trial:
            raise Refusal(f"{target} is not on trial", "`akinator effect` shows what is.")
        ended_rulings.update(on_trial[target])

    notes = []
    if others := on_trial.keys() - targets:
        notes.append(f"{counted(len(others), 'other trial')} will go on.")
    data: dict[str, object] = {"stops": sorted(ended_rulings)}
    return Recorded(_record_rulings(ctx, "Stopped the trial of", targets, data), notes)


def _named_lessons(ctx: Context, records: Sequence[str]) -> list[Knowledge]:
    """Return the lessons that were named, or none for `all`."""
    if not any(map(is_all, records)):
        return named(ctx, records)
    if len(records) > 1:
        raise Refusal("`all` is a trial of its own", "Name either `all` or lessons.")
    return []


def _is_in_exported_index(ctx: Context, lessons: Sequence[Knowledge]) -> bool:
    """Whether agents would read of one of the lessons whatever its coin says."""
    _, _, block = worktree.read(ctx, "AGENTS.md").decode(errors="replace").partition(BLOCK_BEGIN)
    return any(can_be_withheld(lesson) and lesson.file in block for lesson in lessons)


def _require_triable(lesson: Knowledge) -> None:
    if not can_be_withheld(lesson):
        raise Refusal(
            f"{lesson.id} is a {lesson.kind}, which is never withheld",
            "Name a lesson, fact or preference.",
        )
    if not lesson.in_force:
        raise Refusal(
            f"{lesson.id} is {lesson.status}, so no briefing gives it", "Name accepted knowledge."
        )


def _record_rulings(ctx: Context, verb: str, targets: list[str], data: dict[str, object]) -> str:
    """Write as many rulings as it takes to cite the targets, and return the id of the first."""
    rulings = []
    if targets == [ALL]:
        what = f"{verb} the lessons as a whole"
        rulings.append(ctx.ruling("trial", what, [], data=data | {"trial": ALL}))
    else:
        for offset in range(0, len(targets), limits.CITATIONS):
            cited = targets[offset : offset + limits.CITATIONS]
            what = f"{verb} {counted(len(cited), 'lesson')}"
            rulings.append(ctx.ruling("trial", what, cited, data=data))
    ctx.write.append(*rulings)
    return rulings[0].id
