"""Time `import git` against a bare `git log`, by CPU time, with git's own included.

    python -m benchmarks.history.speed CLONE... [--commits 10000]

Each clone is copied without a checkout, and cut to its latest commits if it has more. The cut
leaves a whole history, in which no commit is missing. Start-up is an import of no commit.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.cpu_time import timed_run

IMPORT = [sys.executable, "-P", "-m", "akinator", "import", "git"]
RUNS = 3


def git(folder: Path, *args: str) -> str:
    return subprocess.check_output(["git", *args], cwd=folder, text=True)


def cut_copy(clone: Path, copy: Path, commits: int) -> None:
    """Make a clone in which only the latest commits lead to `HEAD`."""
    git(clone, "clone", "-q", "--shared", "--no-checkout", ".", str(copy))
    listed = git(copy, "rev-list", "--parents", "--date-order", f"-{commits}", "HEAD")
    rows = [line.split() for line in listed.splitlines()]
    kept = {commit for commit, *_ in rows}
    grafts = [
        " ".join(commit for commit in row if commit in kept) + "\n"
        for row in rows
        if not kept.issuperset(row)
    ]
    (copy / ".git/info").mkdir(exist_ok=True)
    (copy / ".git/info/grafts").write_text("".join(grafts))
    git(copy, "config", "advice.graftFileDeprecated", "false")


def seconds(command: list[str], folder: Path) -> float:
    return timed_run(command, folder).seconds


def measure(copy: Path) -> str:
    """Return one line of figures, each the least of a few runs."""
    log, start_up, first, again = [], [], [], []
    for _ in range(RUNS):
        shutil.rmtree(copy / "failures", ignore_errors=True)
        seconds([*IMPORT, "--since", "HEAD"], copy)
        log.append(seconds(["git", "log"], copy))
        start_up.append(seconds([*IMPORT, "--since", "HEAD"], copy))
        first.append(seconds(IMPORT, copy))
        # This run indexes the new files, as any next command would.
        seconds(IMPORT, copy)
        again.append(seconds(IMPORT, copy))

    def as_multiple(runs: list[float]) -> str:
        return f"{min(runs):.2f} s ({(min(runs) - min(start_up)) / min(log):.1f} times)"

    commits = int(git(copy, "rev-list", "--count", "HEAD"))
    failures = len(list(copy.glob("failures/*.md")))
    return (
        f"{commits:,} commits, {failures} failures; git log {min(log):.2f} s, "
        f"start-up {min(start_up):.2f} s, import {as_multiple(first)}, again {as_multiple(again)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--commits", type=int, default=10_000)
    arguments = parser.parse_args()
    for clone in arguments.clones:
        with tempfile.TemporaryDirectory() as folder:
            cut_copy(clone, Path(folder), arguments.commits)
            print(f"{clone.name}: {measure(Path(folder))}")


if __name__ == "__main__":
    main()
