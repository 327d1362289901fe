"""Work that keeps failing, and successes after which other work began to fail."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from akinator.briefing.cautions import stuck_on, suspects
from akinator.model.debts import Debt
from akinator.model.documents import Knowledge
from akinator.model.results import clipped, command
from akinator.store.context import Context
from akinator.store.queries.starts import Start, Starts

RECENT_STARTS = 2000
_LONGEST_NAME = 80


def troubled_work(ctx: Context, knowledge: Sequence[Knowledge]) -> list[Debt]:
    """Return the suspect and the stuck among recent starts, less those that were attended to."""
    recent = Starts(ctx.index).latest(RECENT_STARTS)
    found = [*_suspect(recent), *_stuck(recent)]
    if not found:
        return []
    attended = _attended(ctx, knowledge, [debt.id for debt in found])
    return [debt for debt in found if debt.id not in attended]


def _suspect(recent: Sequence[Start]) -> Iterator[Debt]:
    for success, failed_since in suspects(recent):
        work = clipped(success.what, _LONGEST_NAME)
        text = (
            f"After {work} succeeded, the next {len(failed_since)} {success.category} starts "
            "failed. A suspect, not a cause."
        )
        commands = [
            command("problem", "add", f"Did {work} break later work?", "--refs", success.id),
            command("decide", f"Cleared {work} of the failures after it", "--refs", success.id),
        ]
        yield Debt("suspect", success.id, text, commands)


def _stuck(recent: Sequence[Start]) -> Iterator[Debt]:
    attempts_by_work: defaultdict[str, list[Start]] = defaultdict(list)
    for start in recent:
        attempts_by_work[start.what].append(start)
    for work, attempts in attempts_by_work.items():
        text = stuck_on(attempts)
        if not text:
            continue
        last_failed = next(filter(_has_failed, reversed(attempts)))
        name = clipped(work, _LONGEST_NAME)
        commands = [
            command("decide", f"Stop {name}", "--refs", last_failed.id),
            command("problem", "add", f"Stuck on {name}", "--refs", last_failed.id),
        ]
        yield Debt("stuck", last_failed.id, text, commands)


def _has_failed(start: Start) -> bool:
    return any(outcome.result == "failed" for outcome in start.outcomes)


def _attended(ctx: Context, knowledge: Sequence[Knowledge], start_ids: list[str]) -> set[str]:
    """Return ids that a decision or problem about these starts names, or that are evidence."""
    attended: set[str] = set()
    for entry in Starts(ctx.index).citing(start_ids, "decision", "problem"):
        attended.update(entry.refs)
    for lesson in knowledge:
        if lesson.status != "retired":
            attended.update(lesson.refs("evidence"))
    return attended
