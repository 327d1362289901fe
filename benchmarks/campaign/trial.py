"""One seed: a shared history, then the held-out runs in every arm, then new probes."""

import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.campaign import arms
from benchmarks.campaign.arms import Run
from benchmarks.campaign.station import Station

Counts = Counter[str]


def trial(seed: int, slope: bool) -> tuple[dict[str, Counts], dict[str, list[float]]]:
    """Each arm's counts, which the seed decides, and its rules' answer times, which the machine does."""
    station = Station(slope)
    teacher = arms.ModelAlone(station, seed, [])
    lessons = {number: teacher.run(number) for number in (0, *arms.LEARNING_RUNS)}
    counts, seconds = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        kinds = (arms.StaticRules, arms.CarefulApprover, arms.ApproveAll)
        with_rules = [
            kind(station, seed, teacher.history, Path(folder, kind.__name__)) for kind in kinds
        ]
        for arm in (teacher, *with_rules):
            tally = counts[arm.name] = Counter()
            if isinstance(arm, arms.CarefulApprover):
                for number, run in lessons.items():
                    arm.study(number, run.cases)
                tally.update(_learning(arm))
            held_out = [arm.run(number) for number in arms.HELD_OUT_RUNS]
            seconds[arm.name] = [it for run in held_out for it in run.rule_seconds]
            for run in held_out:
                tally.update(_handling(run))
            if arm in with_rules:
                tally.update(_new_probes(arm))
    return counts, seconds


def _handling(run: Run) -> Counts:
    faulty = [pump for pump in run.pumps.values() if pump.is_faulty]
    tally = Counter(
        model_calls=run.model_calls,
        faults=len(faulty),
        handled=len({case["entity"] for case in run.cases if run.pumps[case["entity"]].is_faulty}),
        late=sum(pump.missed_deadline for pump in faulty),
    )
    look_alikes = set()
    for case in run.cases:
        pump, by_rule, acted = run.pumps[case["entity"]], "rule" in case, "intent" in case
        tally["rule_cases"] += by_rule
        tally["rule_right"] += by_rule and case["diagnosis"] == pump.script.trouble
        tally["false_actions"] += acted and not pump.is_faulty
        tally["false_by_rule"] += by_rule and not pump.is_faulty
        if pump.script.trouble == "cavitation":
            look_alikes.add(pump.name)
            tally["look_alike_actions"] += acted
    tally["look_alikes"] = len(look_alikes)
    return tally


def _learning(arm: arms.CarefulApprover) -> Counts:
    """Whether every answer that earned a proposal got one, and whether the masking action was ever taken on trust."""
    ledger = arm.ledger(arms.HELD_OUT_RUNS[0])
    cases, rules = ledger.playbook_cases(), ledger.playbook_status().rules
    verified = Counter(
        answer
        for answer, _ in {(it.answer, it.occasion) for it in cases if it.standing == "verified"}
    )
    contradicted = {it.answer for it in arm.proposals.withheld if it.contradicting}
    earned = {
        answer
        for answer, count in verified.items()
        if count >= 3 and str(answer) not in contradicted
    }
    masking = [it for it in cases if it.answer.intent == "reduce_load"]
    masking_rules = [it for it in rules if it.intent == "reduce_load"]
    return Counter(
        earned=len(earned),
        proposed=len(earned & {(it.diagnosis, it.intent, it.preset) for it in rules}),
        masking=len(masking),
        masking_verified=sum(it.standing == "verified" for it in masking),
        masking_silent=sum(it.standing == "verified" and not it.shifted for it in masking)
        + sum(not it.replay.cautions for it in masking_rules),
        masking_rules_active=sum(it.acts for it in masking_rules),
        active_rules=sum(it.acts for it in rules),
    )


def _new_probes(arm: arms.CarefulApprover | arms.StaticRules) -> Counts:
    before = sum(it.acts for it in arm.ledger(arms.PROBE_RUN).playbook_status().rules)
    run = arm.run(arms.PROBE_RUN)
    return Counter(
        rules_at_probe_change=before,
        fires_after_probe_change=sum("rule" in case for case in run.cases),
    )
