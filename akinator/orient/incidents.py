"""Fixed incidents that taught nothing."""

from datetime import timedelta

from msgspec import Struct

from akinator.model.entries import Entry, Role, verdict
from akinator.model.results import clipped, command, option
from akinator.model.times import stamp
from akinator.orient.explanations import learned_from
from akinator.orient.noise import NOISE, noise_command, progress_when_ruled
from akinator.store.context import Context

_OWED_FOR = timedelta(days=30)
_LONGEST_STATEMENT = 160


class Incident(Struct, frozen=True):
    """A resolved problem, with the decision that fixed it and the outcome that confirmed that."""

    id: str
    title: str
    resolved_at: str
    decision: str | None
    outcome: str
    commands: list[str]


def incidents(ctx: Context) -> list[Incident]:
    """Return the problems, resolved and confirmed lately, that owe a lesson. Newest come first."""
    since = stamp(ctx.now() - _OWED_FOR)
    resolved = ctx.log.select("problem", "resolved")
    recent = [problem for problem in resolved if _resolved_at(problem) >= since]
    if not recent:
        return []
    learned = learned_from(ctx)
    withdrawn = ctx.log.withdrawn()
    found = []
    for problem in recent:
        if problem.id in learned or problem.id in withdrawn or _is_owners_call(problem):
            continue
        citing = [entry for entry in ctx.log.citing(problem.id) if entry.id not in withdrawn]
        outcome = _confirmation(citing)
        if outcome and not any(_rules_it_noise(entry, problem) for entry in citing):
            found.append(_incident(problem, _fix(citing, outcome), outcome))
    return sorted(found, key=lambda incident: (incident.resolved_at, incident.id), reverse=True)


def _resolved_at(problem: Entry) -> str:
    return problem.status_at or problem.at


def _is_owners_call(problem: Entry) -> bool:
    resolved_as = problem.status_role or problem.role
    return resolved_as == Role.OWNER


def _confirmation(citing: list[Entry]) -> Entry | None:
    return verdict(entry for entry in citing if entry.is_outcome and entry.result == "confirmed")


def _rules_it_noise(entry: Entry, problem: Entry) -> bool:
    """Return whether an entry rules a problem to be noise, and the problem is as it was then."""
    if entry.cls != NOISE:
        return False
    changes_seen = progress_when_ruled(entry, problem.id)
    if changes_seen is None:
        return entry.at >= problem.status_at
    return changes_seen >= problem.seq


def _fix(citing: list[Entry], outcome: Entry) -> Entry | None:
    """Return the latest decision that the outcome judges, or else the latest of all."""
    decisions = [entry for entry in citing if entry.type == "decision" and entry.cls != NOISE]
    judged = [decision for decision in decisions if decision.id in outcome.refs]
    if judged:
        return judged[-1]
    if decisions:
        return decisions[-1]
    return None


def _incident(problem: Entry, fix: Entry | None, outcome: Entry) -> Incident:
    statement = problem.title
    if fix:
        statement += f": {fix.what}"
    evidence = [entry.id for entry in (problem, fix, outcome) if entry]
    lesson = option("--statement", clipped(statement, _LONGEST_STATEMENT))
    return Incident(
        id=problem.id,
        title=problem.title,
        resolved_at=_resolved_at(problem),
        decision=fix.id if fix else None,
        outcome=outcome.id,
        commands=[
            command("knowledge", "add", "--evidence", *evidence, *lesson),
            noise_command(problem.id),
        ],
    )
