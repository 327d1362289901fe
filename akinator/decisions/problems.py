"""Problems: something wrong that stays open until it is resolved."""

from collections.abc import Sequence

from akinator.decisions.observations import new_key
from akinator.formats.new_text import choice, one_line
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
        keys=tuple(dict.fromkeys(filter(None, (new_key(ctx, key) for key in keys)))),
        refs=ctx.records.find_ids(refs),
    )
    ctx.write.append(problem)
    return Recorded(problem.id)


def set_status(ctx: Context, problem: str, *, status: str) -> Recorded:
    """Move a problem to open, mitigating, verifying or resolved."""
    ctx.require_supervisor("change a problem's status")
    found = ctx.records.entry(problem, "problem")
    status = choice(status, PROBLEM_STATUSES, "status")
    if found.status == status:
        return Recorded(found.id, [f"It is already {status}."])
    ctx.write.append(ctx.amendment(found, status=status))
    is_owners_call = status == "resolved" and ctx.role == Role.OWNER
    return Recorded(
        found.id, ["The owner resolved it, so `orient` will not ask for a lesson."] * is_owners_call
    )


def problems(ctx: Context, *, status: str = "") -> list[Entry]:
    """Every problem that was not corrected, or those of one status, oldest first."""
    return ctx.log.live(
        ctx.log.select("problem", choice(status, PROBLEM_STATUSES, "status") if status else None)
    )
