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

`--ctxlint` scores that linter on the same copies and labels, and times it in the same run. Install
it with `npm install --prefix FOLDER @yawlabs/ctxlint@0.14.1`. The `held-out` labels were made
without seeing any finding. `held-out-reported-labels.jsonl` judges every other line that either
linter reports there. Give both files to `--labels` for precision, and the first alone for recall.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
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


class Reported(NamedTuple):
    """One finding of a linter. Its `code` is akinator's, whichever linter found it."""

    file: str
    line: int
    code: str
    message: str


class Linter(NamedTuple):
    """A command that prints JSON, and how to read it."""

    name: str
    command: list[str]
    read: Callable[[Any], Iterator[Reported]]


class Finished(NamedTuple):
    stdout: bytes
    stderr: bytes
    seconds: float


class Measured(NamedTuple):
    """One repository's findings, and its times as multiples of an empty Typer app's."""

    messages: dict[Place, str]
    cold: float
    warm: float


def read_akinator(output: Any) -> Iterator[Reported]:
    for finding in output:
        yield Reported(finding["file"], finding["line"], finding["code"], finding["message"])


def read_ctxlint(output: Any) -> Iterator[Reported]:
    """Yield what it says of paths and commands. Its advice on size or style is not held wrong."""
    codes = {"paths": "stale-path", "commands": "stale-command"}
    for file in output["files"]:
        for issue in file["issues"]:
            code = codes.get(issue["check"])
            # An `info` only says that a check was skipped.
            if code and issue["severity"] != "info":
                yield Reported(file["path"], issue["line"], code, issue["message"])


def linters(options: argparse.Namespace) -> Iterator[Linter]:
    check = [sys.executable, "-P", "-m", "akinator", "check", "--json"]
    yield Linter("akinator", check, read_akinator)
    if options.ctxlint:
        command = [str(options.ctxlint.absolute()), "--format", "json"]
        yield Linter("ctxlint", command, read_ctxlint)


def read_lines(files: list[Path]) -> list[dict[str, Any]]:
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def read_labels(files: list[Path]) -> dict[Place, str]:
    rows = sorted(read_lines(files), key=lambda row: LABELS.index(row["label"]))
    return {Place(row["repo"], row["file"], row["line"]): row["label"] for row in rows}


def cpu_seconds() -> float:
    """Return the CPU time of all finished child processes, which a busy machine hardly changes."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: list[str], folder: Path) -> Finished:
    began = cpu_seconds()
    done = subprocess.run(command, cwd=folder, capture_output=True)
    return Finished(done.stdout, done.stderr, cpu_seconds() - began)


def median_seconds(command: list[str], folder: Path) -> float:
    return statistics.median(run(command, folder).seconds for _ in range(RUNS))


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


def measure(linter: Linter, repo: str, folder: Path, options: argparse.Namespace) -> Measured:
    done = run(linter.command, folder)
    if not done.stdout:
        raise SystemExit(f"{linter.name} failed in {repo}: {done.stderr.decode()}")
    messages: dict[Place, str] = {}
    for file, line, code, message in linter.read(json.loads(done.stdout)):
        if code.startswith(options.code):
            # A page that is a link to another is counted once.
            target = os.path.relpath((folder / file).resolve(), folder.resolve())
            place = Place(repo, target, line)
            messages[place] = f"{messages.get(place, '')} {message} [{code}]".lstrip()
    if options.untimed:
        return Measured(messages, 0, 0)
    typer = median_seconds(EMPTY_TYPER, folder)
    warm = median_seconds(linter.command, folder)
    return Measured(messages, done.seconds / typer, warm / typer)


def share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.2f} ({part} of {whole})"


def report(linter: Linter, messages: dict[Place, str], labels: dict[Place, str]) -> None:
    print(f"\n{linter.name} reports {len(messages)} lines")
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


def report_times(measured: list[Measured]) -> None:
    warm = statistics.median(each.warm for each in measured)
    cold = statistics.median(each.cold for each in measured)
    print(f"Median CPU time, in empty Typer apps: {warm:.2f} warm, {cold:.2f} cold")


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
    parser.add_argument("--ctxlint", type=Path, help="the ctxlint program, to score it too")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    repos = read_lines(options.repos)
    commits = {row["repo"]: row["commit"] for row in repos}
    sampled = {row["repo"] for row in repos if row.get("sampled")}
    every_label = read_labels(options.labels)
    labels = {place: label for place, label in every_label.items() if place.repo in commits}
    measured: dict[str, list[Measured]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as temporary:
        for repo, commit in commits.items():
            clone = options.clones / repo.replace("/", "+")
            folder = copy_of(clone, commit, options.copies or Path(temporary))
            # The linters take turns, so that a change in the machine's load touches all alike.
            for linter in linters(options):
                measured[linter.name].append(measure(linter, repo, folder, options))
    for linter in linters(options):
        messages = {
            place: message
            for each in measured[linter.name]
            for place, message in each.messages.items()
            if place in labels or place.repo not in sampled
        }
        report(linter, messages, labels)
        if not options.untimed:
            report_times(measured[linter.name])


if __name__ == "__main__":
    main()
