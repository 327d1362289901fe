"""Run the campaign and print its tables: `python -m benchmarks.campaign --seeds 10`."""

import argparse
import json
import logging
import os
import sys
import tempfile
import time

from benchmarks.campaign.report import markdown
from benchmarks.campaign.trial import run_trial

HAS_SLOPE_BY_TITLE = {"With the slope feature": True, "With the published features": False}


def main() -> None:
    options = _parse_options()
    # Suspensions are expected here, and are counted in the tables.
    logging.getLogger("akinator.router").setLevel(logging.ERROR)
    for title, slope in HAS_SLOPE_BY_TITLE.items():
        trials = []
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            started = time.perf_counter()
            trial = run_trial(seed, slope)
            print(f"{title}, seed {seed}: {time.perf_counter() - started:.1f} s", file=sys.stderr)
            trials.append(trial)
            if options.json:
                line = {"seed": seed, "slope": slope, "arms": trial.counts}
                print(json.dumps(line, sort_keys=True))
        if not options.json:
            print(markdown(title, trials), end="\n\n")


def _parse_options() -> argparse.Namespace:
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
    return options


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        # The ledgers are gone a moment later, so their indexes stay out of the user's cache.
        os.environ["XDG_CACHE_HOME"] = cache
        main()
