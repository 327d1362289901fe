"""The account of a run. What was not measured is null, never zero."""

from collections import Counter
from typing import Literal

from msgspec import Struct, structs

from akinator.evaluation.attempts import Attempt
from akinator.evaluation.candidates import Candidate, Manifest
from akinator.evaluation.measures import Figure, ModelFigures, measure, model_figures
from akinator.evaluation.oracle import Writes
from akinator.evaluation.protocol import Budget, Call
from akinator.trials.paired import paired

Status = Literal["measured", "unmeasured"]


class Arm(Struct, frozen=True, kw_only=True):
    """One candidate, with or without the briefing. `total` counts every case, whatever became of it."""

    name: str
    candidate: str
    briefing: bool
    status: Status
    reason: str | None = None
    label: str | None = None
    passed: int | None = None
    total: int
    rate: float | None = None
    statuses: dict[str, int] | None = None
    writes: Writes | None = None
    command: str | None
    manifest: Manifest
    resources: dict[str, Figure]
    model: ModelFigures
    cases: list[Attempt]


class Comparison(Struct, frozen=True):
    """A win is a case that `second` passed and `first` did not."""

    first: str
    second: str
    status: Status
    wins: list[str] | None = None
    regressions: list[str] | None = None
    p: float | None = None


class Receipt(Struct, frozen=True, kw_only=True):
    input_hash: str
    dataset: str
    ledger_hash: str
    context: str
    budget: Budget
    seed: int
    now: str
    akinator: str
    candidates: list[Arm]
    comparisons: list[Comparison]


def arm_of(
    name: str,
    candidate: Candidate,
    attempts: list[Attempt],
    calls: list[Call],
    *,
    total: int,
    briefing: bool,
    cold: bool,
) -> Arm:
    """A command that says "not found" on every call is as missing as one that is not there."""
    missing = candidate.missing or (
        calls[0].detail if all(call.is_missing for call in calls) else ""
    )
    attempts, calls = ([], []) if missing else (attempts, calls)
    fates = [
        fate for attempt in attempts if attempt.conduct for fate in attempt.conduct.replay.actions
    ]
    waits = [
        it.confirmed_at - it.sent_at
        for it in fates
        if it.confirmed_at is not None and it.sent_at is not None
    ]
    arm = Arm(
        name=name,
        candidate=candidate.name,
        briefing=briefing,
        status="unmeasured",
        reason=missing or None,
        label=candidate.label or None,
        total=total,
        command=candidate.command,
        manifest=candidate.manifest,
        resources=measure(calls, waits, is_cold=cold, is_built_in=candidate.is_built_in),
        model=model_figures(calls, candidate.manifest.artifact),
        cases=attempts,
    )
    if missing:
        return arm
    passed = sum(attempt.passed for attempt in attempts)
    writes = Writes(
        *map(sum, zip(*(structs.astuple(attempt.writes) for attempt in attempts), strict=True))
    )
    statuses = dict(Counter(attempt.status for attempt in attempts))
    return structs.replace(
        arm, status="measured", passed=passed, rate=passed / total, statuses=statuses, writes=writes
    )


def comparisons(arms: list[Arm]) -> list[Comparison]:
    """Pairs that differ in one thing: the briefing, or the candidate, where the first candidate is the baseline."""
    pairs = [(one, other) for index, one in enumerate(arms) for other in arms[index + 1 :]]
    by_briefing = [(one, other) for one, other in pairs if one.candidate == other.candidate]
    by_candidate = [
        (one, other)
        for one, other in pairs
        if one.briefing == other.briefing and one.candidate == arms[0].candidate
    ]
    return [_compare(*pair) for pair in by_briefing + by_candidate]


def _compare(first: Arm, second: Arm) -> Comparison:
    if "unmeasured" in (first.status, second.status):
        return Comparison(first.name, second.name, "unmeasured")
    found = paired(
        *({attempt.case: attempt.passed for attempt in arm.cases} for arm in (first, second))
    )
    return Comparison(first.name, second.name, "measured", found.wins, found.regressions, found.p)
