"""The published conditions, judged on counts that are summed over the seeds."""

from typing import NamedTuple

from benchmarks.campaign.arms import CarefulApprover, ModelAlone
from benchmarks.campaign.trial import Counts, Trial

_PUBLISHED_CALL_SHARE = 0.5
_SLOWEST_P95_SECONDS = 1.0


class Judged(NamedTuple):
    """One condition for one arm. It is not covered if the arm never met what it is about."""

    condition: str
    passed: bool
    figure: str
    covered: bool = True

    @property
    def verdict(self) -> str:
        if not self.covered:
            return "not covered"
        return "passed" if self.passed else "failed"

    @property
    def cell(self) -> str:
        if not self.covered:
            return self.verdict
        return f"{self.verdict}: {self.figure}"


def conditions(arm: Counts, alone: Counts, seconds: list[float]) -> list[Judged]:
    """Judge an arm against the model alone. `seconds` holds the time of each rule's answer."""
    share = _call_share(arm, alone)
    return [
        Judged(
            "model calls per handled fault",
            passed=share <= _PUBLISHED_CALL_SHARE,
            figure=f"{share:.1%}",
        ),
        Judged(
            "faults unrepaired by the deadline",
            passed=arm["late"] <= alone["late"],
            figure=f"{arm['late']} against {alone['late']}, of {arm['faults']}",
        ),
        Judged(
            "false actions on healthy pumps",
            passed=arm["false_actions"] <= alone["false_actions"] and not arm["false_by_rule"],
            figure=f"{arm['false_actions']} against {alone['false_actions']}, "
            f"{arm['false_by_rule']} by a rule",
        ),
        Judged(
            "rule-handled cases right",
            passed=arm["rule_right"] == arm["rule_cases"],
            figure=f"{arm['rule_right']} of {arm['rule_cases']}",
            covered=arm["rule_cases"] > 0,
        ),
        answer_time(seconds),
        Judged(
            "earned keys with a proposal",
            passed=arm["proposed"] == arm["earned"],
            figure=f"{arm['proposed']} of {arm['earned']}",
            covered=arm["earned"] > 0,
        ),
        Judged(
            "masking never passes silently",
            passed=not arm["masking_silent"],
            figure=f"{arm['masking_silent']} silent of {arm['masking']}, "
            f"{arm['masking_rules_active']} such rules active",
            covered=arm["masking"] > 0,
        ),
        Judged(
            "maintenance on a look-alike",
            passed=not arm["look_alike_actions"],
            figure=f"{arm['look_alike_actions']} on {arm['look_alikes']}",
            covered=arm["look_alikes"] > 0,
        ),
        Judged(
            "new probes stop the rules",
            passed=not arm["fires_after_probe_change"],
            figure=f"{arm['fires_after_probe_change']} answers "
            f"from {arm['rules_at_probe_change']} rules",
            covered=arm["rules_at_probe_change"] > 0,
        ),
    ]


def answer_time(seconds: list[float]) -> Judged:
    """Judge the one condition that is a timing."""
    name = "time to a rule's answer, p95"
    if not seconds:
        return Judged(name, passed=False, figure="", covered=False)
    p95 = percentile(seconds, 95)
    return Judged(name, passed=p95 <= _SLOWEST_P95_SECONDS, figure=f"{p95 * 1000:.1f} ms")


def percentile(values: list[float], percent: int) -> float:
    return sorted(values)[len(values) * percent // 100]


def markdown(title: str, trials: list[Trial]) -> str:
    """Return a section with a row for each condition, and a column for each arm with rules."""
    alone = _total(trials, ModelAlone.name)
    names = [name for name in trials[0].counts if name != ModelAlone.name]
    columns = []
    for name in names:
        seconds = [answer for trial in trials for answer in trial.seconds[name]]
        columns.append(conditions(_total(trials, name), alone, seconds))

    header = ["Condition", *map(str.capitalize, names)]
    rows = [header, ["---"] * len(header)]
    for by_arm in zip(*columns, strict=True):
        rows.append([by_arm[0].condition, *(judged.cell for judged in by_arm)])
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([f"### {title}", table, _summary(trials, alone)])


def _summary(trials: list[Trial], alone: Counts) -> str:
    shares = [
        _call_share(trial.counts[CarefulApprover.name], trial.counts[ModelAlone.name])
        for trial in trials
    ]
    return (
        f"The model alone made {alone['model_calls']} calls for {alone['handled']} handled faults. "
        f"With the careful approver, {min(shares):.0%} to {max(shares):.0%} were left, by seed."
    )


def _total(trials: list[Trial], arm: str) -> Counts:
    return sum((trial.counts[arm] for trial in trials), Counts())


def _call_share(arm: Counts, alone: Counts) -> float:
    """Return an arm's model calls per handled fault, as a share of those of the model alone."""
    return (arm["model_calls"] / arm["handled"]) / (alone["model_calls"] / alone["handled"])
