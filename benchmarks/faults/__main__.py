"""Print the share of situations that rules answer: `python -m benchmarks.faults FOLDER`."""

import argparse
import logging
import os
import random
import tempfile
from pathlib import Path

from benchmarks.faults import baseline, life
from benchmarks.faults.datasets import DATASETS, HEALTHY, Stream
from benchmarks.faults.scoring import Score, model_answers

_MODEL_ERROR_RATES = (0.0, 0.1)
_HEADER = (
    "Data",
    "Most possible",
    "akinator",
    "Baseline",
    "akinator, model wrong 1 in 10",
    "Baseline, model wrong 1 in 10",
)


def main() -> None:
    options = _parse_options()
    # Suspensions are expected here, and show in the shares.
    logging.getLogger("akinator.router").setLevel(logging.ERROR)
    print(f"| {' | '.join(_HEADER)} |\n{'|---' * len(_HEADER)}|")
    for name in options.only or DATASETS:
        seeds = range(1, options.seeds + 1)
        streams = {
            seed: DATASETS[name](options.folder, options.size, random.Random(seed))
            for seed in seeds
        }
        truths = [event.row.truth for stream in streams.values() for event in stream.test]
        cells = [name, f"{1 - truths.count(HEALTHY) / len(truths):.0%}"]
        for error_rate in _MODEL_ERROR_RATES:
            cells += map(str, _scores(streams, error_rate))
        print(f"| {' | '.join(cells)} |", flush=True)


def _scores(streams: dict[int, Stream], error_rate: float) -> list[Score]:
    """Return the scores of akinator and of the baseline, each summed over the seeds."""
    of_rules = Score()
    of_tree = Score()
    for seed, stream in streams.items():
        answers = model_answers(stream, error_rate, random.Random(f"model {seed}"))
        baseline.run(stream, answers, of_tree)
        with tempfile.TemporaryDirectory() as root:
            life.run(stream, answers, of_rules, Path(root))
    return [of_rules, of_tree]


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Learned rules beside a decision tree.")
    parser.add_argument("folder", type=Path, help="holds a clone of each data set's repository")
    parser.add_argument("--only", nargs="+", choices=DATASETS, help="the data sets to run")
    parser.add_argument("--size", type=int, default=4000, help="the most situations in a stream")
    parser.add_argument("--seeds", type=int, default=1, help="how many seeds to run")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    return options


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        # The ledgers are gone a moment later, so their indexes stay out of the user's cache.
        os.environ["XDG_CACHE_HOME"] = cache
        main()
