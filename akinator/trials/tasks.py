"""A task is one piece of work in one run, with its retries. It is the unit that gets counted."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from akinator.model.times import stamp
from akinator.store.queries.starts import Start

PATIENCE = timedelta(days=7)
Task = list[Start]


def task_key(start: Start) -> str:
    """Outside a run nothing says that two starts are one task, unless one resumes the other."""
    return f"{start.run}\0{start.what}" if start.run else str(start.data.resumes or start.id)


def tasks(starts: Iterable[Start]) -> list[Task]:
    """In the order in which they began."""
    grouped: dict[str, Task] = {}
    for start in starts:
        grouped.setdefault(task_key(start), []).append(start)
    return list(grouped.values())


def lapse(now: datetime) -> str:
    """A start up to this time is no longer waited for."""
    return stamp(now - PATIENCE)


def score(task: Task, lapsed: str) -> int | None:
    """1 once any attempt is confirmed; 0 if the last one failed or was never heard of again; None while it may be."""
    for start in task:
        if start.result == "confirmed":
            return 1
    return 0 if task[-1].result == "failed" or task[-1].at <= lapsed else None
