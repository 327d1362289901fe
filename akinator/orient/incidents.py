"""Fixed incidents that taught nothing."""

from datetime import timedelta

from msgspec import Struct

from akinator.model.entries import Entry, Role, verdict
from akinator.model.results import clipped, command, option
from akinator.model.times import stamp
from akinator.orient.explanations import taught_by
from akinator.orient.noise import NOISE, reach
from akinator.orient.signals import noise_command
from akinator.store.context import Context

_WINDOW = timedelta(days=30)


class Incident(Struct, frozen=True):
    id: str
    title: str
    resolved_at: str
    decision: str | None
    outcome: str
    commands: list[str]


def incidents(ctx: Context) -> list[Incident]:
    """Problems resolved and confirmed in the last 30 days that owe a lesson, newest first."""
    since = stamp(ctx.now() - _WINDOW)
    recent = [
        it for it in ctx.log.select("problem", "resolved") if (it.status_at or it.at) >= since
    ]
    if not recent:
        return []
    settled, withdrawn = taught_by(ctx), ctx.log.withdrawn()
    owing = [
        it for it in recent if (it.status_role or it.role) != Role.OWNER and it.id not in settled
    ]
    found = [
        _incident(problem, [it for it in ctx.log.citing(problem.id) if it.id not in withdrawn])
        for problem in owing
        if problem.id not in withdrawn
    ]
    return sorted(filter(None, found), key=lambda it: (it.resolved_at, it.id), reverse=True)


def _incident(problem: Entry, citing: list[Entry]) -> Incident | None:
    outcome = verdict(it for it in citing if it.is_outcome and it.result == "confirmed")
    if outcome is None or any(it.cls == NOISE and _covers(it, problem) for it in citing):
        return None
    decisions = [it for it in citing if it.type == "decision" and it.cls != NOISE]
    fix = next(
        (it for it in reversed(decisions) if it.id in outcome.refs),
        decisions[-1] if decisions else None,
    )
    statement = clipped(f"{problem.title}: {fix.what}" if fix else problem.title, 160)
    evidence = [it.id for it in (problem, fix, outcome) if it]
    commands = [
        command("knowledge", "add", "--evidence", *evidence, *option("--statement", statement)),
        noise_command(problem.id),
    ]
    return Incident(
        problem.id,
        problem.title,
        problem.status_at or problem.at,
        fix.id if fix else None,
        outcome.id,
        commands,
    )


def _covers(ruling: Entry, problem: Entry) -> bool:
    """A problem that was reopened and fixed again since the ruling owes its lesson anew."""
    seen = reach(ruling, problem.id)
    return ruling.at >= problem.status_at if seen is None else seen >= problem.seq
