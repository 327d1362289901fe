"""A task is one piece of work in one run, with its retries. It is the unit that gets counted."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from akinator.model.times import stamp
from akinator.store.queries.starts import Start, result_of

PATIENCE = timedelta(days=7)

Task = list[Start]
# A task with no confirmed or failed outcome is `waiting`, and `silent` once patience has run out.
TaskResult = Literal["confirmed", "failed", "silent", "waiting"]


class TaskKey(Struct, frozen=True, gc=False):
    """What the starts of one task share: a run and a work's name, or else their first start."""

    run: str = ""
    work: str = ""
    first_start: str = ""


def task_key(start: Start) -> TaskKey:
    """Return the key of the task that a start belongs to."""
    if start.run:
        return TaskKey(run=start.run, work=start.what)
    return TaskKey(first_start=start.first_id)


def tasks(starts: Iterable[Start]) -> list[Task]:
    """Group starts into tasks, in the order in which they began."""
    grouped: dict[TaskKey, Task] = {}
    for start in starts:
        grouped.setdefault(task_key(start), []).append(start)
    return list(grouped.values())


def lapse(now: datetime) -> str:
    """Return the time up to which a start is no longer waited for."""
    return stamp(now - PATIENCE)


def task_result(task: Task, lapsed: str) -> TaskResult:
    """Return `confirmed` if any start of the task was, and otherwise how the last one ended."""
    for start in task:
        if start.result == "confirmed":
            return "confirmed"
    if task[-1].result == "failed":
        return "failed"
    if task[-1].at <= lapsed:
        return "silent"
    return "waiting"


def attempt_result(start: Start, task: Task) -> str:
    """Return the result of a start together with the starts that resume it, or that it resumes."""
    if len(task) == 1:
        return start.result
    attempt = [other for other in task if other.first_id == start.first_id]
    if len(attempt) == 1:
        return start.result
    return result_of([outcome for part in attempt for outcome in part.outcomes])
