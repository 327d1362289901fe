"""Counts of what went with a lesson. They show association only: easy work gets lessons too."""

from collections.abc import Sequence

from msgspec import Struct

from akinator.model.documents import Knowledge
from akinator.store.context import Context
from akinator.trials.recurrence import Recurrence, recurrences
from akinator.trials.tally import Tally

NO_OUTCOME = "none"


class Association(Struct):
    """The starts that were given a lesson, by result, and by environment and result."""

    starts: int = 0
    outcomes: dict[str, int] = {}
    environments: dict[str, dict[str, int]] = {}
    recurrence: Recurrence | None = None
    note: str = "association only, not an effect"


def associations(
    ctx: Context, lessons: Sequence[Knowledge], tally: Tally
) -> dict[str, Association]:
    """Return the counts of each of these lessons, by its id."""
    signals = recurrences(ctx, lessons)
    found = {lesson.id: Association(recurrence=signals.get(lesson.id)) for lesson in lessons}
    for env, by_result in sorted(tally.given.items()):
        named = {result or NO_OUTCOME: counts for result, counts in by_result.items()}
        for result, counts in sorted(named.items()):
            for lesson_id in counts.keys() & found.keys():
                _count(found[lesson_id], env, result, counts[lesson_id])
    return found


def _count(association: Association, env: str, result: str, starts: int) -> None:
    association.starts += starts
    association.outcomes[result] = association.outcomes.get(result, 0) + starts
    association.environments.setdefault(env, {})[result] = starts
