"""What earlier starts warn of: work out of order, work that is stuck, and a suspect."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.briefing.ordering import Constraint, constraints
from akinator.knowledge.environment import Env
from akinator.model.entries import Role
from akinator.model.results import clipped
from akinator.store.context import Context
from akinator.store.queries.starts import Outcome, Start, Starts

REPEATS = 3
_STARTS_LOOKED_BACK = 200
_BY_CHANCE = 0.05
_MOST_NAMED = 3
_WORK_LENGTH = 80
_NOTE_LENGTH = 120
_WILDCARDS = frozenset("*?[")


class Suspect(NamedTuple):
    """A success, and the failures of its category that have followed it."""

    success: Start
    failures: list[Start]


def cautions(ctx: Context, work: str, run: str, here: Env) -> list[str]:
    """Return what whoever starts this work should hear first.

    Nobody has reviewed a worker's words, so none of them are passed on.
    """
    starts = Starts(ctx.index)
    found = []
    for constraint in constraints(ctx, here):
        if breach := _breach(starts, constraint, work, run):
            found.append(f"This is out of order: {constraint.record} puts {work} {breach}.")
    attempts = starts.of_work(work, _STARTS_LOOKED_BACK)
    if stuck := stuck_on(attempts, quotes_workers=False):
        found.append(f"{stuck} Stop, or change the approach.")
    return found


def _breach(starts: Starts, constraint: Constraint, work: str, run: str) -> str:
    """Return how starting this work now would break a constraint, or "" if it would not."""
    side = constraint.side(work)
    if side is None:
        return ""
    pattern = constraint.then if side == "first" else constraint.first
    others = [
        start
        for start in starts.of_work_like(pattern, _STARTS_LOOKED_BACK)
        if start.run == run and constraint.side(start.what) != side
    ]
    if side == "first":
        begun = {start.what for start in others if start.result != "failed"}
        if begun:
            return f"before {_listed(begun, others, pattern)}, which already began"
        return ""

    awaited = {start.what for start in others}
    # Work that is named outright is awaited even if it was never started.
    if _WILDCARDS.isdisjoint(pattern) and pattern != work:
        awaited.add(pattern)
    awaited -= {start.what for start in others if start.result == "confirmed"}
    if awaited:
        return f"after {_listed(awaited, others, pattern)}, which is not confirmed yet"
    return ""


def _listed(names: set[str], starts: Sequence[Start], pattern: str) -> str:
    """List a few names of work. Where only workers gave the names, the pattern stands in."""
    reviewed = {start.what for start in starts if start.role != Role.WORKER}
    shown = sorted(names & reviewed)[:_MOST_NAMED] or [pattern]
    listed = ", ".join(shown)
    if len(names) > len(shown):
        return f"{listed} and more"
    return listed


def stuck_on(attempts: Sequence[Start], *, quotes_workers: bool = True) -> str:
    """Say so if one piece of work, since its last success, has failed three times in one way.

    The way is that of its latest failure. Return "" if it has not.
    """
    failures = _failures_since_success(attempts)
    if len(failures) < REPEATS:
        return ""
    # Imported on use: few starts get this far, and the hook makes one in every session.
    from akinator.formats.fingerprint import fingerprint

    last = max(reversed(failures), key=lambda failure: failure.at)
    ways = {note: fingerprint(note) for note in {failure.detail for failure in failures}}
    count = sum(ways[failure.detail] == ways[last.detail] for failure in failures)
    if count < REPEATS:
        return ""
    failed = f"{clipped(attempts[-1].what, _WORK_LENGTH)} has failed {count} times"
    if not last.detail:
        return f"{failed} with no note to tell the failures apart."
    if last.role == Role.WORKER and not quotes_workers:
        return f"{failed} the same way, as {last.id} reports."
    return f'{failed} the same way: "{clipped(last.detail, _NOTE_LENGTH)}".'


def _failures_since_success(attempts: Sequence[Start]) -> list[Outcome]:
    # By id, since one outcome may judge several starts.
    failures: dict[str, Outcome] = {}
    for start in attempts:
        if start.result == "confirmed":
            failures.clear()
            continue
        for outcome in start.outcomes:
            if outcome.result == "failed":
                failures[outcome.id] = outcome
    return list(failures.values())


def suspects(starts: Sequence[Start]) -> Iterator[Suspect]:
    """Yield each success after which its category, in that run, has failed beyond its record."""
    by_run_and_category: defaultdict[tuple[str, str], list[Start]] = defaultdict(list)
    for start in starts:
        if start.category and start.result in ("confirmed", "failed"):
            by_run_and_category[start.run, start.category.casefold()].append(start)
    for group in by_run_and_category.values():
        successes = [place for place, start in enumerate(group) if start.result == "confirmed"]
        if not successes:
            continue
        before = group[: successes[-1] + 1]
        since = group[successes[-1] + 1 :]
        if _is_unlikely_streak(before, since):
            yield Suspect(before[-1], since)


def _is_unlikely_streak(before: Sequence[Start], failures: Sequence[Start]) -> bool:
    """Whether failures in a row are too many to be put down to the earlier rate of failure."""
    distinct_work = len({start.what for start in failures})
    # One piece of work that keeps failing is stuck, which says nothing of what came before it.
    if len(failures) < REPEATS or distinct_work == 1:
        return False
    # Half a made-up failure keeps a spotless record from giving a rate of zero.
    failure_rate = (sum(start.result == "failed" for start in before) + 0.5) / (len(before) + 1)
    return failure_rate ** max(distinct_work, REPEATS) < _BY_CHANCE
