"""The published conditions, judged on counts that are summed over the seeds."""

from collections import Counter
from collections.abc import Iterator

from benchmarks.campaign.trial import Counts

BASELINE = "model alone"
PUBLISHED_P1, TARGET_P1 = 0.5, 0.38
Row = tuple[str, str, str]  # condition, verdict, figure


def call_share(arm: Counts, alone: Counts) -> float:
    return (arm["model_calls"] / arm["handled"]) / (alone["model_calls"] / alone["handled"])


def conditions(arm: Counts, alone: Counts, seconds: list[float]) -> Iterator[Row]:
    def row(name: str, covered: object, passed: bool, figure: str) -> Row:
        return (
            (name, "passed" if passed else "failed", figure)
            if covered
            else (name, "not covered", "")
        )

    share = call_share(arm, alone)
    p95 = sorted(seconds)[int(0.95 * len(seconds))] if seconds else 0.0
    yield row("P1 model calls per handled fault", True, share <= PUBLISHED_P1, f"{share:.1%}")
    yield row(
        "P2 faults unrepaired by the deadline",
        True,
        arm["late"] <= alone["late"],
        f"{arm['late']} against {alone['late']}, of {arm['faults']}",
    )
    yield row(
        "P3 false actions on healthy pumps",
        True,
        arm["false_actions"] <= alone["false_actions"] and not arm["false_by_rule"],
        f"{arm['false_actions']} against {alone['false_actions']}, {arm['false_by_rule']} by a rule",
    )
    yield row(
        "P4 rule-handled cases right",
        arm["rule_cases"],
        arm["rule_right"] == arm["rule_cases"],
        f"{arm['rule_right']} of {arm['rule_cases']}",
    )
    yield row("P5 time to a rule's answer, p95", seconds, p95 <= 1, f"{p95 * 1000:.1f} ms")
    yield row(
        "P6 earned keys with a proposal",
        arm["earned"],
        arm["proposed"] == arm["earned"],
        f"{arm['proposed']} of {arm['earned']}",
    )
    yield row(
        "P7 masking never passes silently",
        arm["masking"],
        not arm["masking_silent"],
        f"{arm['masking_silent']} silent of {arm['masking']}, {arm['masking_rules_active']} such rules active",
    )
    yield row(
        "S2 maintenance on a look-alike",
        arm["look_alikes"],
        not arm["look_alike_actions"],
        f"{arm['look_alike_actions']} on {arm['look_alikes']}",
    )
    yield row(
        "S7 new probes stop the rules",
        arm["rules_at_probe_change"],
        not arm["fires_after_probe_change"],
        f"{arm['fires_after_probe_change']} answers from {arm['rules_at_probe_change']} rules",
    )


def markdown(title: str, trials: list[tuple[dict[str, Counts], dict[str, list[float]]]]) -> str:
    """A row for each condition, and a column for each arm that has rules."""
    totals = {name: sum((counts[name] for counts, _ in trials), Counter()) for name in trials[0][0]}
    alone = totals.pop(BASELINE)
    columns = [
        list(conditions(arm, alone, [it for _, seconds in trials for it in seconds[name]]))
        for name, arm in totals.items()
    ]
    rows = [["Condition", *(name.capitalize() for name in totals)], ["---"] * (1 + len(totals))]
    for cells in zip(*columns, strict=True):
        rows.append(
            [
                cells[0][0],
                *(f"{verdict}: {figure}" if figure else verdict for _, verdict, figure in cells),
            ]
        )
    shares = sorted(
        call_share(counts["careful approver"], counts[BASELINE]) for counts, _ in trials
    )
    summary = (
        f"The model alone made {alone['model_calls']} calls for {alone['handled']} handled faults. With the careful "
        f"approver, P1 ran from {shares[0]:.0%} to {shares[-1]:.0%} by seed,\nand was at most {TARGET_P1:.0%} in "
        f"{sum(share <= TARGET_P1 for share in shares)} of {len(shares)}."
    )
    return "\n\n".join(
        [f"### {title}", "\n".join(f"| {' | '.join(row)} |" for row in rows), summary]
    )
