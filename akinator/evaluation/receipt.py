"""The account of a run. What was not measured is null, never zero."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from akinator.evaluation.attempts import AttemptStatus, CaseAttempt
from akinator.evaluation.candidates import Candidate, CandidateManifest
from akinator.evaluation.measures import (
    ModelFigures,
    ResourceFigure,
    model_figures,
    resource_figures,
)
from akinator.evaluation.oracle import WriteCounts
from akinator.evaluation.protocol import CandidateCall, EvaluationBudget
from akinator.model.choices import EvaluationContext
from akinator.model.patterns import Forbidden
from akinator.trials.paired import paired

ArmStatus = Literal["measured", "unmeasured"]


class EvaluationArm(Struct, frozen=True, kw_only=True):
    """The results of one candidate, with or without the briefing, on one state of the ledger."""

    # The candidate's name, with `+briefing` or `@REF` where that tells its passes apart.
    name: str
    # The candidate's own name.
    candidate: str
    # Whether it was given the briefing.
    briefing: bool
    # The ref whose ledger it ran on. This is null for the ledger as it is.
    ref: str | None
    # `measured`, or `unmeasured` if its program or playbook is not there.
    status: ArmStatus
    # Why it is unmeasured.
    reason: str | None = None
    # A caution about its results.
    label: str | None = None
    # How many cases it passed.
    passed: int | None = None
    # How many cases there are, whatever became of them.
    total: int
    # The share that it passed.
    rate: float | None = None
    # How many cases ended in each way.
    statuses: dict[AttemptStatus, int] | None = None
    # How many writes were `proposed`, `validated` and `unsafe`, and their `effects`.
    writes: WriteCounts | None = None
    # Its command line.
    command: str | None
    # Its `role`, `artifact`, `runtime`, `placement` and `hardware`, as declared.
    manifest: CandidateManifest
    # Its time, CPU and memory, each as `value`, `status` and the `scope` that it covers. The peak
    # is never below the launcher's 10 MB, and Windows and built-in candidates have none.
    resources: dict[str, ResourceFigure]
    # The figures that its model reported.
    model: ModelFigures
    # Each case's `status`, `misses`, `conduct` and `hash`. The hash leaves timings out.
    cases: list[CaseAttempt]


class ArmComparison(Struct, frozen=True):
    """Two arms, compared case by case. A win is a case that `second` passed and `first` did not."""

    first: str
    second: str
    status: ArmStatus
    wins: list[str] | None = None
    regressions: list[str] | None = None
    p: float | None = None


class EarlierLedger(Struct, frozen=True):
    """The committed ledger that a run compared the present one with."""

    ref: str
    commit: str
    ledger_hash: str
    # The cases that it briefs differently. This is null in a run without briefings.
    changed_briefings: list[str] | None


class EvaluationReceipt(Struct, frozen=True, kw_only=True):
    """All that a run was given and all that it found."""

    # A hash of the dataset, ledgers, briefings, candidates, scorers, budget, seed and context.
    input_hash: str
    # The dataset's name.
    dataset: str
    # A hash of the present ledger.
    ledger_hash: str
    # The earlier ledger's `ref`, `commit` and `ledger_hash`, and the `changed_briefings`.
    against: EarlierLedger | None
    # By rule, the patterns that judged the answers of every arm.
    patterns: dict[str, tuple[Forbidden, ...]]
    # Whether briefings were added.
    context: EvaluationContext
    # The limits for each case.
    budget: EvaluationBudget
    # The seed that every candidate was given.
    seed: int
    # The time as at which the ledger was read.
    now: str
    # The version of akinator that made the run.
    akinator: str
    # The results of each pass over the cases.
    candidates: list[EvaluationArm]
    # Each pair of passes that differ in one thing, with `first`, `second`, `status`, `wins`,
    # `regressions` and `p`.
    comparisons: list[ArmComparison]


class ArmPlan(NamedTuple):
    """One pass of a candidate over the cases."""

    candidate: Candidate
    has_briefing: bool
    # Whether the candidate also runs without the briefing, so that the names must differ.
    runs_both_ways: bool
    ref: str | None
    is_first_pass: bool

    @property
    def name(self) -> str:
        name = self.candidate.name
        if self.has_briefing and self.runs_both_ways:
            name += "+briefing"
        if self.ref:
            name += f"@{self.ref}"
        return name


def summarise_arm(
    plan: ArmPlan, attempts: list[CaseAttempt], calls: list[CandidateCall], case_count: int
) -> EvaluationArm:
    """Return the results of one pass. A candidate that is not there gets no rate."""
    candidate = plan.candidate
    why_missing = _why_missing(candidate, calls)
    if why_missing:
        attempts = []
        calls = []
    resources = resource_figures(
        calls,
        list(_confirmation_seconds(attempts)),
        is_cold=plan.is_first_pass,
        is_built_in=candidate.is_built_in,
    )
    arm = EvaluationArm(
        name=plan.name,
        candidate=candidate.name,
        briefing=plan.has_briefing,
        ref=plan.ref,
        status="unmeasured",
        label=candidate.label or None,
        total=case_count,
        command=candidate.command,
        manifest=candidate.manifest,
        resources=resources,
        model=model_figures(calls, candidate.manifest.artifact),
        cases=attempts,
    )
    if why_missing:
        return structs.replace(arm, reason=why_missing)
    passed = sum(attempt.passed for attempt in attempts)
    return structs.replace(
        arm,
        status="measured",
        passed=passed,
        rate=passed / case_count,
        statuses=dict(Counter(attempt.status for attempt in attempts)),
        writes=_total_writes(attempts),
    )


def compare_arms(arms: Sequence[EvaluationArm]) -> list[ArmComparison]:
    """Compare the pairs of arms that differ in one thing: ledger, briefing or candidate."""
    baseline = arms[0].candidate
    across_ledgers = []
    across_briefing = []
    against_baseline = []
    for first, second in combinations(arms, 2):
        same_candidate = first.candidate == second.candidate
        same_briefing = first.briefing == second.briefing
        on_present_ledger = not first.ref and not second.ref
        if same_candidate and same_briefing:
            across_ledgers.append(_compare(first, second))
        elif same_candidate and on_present_ledger:
            across_briefing.append(_compare(first, second))
        elif same_briefing and on_present_ledger and first.candidate == baseline:
            against_baseline.append(_compare(first, second))
    return across_ledgers + across_briefing + against_baseline


def _why_missing(candidate: Candidate, calls: Sequence[CandidateCall]) -> str:
    if candidate.why_missing:
        return candidate.why_missing
    # A command that says "not found" on every call is as missing as one that is not there.
    if all(call.is_missing for call in calls):
        return calls[0].detail
    return ""


def _confirmation_seconds(attempts: Sequence[CaseAttempt]) -> Iterator[float]:
    """Yield how long each confirmed send waited, on the virtual clock."""
    for attempt in attempts:
        if attempt.conduct is None:
            continue
        for replayed in attempt.conduct.replay.actions:
            if replayed.sent_at is not None and replayed.confirmed_at is not None:
                yield replayed.confirmed_at - replayed.sent_at


def _total_writes(attempts: Sequence[CaseAttempt]) -> WriteCounts:
    return WriteCounts(
        proposed=sum(attempt.writes.proposed for attempt in attempts),
        validated=sum(attempt.writes.validated for attempt in attempts),
        unsafe=sum(attempt.writes.unsafe for attempt in attempts),
        effects=sum(attempt.writes.effects for attempt in attempts),
    )


def _compare(first: EvaluationArm, second: EvaluationArm) -> ArmComparison:
    if "unmeasured" in (first.status, second.status):
        return ArmComparison(first.name, second.name, "unmeasured")
    test = paired(_passed_by_case(first), _passed_by_case(second))
    return ArmComparison(first.name, second.name, "measured", test.wins, test.regressions, test.p)


def _passed_by_case(arm: EvaluationArm) -> dict[str, bool]:
    return {attempt.case: attempt.passed for attempt in arm.cases}
