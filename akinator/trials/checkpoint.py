"""The tally of all starts. Its settled part is kept in the index, so a new outcome costs little."""

from zlib import crc32

import msgspec
from msgspec import Struct

from akinator.model.entries import Entry
from akinator.store.context import Context
from akinator.store.queries.growth import Growth, LogMark
from akinator.store.queries.starts import Starts
from akinator.trials.tally import Tally
from akinator.trials.tasks import Task, lapse, task_key, task_result, tasks

KEPT_OPEN = 500  # the latest tasks may yet be retried or judged again
_ROWS_A_TASK = 10  # the log may grow by this many rows for each open task before a new checkpoint


class _Checkpoint(Struct):
    """The tally of the settled tasks, and what it takes to tell that none of them has changed."""

    mark: LogMark = LogMark()
    tally: Tally = msgspec.field(default_factory=Tally)
    task_hashes: list[int] = []
    last_began: str = ""  # when the last of the settled tasks began
    last_unreported: str = ""  # the time of their last start that has no outcome
    open_starts: list[str] = []  # the starts that are not in the tally

    def settle(self, settled: list[Task]) -> None:
        """Note that these tasks are now in the tally."""
        for task in settled:
            self.task_hashes.append(_hash(task))
            self.last_began = task[0].at
            if task_result(task, lapsed="") == "waiting":
                self.last_unreported = max(self.last_unreported, task[-1].at)


class _DrawsSeen(Struct):
    """Whether the log held a draw, up to a mark."""

    mark: LogMark = LogMark()
    is_found: bool = False


def has_draws(ctx: Context) -> bool:
    """Whether any start was ever drawn for. If none was, `orient` is spared the tally."""
    growth = Growth(ctx.log)
    seen = ctx.index.recall("draws", _DrawsSeen)
    if seen is None or not growth.only_grew(seen.mark):
        seen = _DrawsSeen()
    is_found = seen.is_found or growth.gained_draws(seen.mark)
    if seen.mark != growth.mark:
        ctx.index.remember("draws", _DrawsSeen(growth.mark, is_found))
    return is_found


def tally(ctx: Context) -> Tally:
    """Return the tally of every task: the checkpoint's, with the open tasks added."""
    growth = Growth(ctx.log)
    starts = Starts(ctx.index)
    lapsed = lapse(ctx.now())

    checkpoint = ctx.index.recall("trials", _Checkpoint)
    open_tasks = None
    if checkpoint is not None:
        open_tasks = _open_tasks(ctx, checkpoint, growth, lapsed)

    if checkpoint is None or open_tasks is None:
        checkpoint = _Checkpoint()
        open_tasks = tasks(starts.all())
        settled = _settled(open_tasks, lapsed)
        checkpoint.tally.add(settled, starts.carried(), lapsed)
        open_tasks = _save(ctx, checkpoint, growth.mark, settled, open_tasks)
    else:
        settled = _settled(open_tasks, lapsed)
        new_rows = growth.mark.row - checkpoint.mark.row
        if len(settled) >= KEPT_OPEN or new_rows > _ROWS_A_TASK * KEPT_OPEN:
            checkpoint.tally.add(settled, starts.carried(_start_ids(settled)), lapsed)
            open_tasks = _save(ctx, checkpoint, growth.mark, settled, open_tasks)

    checkpoint.tally.add(open_tasks, starts.carried(_start_ids(open_tasks)), lapsed)
    return checkpoint.tally


def _save(
    ctx: Context,
    checkpoint: _Checkpoint,
    mark: LogMark,
    settled: list[Task],
    open_tasks: list[Task],
) -> list[Task]:
    """Store a checkpoint whose tally has taken in `settled`. Return the tasks that stay open."""
    still_open = open_tasks[len(settled) :]
    checkpoint.settle(settled)
    checkpoint.mark = mark
    checkpoint.open_starts = _start_ids(still_open)
    ctx.index.remember("trials", checkpoint)
    return still_open


def _settled(open_tasks: list[Task], lapsed: str) -> list[Task]:
    """Return the tasks that began before any that is recent or still waited for."""
    first_recent = len(open_tasks) - KEPT_OPEN
    for position, task in enumerate(open_tasks):
        if position >= first_recent or task_result(task, lapsed) == "waiting":
            return [earlier for earlier in open_tasks if earlier[0].at < task[0].at]
    return []


def _open_tasks(
    ctx: Context, checkpoint: _Checkpoint, growth: Growth, lapsed: str
) -> list[Task] | None:
    """Return the tasks outside the checkpoint, or None if one inside it may have changed."""
    is_clock_set_back = lapsed < checkpoint.last_unreported
    if is_clock_set_back or not growth.only_grew(checkpoint.mark):
        return None
    gained = growth.gained(checkpoint.mark, "start", "outcome", "correction")
    open_ids = {*checkpoint.open_starts, *(entry.id for entry in gained if entry.is_start)}
    judging = [entry for entry in gained if not entry.is_start]
    if _may_judge_settled_work(ctx, judging, open_ids):
        return None

    open_tasks = tasks(Starts(ctx.index).with_ids(open_ids))
    is_out_of_order = any(task[0].at <= checkpoint.last_began for task in open_tasks)
    retries_settled_task = not set(map(_hash, open_tasks)).isdisjoint(checkpoint.task_hashes)
    if is_out_of_order or retries_settled_task:
        return None
    return open_tasks


def _may_judge_settled_work(ctx: Context, judging: list[Entry], open_ids: set[str]) -> bool:
    """Whether new outcomes or corrections may be about anything but the open starts."""
    # An amended record may once have named something else.
    if any(entry.seq for entry in judging):
        return True
    named_ids = {ref for entry in judging for ref in entry.refs}
    named = ctx.log.with_ids(named_ids - open_ids)
    return any(entry.is_start or entry.is_outcome or entry.cls == "correction" for entry in named)


def _hash(task: Task) -> int:
    """Return a short stand-in for a task's key. A collision only costs a fresh tally."""
    return crc32(msgspec.msgpack.encode(task_key(task[0])))


def _start_ids(chosen: list[Task]) -> list[str]:
    return [start.id for task in chosen for start in task]
