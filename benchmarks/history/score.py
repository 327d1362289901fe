"""Sample the failures that `import git` finds in real repositories, and score them by labels.

    python benchmarks/history/score.py CLONES [--show]

CLONES holds a clone named OWNER+NAME for each line of `held-out-repos.jsonl`, with `HEAD` at that
line's commit. It needs no checkout, and no failure is written to it. The sample is the first 60 by
the id of the commit that states them, with at most four from one repository. `--show` prints the
sampled failures that have no label yet. Those count as wrong.

The labels beside this script are model-labelled:

- `true`: the commit undoes a change and says why, or mends a fault that its author puts down to
  another change. The cause, if the record names one, is the change that the author meant.
- `useful`: it is true, and the record alone tells what went wrong well enough to avoid a repeat.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from akinator import ImportedFailure, Ledger

HERE = Path(__file__).parent
SAMPLE_SIZE = 60
MOST_FROM_ONE_REPOSITORY = 4


class Found(NamedTuple):
    repo: str
    failure: ImportedFailure


def read_lines(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (HERE / name).read_text("utf-8").splitlines()]


def found_in(clones: Path, repo: str, commit: str) -> list[Found]:
    """Return what an import would record in one clone."""
    clone = clones / repo.replace("/", "+")
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=clone, text=True).strip()
    if head != commit:
        sys.exit(f"{clone} is not at {commit}")
    with Ledger(clone, on_gaps=None) as ledger:
        return [Found(repo, failure) for failure in ledger.import_git(dry_run=True).failures]


def sample_of(everything: list[Found]) -> list[Found]:
    """Return a sample that is the same on every run. A commit's id is as good as a random key."""
    taken: Counter[str] = Counter()
    sample = []
    for found in sorted(everything, key=lambda found: found.failure.commits.fix):
        taken[found.repo] += 1
        if taken[found.repo] <= MOST_FROM_ONE_REPOSITORY:
            sample.append(found)
    return sample[:SAMPLE_SIZE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()

    repos = read_lines("held-out-repos.jsonl")
    everything = []
    for line in repos:
        everything += found_in(arguments.clones, line["repo"], line["commit"])
    sample = sample_of(everything)
    labels = {label["commit"]: label for label in read_lines("held-out-labels.jsonl")}
    totals: Counter[str] = Counter()
    for repo, failure in sample:
        if label := labels.get(failure.commits.fix):
            totals.update(labelled=1, true=label["true"], useful=label["useful"])
        elif arguments.show:
            told = (failure.title, failure.trigger, failure.quote)
            print(repo, failure.kind, failure.commits, *told, sep="\n", end="\n\n")

    sampled_repos = {found.repo for found in sample}
    print(f"{len(everything)} failures in {len(repos)} repositories")
    print(f"{len(sample)} sampled, from {len(sampled_repos)} repositories")
    for name in ("labelled", "true", "useful"):
        print(f"{name}: {totals[name]} ({totals[name] / len(sample):.0%})")


if __name__ == "__main__":
    main()
