"""The tally of all starts. The part that is settled is kept in the index, so a new outcome costs little."""

from zlib import crc32

from msgspec import Struct

from akinator.store.context import Context
from akinator.store.queries.growth import Growth, Mark
from akinator.store.queries.starts import Starts
from akinator.trials.tally import Tally
from akinator.trials.tasks import Task, lapse, score, task_key, tasks

KEPT_OPEN = 500  # the latest tasks may yet be retried or judged again


class _Checkpoint(Struct):
    mark: Mark = Mark()
    tally: Tally | None = None
    closed: list[int] = []  # a hash of each task in the tally
    began_by: str = ""  # when the last of those began
    lapsed: str = ""  # the last start among them that counts as lost
    open: list[str] = []  # the starts that are not in the tally


def has_draws(ctx: Context) -> bool:
    """False if no start was ever drawn for, which spares `orient` the tally in most ledgers."""
    growth = Growth(ctx.log)
    mark, is_found = ctx.index.recall("draws", tuple[Mark, bool]) or (Mark(), False)
    if not growth.only_grew(mark):
        mark, is_found = Mark(), False
    is_found = is_found or growth.gained_draws(mark)
    if mark != growth.mark:
        ctx.index.remember("draws", (growth.mark, is_found))
    return is_found


def tally(ctx: Context) -> Tally:
    growth, starts, lapsed = Growth(ctx.log), Starts(ctx.index), lapse(ctx.now())
    kept = ctx.index.recall("trials", _Checkpoint)
    rest = _still_open(ctx, kept, growth, lapsed) if kept else None
    is_new = kept is None or rest is None
    if kept is None or rest is None:
        kept, rest = _Checkpoint(), tasks(starts.all())
    total = kept.tally = kept.tally or Tally()

    settled = _settled(rest, lapsed)
    if is_new or len(settled) >= KEPT_OPEN or growth.mark.row - kept.mark.row > 10 * KEPT_OPEN:
        total.add(settled, starts.carried(None if is_new else _ids(settled)), lapsed)
        rest = rest[len(settled) :]
        kept.closed += (_hash(task) for task in settled)
        kept.began_by = settled[-1][0].at if settled else kept.began_by
        kept.lapsed = max(
            [kept.lapsed, *(task[-1].at for task in settled if score(task, "") is None)]
        )
        kept.mark, kept.open = growth.mark, _ids(rest)
        ctx.index.remember("trials", kept)
    total.add(rest, starts.carried(_ids(rest)), lapsed)
    return total


def _settled(rest: list[Task], lapsed: str) -> list[Task]:
    """The tasks that began before any that is recent or still waited for."""
    recent = max(0, len(rest) - KEPT_OPEN)
    first_open = next(
        (task for at, task in enumerate(rest) if at == recent or score(task, lapsed) is None), None
    )
    return [task for task in rest if first_open and task[0].at < first_open[0].at]


def _still_open(ctx: Context, kept: _Checkpoint, growth: Growth, lapsed: str) -> list[Task] | None:
    """The tasks outside the checkpoint, or None if something has happened to one inside it."""
    if lapsed < kept.lapsed or not growth.only_grew(kept.mark):
        return None
    gained = growth.gained(kept.mark, "start", "outcome", "correction")
    open_ids = {*kept.open, *(it.id for it in gained if it.is_start)}
    named = ctx.log.with_ids(
        {ref for it in gained if not it.is_start for ref in it.refs} - open_ids
    )
    if any(it.is_start or it.is_outcome or it.cls == "correction" for it in named):
        return None
    if any(
        it.seq and not it.is_start for it in gained
    ):  # an amended record may once have named something else
        return None
    rest = tasks(Starts(ctx.index).with_ids(open_ids))
    if any(task[0].at <= kept.began_by for task in rest) or not set(map(_hash, rest)).isdisjoint(
        kept.closed
    ):
        return None
    return rest


def _hash(task: Task) -> int:
    return crc32(task_key(task[0]).encode())


def _ids(chosen: list[Task]) -> list[str]:
    return [start.id for task in chosen for start in task]
