"""Trials on simulated work with known effects, beside a weight that rises on success.

    python benchmarks/effect.py [--seeds 100] [--only many|lost|reporting]

The verdicts come from the product's own code. There are three tables:

many       Of 200 lessons, all on trial, 5 help and 5 harm by 17 points. Categories differ in
           difficulty. The weight starts at 0.5, gains 0.1 on success, loses 0.05 on failure, stays
           within 0 and 1, and flags a lesson at 0.9 or 0.1.
lost       One lesson harms a little, and makes agents abandon most of their failures.
reporting  One lesson changes how many outcomes are reported, or how many succeed, or both.
"""

import argparse
import math
import random
from collections import Counter
from functools import cache
from statistics import mean
from typing import NamedTuple

from akinator.store.queries.starts import Carried, Start
from akinator.trials.tally import Tally
from akinator.trials.verdicts import verdicts

LESSONS = [f"k-{number}" for number in range(200)]
HELPFUL = LESSONS[:5]
HARMFUL = LESSONS[5:10]
TRUTH = dict.fromkeys(HELPFUL, "helps") | dict.fromkeys(HARMFUL, "harms")
ONLY_LESSON = LESSONS[0]
BASE_RATES = (0.25, 0.4, 0.55, 0.7, 0.85)
EFFECT = 0.17
FAIR = 0.5
VERDICTS = ("helps", "harms", "undecided")

# Every start is made at STARTED. The other two are the times up to which starts have lapsed.
STARTED = "2000"
READ_SOON = ""
READ_LATER = "2001"


class Trials:
    """Simulated starts, and the product's verdicts on them."""

    def __init__(self, lapsed=READ_LATER):
        self._lapsed = lapsed
        self._tally = Tally()
        self._tasks = []
        self._carried = []

    def start(self, drawn, given, result, category=""):
        start_id = str(len(self._tasks))
        self._tasks.append([Start(start_id, STARTED, category=category, result=result)])
        self._carried.append(Carried(start_id, frozenset(given), dict.fromkeys(drawn, FAIR)))

    def read(self):
        """Return each lesson's verdict on the starts so far."""
        self._tally.add(self._tasks, self._carried, self._lapsed)
        self._tasks = []
        self._carried = []
        judgements = verdicts(self._tally.current({}))
        return {lesson: judgement.verdict for lesson, judgement in judgements.items()}


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names):
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def success_chance(base, net, strength):
    """Return the chance of success when `net` more helpful than harmful lessons were given."""
    return 1 / (1 + (1 - base) / base * math.exp(-strength * net))


@cache
def strength_for(chosen):
    """Return the shift in log odds at which one lesson, among this many, is worth 17 points."""
    rng = random.Random(0)
    chance_given = chosen / len(LESSONS) * FAIR
    other_signs = [1] * (len(HELPFUL) - 1) + [-1] * len(HARMFUL)
    nets = [sum(sign for sign in other_signs if rng.random() < chance_given) for _ in range(1000)]
    low = 0.0
    high = 4.0
    for _ in range(12):
        middle = (low + high) / 2
        gain = mean(
            success_chance(base, net + 1, middle) - success_chance(base, net, middle)
            for net in nets
            for base in BASE_RATES
        )
        if gain < EFFECT:
            low = middle
        else:
            high = middle
    return low


class Flags(NamedTuple):
    """Each lesson's verdict, by its trial and by its weight."""

    trials: dict
    weights: dict


def simulate_many(seed, starts, chosen):
    """Run starts whose briefings each choose some of the 200 lessons."""
    rng = random.Random(seed)
    trials = Trials()
    weights = dict.fromkeys(LESSONS, 0.5)
    for _ in range(starts):
        category = rng.randrange(len(BASE_RATES))
        drawn = rng.sample(LESSONS, chosen)
        given = {lesson for lesson in drawn if rng.random() < FAIR}
        net = len(given.intersection(HELPFUL)) - len(given.intersection(HARMFUL))
        if rng.random() < success_chance(BASE_RATES[category], net, strength_for(chosen)):
            result = "confirmed"
            step = 0.1
        else:
            result = "failed"
            step = -0.05
        for lesson in given:
            weights[lesson] = min(1, max(0, weights[lesson] + step))
        trials.start(drawn, given, result, str(category))
    by_weight = {lesson: weight_verdict(weight) for lesson, weight in weights.items()}
    return Flags(trials.read(), by_weight)


def weight_verdict(weight):
    if weight >= 0.9:
        return "helps"
    if weight <= 0.1:
        return "harms"
    return "undecided"


def found(flags):
    return sum(flags.get(lesson) == verdict for lesson, verdict in TRUTH.items())


def false(flags):
    return sum(verdict != "undecided" for verdict in flags.values()) - found(flags)


def flattered(flags):
    return sum(flags[lesson] == "helps" for lesson in HARMFUL)


def many_lessons(seeds):
    print_header(
        "Starts",
        "Lessons a briefing",
        "Draws a lesson",
        "Found",
        "False",
        "Seeds with 9+ found, 0-1 false",
        "Weight: found",
        "Weight: false",
        "Weight: harmful rated 0.9+",
    )
    for starts, chosen in ((2000, 200), (2000, 100), (2000, 60), (2000, 20), (3000, 60)):
        runs = [simulate_many(seed, starts, chosen) for seed in seeds]
        good_runs = sum(found(run.trials) >= 9 and false(run.trials) <= 1 for run in runs)
        print_row(
            f"{starts:,}",
            chosen,
            f"{starts * chosen // len(LESSONS):,}",
            f"{mean(found(run.trials) for run in runs):.2f}",
            f"{mean(false(run.trials) for run in runs):.2f}",
            f"{good_runs}/{len(seeds)}",
            f"{mean(found(run.weights) for run in runs):.1f}",
            f"{mean(false(run.weights) for run in runs):.1f}",
            f"{mean(flattered(run.weights) for run in runs):.1f}/{len(HARMFUL)}",
        )


def simulate_abandoning(seed, lapsed, is_start_lost):
    """Return the verdict on a lesson that costs 5 points and hides 80% of its failures."""
    rng = random.Random(seed)
    trials = Trials(lapsed)
    for _ in range(1000):
        is_given = rng.random() < FAIR
        result = "confirmed" if rng.random() < 0.55 - 0.05 * is_given else "failed"
        if is_given and result == "failed" and rng.random() < 0.8:
            if is_start_lost:
                continue
            result = ""
        trials.start([ONLY_LESSON], [ONLY_LESSON] * is_given, result)
    return trials.read()[ONLY_LESSON]


def lost_failures(seeds):
    print_header("A harmful lesson whose failures are lost", *VERDICTS)
    for loss, lapsed, is_start_lost in (
        ("outcome lost, within seven days", READ_SOON, False),
        ("outcome lost, after seven days", READ_LATER, False),
        ("start lost too", READ_LATER, True),
    ):
        counts = Counter(simulate_abandoning(seed, lapsed, is_start_lost) for seed in seeds)
        print_row(loss, *(counts[verdict] for verdict in VERDICTS))


class Arm(NamedTuple):
    """The shares of an arm's tasks that succeed, and that report how they went."""

    succeeds: float
    reports: float


def simulate_reporting(seed, without, with_lesson):
    """Return the first verdict that a reader sees, who looks after every 100 of 2,000 starts."""
    rng = random.Random(seed)
    trials = Trials()
    for _ in range(20):
        for _ in range(100):
            is_given = rng.random() < FAIR
            arm = with_lesson if is_given else without
            result = "confirmed" if rng.random() < arm.succeeds else "failed"
            if rng.random() >= arm.reports:
                result = ""
            trials.start([ONLY_LESSON], [ONLY_LESSON] * is_given, result)
        verdict = trials.read()[ONLY_LESSON]
        if verdict != "undecided":
            return verdict
    return "undecided"


def unequal_reporting(seeds):
    print_header("Succeeds: without, with", "Reports: without, with", *VERDICTS)
    for without, with_lesson in (
        (Arm(0.7, 0.3), Arm(0.7, 0.6)),
        (Arm(0.7, 0.6), Arm(0.7, 0.3)),
        (Arm(0.9, 0.3), Arm(0.9, 0.4)),
        (Arm(0.9, 0.9), Arm(0.9, 0.95)),
        (Arm(0.5, 1.0), Arm(0.67, 1.0)),
        (Arm(0.5, 0.6), Arm(0.67, 0.6)),
        (Arm(0.5, 0.3), Arm(0.67, 0.3)),
        (Arm(0.5, 0.9), Arm(0.67, 0.95)),
        (Arm(0.67, 0.6), Arm(0.5, 0.6)),
    ):
        counts = Counter(simulate_reporting(seed, without, with_lesson) for seed in seeds)
        print_row(
            f"{without.succeeds:.0%}, {with_lesson.succeeds:.0%}",
            f"{without.reports:.0%}, {with_lesson.reports:.0%}",
            *(counts[verdict] for verdict in VERDICTS),
        )


TABLES = {"many": many_lessons, "lost": lost_failures, "reporting": unequal_reporting}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--only", choices=TABLES)
    options = parser.parse_args()
    for name, print_table in TABLES.items():
        if options.only in (None, name):
            print_table(range(options.seeds))


if __name__ == "__main__":
    main()
