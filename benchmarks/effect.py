"""Trials beside a weight that rises on success, on simulated work with known effects.

    python benchmarks/effect.py [--seeds 100]

Of 200 lessons, 5 help and 5 harm by 17 points. Categories differ in difficulty. Every lesson is on trial, and the
verdicts come from the product's own code. The weight starts at 0.5, gains 0.1 on success, loses 0.05 on failure, stays
within 0 and 1, and flags a lesson at 0.9 or 0.1.
"""

import argparse
import math
import random
from functools import cache
from statistics import mean

from akinator.store.queries.starts import Carried, Start
from akinator.trials.e_values import verdicts
from akinator.trials.tally import Tally

LESSONS = [f"k-{number}" for number in range(200)]
TRUTH = dict.fromkeys(LESSONS[:5], "helps") | dict.fromkeys(LESSONS[5:10], "harms")
BASE_RATES = (0.25, 0.4, 0.55, 0.7, 0.85)
EFFECT = 0.17
LONG_AGO, LAPSED = "2000", "2001"


def chance(base, net, strength):
    """Of success, where `net` is how many more helping than harming lessons were given."""
    return 1 / (1 + (1 - base) / base * math.exp(-strength * net))


@cache
def strength_for(chosen):
    """The shift in log odds at which one lesson moves the mean rate by 17 points, among this many others."""
    rng, given = random.Random(0), chosen / len(LESSONS) / 2
    nets = [sum(sign for sign in [1] * 4 + [-1] * 5 if rng.random() < given) for _ in range(1000)]
    low, high = 0.0, 4.0
    for _ in range(12):
        middle = (low + high) / 2
        gain = mean(
            chance(base, net + 1, middle) - chance(base, net, middle)
            for net in nets
            for base in BASE_RATES
        )
        low, high = (middle, high) if gain < EFFECT else (low, middle)
    return low


def judged(starts, draws, lapsed=LAPSED):
    tally = Tally()
    tally.add([[start] for start in starts], draws, lapsed)
    return {it: verdict for it, (verdict, _) in verdicts(tally.current({})).items()}


def simulate(seed, count, chosen):
    """The trials' verdicts and the final weights, after `count` starts whose briefings each choose some lessons."""
    rng, weights, starts, draws = random.Random(seed), dict.fromkeys(LESSONS, 0.5), [], []
    for number in range(count):
        category, drawn = rng.randrange(len(BASE_RATES)), rng.sample(LESSONS, chosen)
        given = frozenset(it for it in drawn if rng.random() < 0.5)
        net = sum(1 if TRUTH[it] == "helps" else -1 for it in given & TRUTH.keys())
        is_fixed = rng.random() < chance(BASE_RATES[category], net, strength_for(chosen))
        for it in given:
            weights[it] = min(1, max(0, weights[it] + (0.1 if is_fixed else -0.05)))
        starts.append(
            Start(
                str(number),
                LONG_AGO,
                category=str(category),
                result="confirmed" if is_fixed else "failed",
            )
        )
        draws.append(Carried(str(number), given, dict.fromkeys(drawn, 0.5)))
    return judged(starts, draws), weights


def found_and_false(flags):
    flagged = {it: verdict for it, verdict in flags.items() if verdict != "undecided"}
    found = sum(TRUTH.get(it) == verdict for it, verdict in flagged.items())
    return found, len(flagged) - found


def abandoning(seed, loss):
    """The verdict on a lesson that costs 5 points, and makes agents walk away from 80% of their failures."""
    rng, starts, draws = random.Random(seed), [], []
    for number in range(1000):
        is_given = rng.random() < 0.5
        result = "confirmed" if rng.random() < 0.55 - 0.05 * is_given else "failed"
        if is_given and result == "failed" and rng.random() < 0.8:
            if loss == "start lost too":
                continue
            result = ""
        starts.append(Start(str(number), LONG_AGO, result=result))
        draws.append(Carried(str(number), frozenset(LESSONS[:is_given]), {LESSONS[0]: 0.5}))
    return judged(starts, draws, "" if loss == "outcome lost, within seven days" else LAPSED)[
        LESSONS[0]
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=100)
    seeds = range(parser.parse_args().seeds)
    print(
        "| Starts | Lessons a briefing | Draws a lesson | Found | False | Seeds with 9+ found, 0-1 false ",
        end="",
    )
    print("| Weight: found | Weight: false | Weight: harmful rated 0.9+ |\n" + "|---" * 9 + "|")
    for count, chosen in ((2000, 200), (2000, 100), (2000, 60), (2000, 20), (3000, 60)):
        runs = [simulate(seed, count, chosen) for seed in seeds]
        trials = [found_and_false(flags) for flags, _ in runs]
        weighed = [
            {
                it: "helps" if weight >= 0.9 else "harms" if weight <= 0.1 else "undecided"
                for it, weight in run.items()
            }
            for _, run in runs
        ]
        met = sum(found >= 9 and false <= 1 for found, false in trials)
        flattered = mean(sum(flags[it] == "helps" for it in LESSONS[5:10]) for flags in weighed)
        cells = [f"{count:,}", chosen, f"{count * chosen // len(LESSONS):,}"]
        cells += [*(f"{mean(it):.2f}" for it in zip(*trials, strict=True)), f"{met}/{len(seeds)}"]
        cells += [
            *(f"{mean(it):.1f}" for it in zip(*map(found_and_false, weighed), strict=True)),
            f"{flattered:.1f}/5",
        ]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(
        "\n| A harmful lesson whose failures are lost | helps | harms | undecided |\n|---|---|---|---|"
    )
    for loss in (
        "outcome lost, within seven days",
        "outcome lost, after seven days",
        "start lost too",
    ):
        got = [abandoning(seed, loss) for seed in seeds]
        print(
            f"| {loss} | {got.count('helps')} | {got.count('harms')} | {got.count('undecided')} |"
        )


if __name__ == "__main__":
    main()
