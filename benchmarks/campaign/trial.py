"""One seed: a shared history, then the held-out runs in every arm, then new probes."""

import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from akinator import PlaybookAnswer, PlaybookCase, PlaybookRuleStatus
from benchmarks.campaign import arms
from benchmarks.campaign.arms import Run
from benchmarks.campaign.plant import CAVITATION
from benchmarks.campaign.station import Station

Counts = Counter[str]

_SITUATIONS_THAT_EARN_A_RULE = 3
_MASKING_INTENT = "reduce_load"


class Trial(NamedTuple):
    """By arm: the counts, which the seed decides, and the rules' answer times, which vary."""

    counts: dict[str, Counts]
    seconds: dict[str, list[float]]


def run_trial(seed: int, slope: bool, stopwatch: arms.Stopwatch = time.perf_counter) -> Trial:
    """Run every arm on one seed, with or without the slope feature."""
    teacher = arms.ModelAlone(Station(slope), seed, history=[])
    shared_runs = [teacher.run(number) for number in (arms.WARM_UP_RUN, *arms.LEARNING_RUNS)]
    trial = Trial(counts={}, seconds={})
    with tempfile.TemporaryDirectory() as folder:
        # These copy the teacher's history before its own held-out runs add to it.
        with_rules = [
            kind(teacher, Path(folder, kind.__name__), stopwatch)
            for kind in (arms.StaticRules, arms.CarefulApprover, arms.ApproveAll)
        ]
        for arm in (teacher, *with_rules):
            _run_arm(arm, shared_runs, trial)
    return trial


def _run_arm(arm: arms.ModelAlone, shared_runs: list[Run], trial: Trial) -> None:
    """Run one arm, and add its results to the trial."""
    counts = Counts()
    seconds = []
    if isinstance(arm, arms.CarefulApprover):
        for run in shared_runs:
            arm.study(run)
        counts.update(_learning(arm))
    for number in arms.HELD_OUT_RUNS:
        run = arm.run(number)
        counts.update(_handling(run))
        seconds += run.rule_seconds
    if isinstance(arm, arms.WithRules):
        counts.update(_new_probes(arm))
    trial.counts[arm.name] = counts
    trial.seconds[arm.name] = seconds


def _handling(run: Run) -> Counts:
    """Count how a run's situations were answered, against what was really wrong."""
    faulty = {name for name, pump in run.pumps.items() if pump.is_faulty}
    trouble = {name: pump.script.trouble for name, pump in run.pumps.items()}
    asked_about = {case["entity"] for case in run.cases}
    by_rule = [case for case in run.cases if "rule" in case]
    actions = [case for case in run.cases if "intent" in case]
    return Counter(
        model_calls=run.model_calls,
        faults=len(faulty),
        handled=len(faulty & asked_about),
        late=sum(run.pumps[name].missed_deadline for name in faulty),
        rule_cases=len(by_rule),
        rule_right=sum(case["diagnosis"] == trouble[case["entity"]] for case in by_rule),
        false_actions=sum(case["entity"] not in faulty for case in actions),
        false_by_rule=sum(case["entity"] not in faulty for case in by_rule),
        look_alikes=sum(trouble[name] == CAVITATION for name in asked_about),
        look_alike_actions=sum(trouble[case["entity"]] == CAVITATION for case in actions),
    )


def _learning(arm: arms.CarefulApprover) -> Counts:
    """Count what an arm has learned by the first held-out run."""
    ledger = arm.ledger(arms.HELD_OUT_RUNS[0])
    cases = ledger.playbook_cases()
    rules = ledger.playbook_status().rules
    withheld = arm.last_proposals.withheld
    contradicted = {proposal.answer for proposal in withheld if proposal.contradicting}
    earned = {answer for answer in _often_verified(cases) if str(answer) not in contradicted}
    proposed = {PlaybookAnswer(rule.diagnosis, rule.intent, rule.preset) for rule in rules}
    return Counter(
        earned=len(earned),
        proposed=len(earned & proposed),
        active_rules=sum(rule.acts for rule in rules),
        **_masking(cases, rules),
    )


def _often_verified(cases: list[PlaybookCase]) -> list[PlaybookAnswer]:
    occasions = defaultdict(set)
    for case in cases:
        if case.is_verified:
            occasions[case.answer].add(case.occasion)
    return [
        answer for answer, seen in occasions.items() if len(seen) >= _SITUATIONS_THAT_EARN_A_RULE
    ]


def _masking(cases: list[PlaybookCase], rules: list[PlaybookRuleStatus]) -> Counts:
    """Count the cases and rules of the masking action, and those that passed with no warning."""
    masking_cases = [case for case in cases if case.answer.intent == _MASKING_INTENT]
    masking_rules = [rule for rule in rules if rule.intent == _MASKING_INTENT]
    verified = [case for case in masking_cases if case.is_verified]
    silent_cases = sum(not case.shifted for case in verified)
    silent_rules = sum(not rule.replay.cautions for rule in masking_rules)
    return Counter(
        masking=len(masking_cases),
        masking_verified=len(verified),
        masking_silent=silent_cases + silent_rules,
        masking_rules_active=sum(rule.acts for rule in masking_rules),
    )


def _new_probes(arm: arms.WithRules) -> Counts:
    """Do one more run with other probes, and count the rules' answers in it."""
    rules = arm.ledger(arms.PROBE_RUN).playbook_status().rules
    run = arm.run(arms.PROBE_RUN)
    return Counter(
        rules_at_probe_change=sum(rule.acts for rule in rules),
        fires_after_probe_change=sum("rule" in case for case in run.cases),
    )
