"""Run the campaign and print its tables: `python -m benchmarks.campaign --seeds 10`."""

import argparse
import json
import logging
import os
import sys
import tempfile
import time

from benchmarks.campaign.report import markdown
from benchmarks.campaign.trial import trial

FEATURE_SETS = {"With the slope feature": True, "With the published features": False}


def main() -> None:
    parser = argparse.ArgumentParser(
        description="A scripted reasoner and learned rules on a simulated pump station."
    )
    parser.add_argument("--seeds", type=int, default=10, help="how many seeds to run")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument(
        "--json", action="store_true", help="print each seed's counts, which hold no timing"
    )
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    logging.getLogger("akinator.router").setLevel(logging.ERROR)
    for title, slope in FEATURE_SETS.items():
        trials = []
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            started = time.perf_counter()
            trials.append(trial(seed, slope))
            print(f"{title}, seed {seed}: {time.perf_counter() - started:.1f} s", file=sys.stderr)
            if options.json:
                print(
                    json.dumps(
                        {"seed": seed, "slope": slope, "arms": trials[-1][0]}, sort_keys=True
                    )
                )
        if not options.json:
            print(markdown(title, trials), end="\n\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache  # the indexes of ledgers that are gone a moment later
        main()
