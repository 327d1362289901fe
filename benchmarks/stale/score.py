"""Measure the stale statements that `check` finds in real repositories against labels.

    python benchmarks/stale/score.py CLONES --repos REPOS.jsonl --labels LABELS.jsonl

CLONES holds a clone named OWNER+NAME for each line of REPOS, checked out at that line's commit. A
label names a `repo`, `file` and `line`, and is "true", "arguable" or "false". The labels beside
this script are model-labelled. Nothing is written to a clone: each is measured in a copy.

Findings are counted by line. Precision takes arguable ones as right, and unlabelled ones as wrong.
Recall is the share of the true lines that were found.

The `judged` and `unseen` labels were given to what `check` reported in new repositories. So they
measure precision, and say nothing of what it misses. The check was tuned on `judged`, and not on
`unseen`. In a repository marked `sampled`, only some lines drawn at random were judged, and only
those are counted.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
CHECK = [sys.executable, "-P", "-m", "akinator", "check", "--json"]
EMPTY_TYPER = [
    sys.executable,
    "-c",
    "import typer\napp = typer.Typer()\napp.command()(lambda: None)\napp([])",
]
# A line with several labels takes the last of these.
LABELS = ("false", "arguable", "true")
RUNS = 3


class Place(NamedTuple):
    repo: str
    file: str
    line: int


class Measured(NamedTuple):
    """One repository's findings, and its times as multiples of an empty Typer app's."""

    messages: dict[Place, str]
    cold: float
    warm: float


def read_lines(files: list[Path]) -> list[dict[str, Any]]:
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def read_labels(files: list[Path]) -> dict[Place, str]:
    rows = sorted(read_lines(files), key=lambda row: LABELS.index(row["label"]))
    return {Place(row["repo"], row["file"], row["line"]): row["label"] for row in rows}


def seconds(command: list[str], folder: Path) -> float:
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True)
    return time.perf_counter() - began


def median_seconds(command: list[str], folder: Path) -> float:
    return statistics.median(seconds(command, folder) for _ in range(RUNS))


def git(folder: Path, *args: str) -> str:
    environment = os.environ | {"GIT_LFS_SKIP_SMUDGE": "1"}
    done = subprocess.run(["git", *args], cwd=folder, env=environment, capture_output=True)
    return os.fsdecode(done.stdout)


def copy_of(clone: Path, commit: str, copies: Path) -> Path:
    """Return a work tree at the commit that shares the clone's objects, and has no index."""
    copy = copies / clone.name
    if not copy.exists():
        git(Path(), "clone", "--shared", "--no-checkout", str(clone), str(copy))
        git(copy, "update-ref", "--no-deref", "HEAD", commit)
        git(copy, "read-tree", commit)
        git(copy, "checkout-index", "--all", "--index")
        # A partial clone lacks some large files. Empty ones stand in for them.
        for name in git(copy, "ls-files", "-z", "--deleted").split("\0")[:-1]:
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).touch()
            git(copy, "update-index", "--assume-unchanged", "--", name)
    shutil.rmtree(copy / ".git" / "akinator", ignore_errors=True)
    return copy


def measure(repo: str, folder: Path, options: argparse.Namespace) -> Measured:
    began = time.perf_counter()
    done = subprocess.run(CHECK, cwd=folder, capture_output=True)
    cold = time.perf_counter() - began
    if not done.stdout:
        raise SystemExit(f"check failed in {repo}: {done.stderr.decode()}")
    messages = {
        Place(repo, finding["file"], finding["line"]): f"{finding['message']} [{finding['code']}]"
        for finding in json.loads(done.stdout)
        if finding["code"].startswith(options.code)
    }
    if options.untimed:
        return Measured(messages, 0, 0)
    typer = median_seconds(EMPTY_TYPER, folder)
    return Measured(messages, cold / typer, median_seconds(CHECK, folder) / typer)


def share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.2f} ({part} of {whole})"


def report(messages: dict[Place, str], labels: dict[Place, str]) -> None:
    for place, message in messages.items():
        label = labels.get(place, "unlabelled")
        if label in ("unlabelled", "false"):
            print(f"{label}: {place.repo} {place.file}:{place.line}: {message}")
    true = {place for place, label in labels.items() if label == "true"}
    right = [place for place in messages if labels.get(place) in ("true", "arguable")]
    found = true & messages.keys()
    helped = {place.repo for place in found}
    affected = {place.repo for place in true}
    print(f"Precision: {share(len(right), len(messages))}")
    print(f"Unlabelled, and counted as wrong: {len(messages.keys() - labels.keys())}")
    print(f"Recall: {share(len(found), len(true))}")
    print(f"Affected repositories with a true finding: {share(len(helped), len(affected))}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", type=Path)
    parser.add_argument("--repos", type=Path, nargs="+", default=[HERE / "tuning-repos.jsonl"])
    parser.add_argument("--labels", type=Path, nargs="+", default=[HERE / "tuning-labels.jsonl"])
    parser.add_argument("--code", default="stale-", help="count only the findings of this code")
    parser.add_argument("--copies", type=Path, help="keep the copies here, for the next run")
    parser.add_argument("--untimed", action="store_true", help="run each check once only")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    commits = {row["repo"]: row["commit"] for row in read_lines(options.repos)}
    measured = []
    with tempfile.TemporaryDirectory() as temporary:
        for repo, commit in commits.items():
            clone = options.clones / repo.replace("/", "+")
            folder = copy_of(clone, commit, options.copies or Path(temporary))
            measured.append(measure(repo, folder, options))
    messages = {place: text for each in measured for place, text in each.messages.items()}
    labels = read_labels(options.labels)
    sampled = {row["repo"] for row in read_lines(options.repos) if row.get("sampled")}
    for place in messages.keys() - labels.keys():
        if place.repo in sampled:
            del messages[place]
    report(messages, {place: label for place, label in labels.items() if place.repo in commits})
    if not options.untimed:
        warm = statistics.median(each.warm for each in measured)
        cold = statistics.median(each.cold for each in measured)
        print(f"Median time, in empty Typer apps: {warm:.2f} warm, {cold:.2f} cold")


if __name__ == "__main__":
    main()
