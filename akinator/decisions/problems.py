"""Problems: something wrong that stays open until it is resolved."""

from collections.abc import Sequence

from akinator.decisions.observations import new_key
from akinator.formats.new_text import choice, one_line
from akinator.model.choices import ProblemStatus
from akinator.model.entries import PROBLEM_STATUSES, Entry, Role
from akinator.model.results import Recorded
from akinator.store.context import Context


def add(
    ctx: Context,
    title: str,
    *,
    keys: Sequence[str] = (),
    refs: Sequence[str] = (),
    severity: str = "",
) -> Recorded:
    """Open a problem. It explains the observations that carry one of its keys."""
    problem = ctx.entry(
        "problem",
        title=one_line(title, "the title"),
        status="open",
        severity=one_line(severity).lower(),
        keys=_distinct_keys(ctx, keys),
        refs=ctx.records.find_ids(refs),
    )
    ctx.write.append(problem)
    return Recorded(problem.id)


def _distinct_keys(ctx: Context, typed: Sequence[str]) -> tuple[str, ...]:
    """Return each typed key once, in order, leaving out empty ones."""
    keys = [new_key(ctx, key) for key in typed]
    return tuple(dict.fromkeys(key for key in keys if key))


def set_status(ctx: Context, problem: str, *, status: ProblemStatus) -> Recorded:
    """Move a problem to open, mitigating, verifying or resolved."""
    ctx.require_supervisor("change a problem's status")
    found = ctx.records.entry(problem, "problem")
    wanted = choice(status, PROBLEM_STATUSES, "status")
    if found.status == wanted:
        return Recorded(found.id, [f"It is already {wanted}."])
    ctx.write.append(ctx.amendment(found, status=wanted))
    if wanted == "resolved" and ctx.role == Role.OWNER:
        return Recorded(found.id, ["The owner resolved it, so `orient` will not ask for a lesson."])
    return Recorded(found.id)


def problems(ctx: Context, *, status: str = "") -> list[Entry]:
    """Return every problem that was not corrected, or those of one status, oldest first."""
    wanted = None
    if status:
        wanted = choice(status, PROBLEM_STATUSES, "status")
    return ctx.log.live(ctx.log.select("problem", wanted))
