"""Time `import git` against a bare `git log`, on the clock and by CPU time with git's own.

    python -m benchmarks.history.speed CLONE... [--commits 10000]

Each clone is copied without a checkout, and cut to its latest commits if it has more. The cut
leaves a whole history, in which no commit is missing. Start-up is an import of no commit.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from operator import attrgetter
from pathlib import Path

from benchmarks.cpu_time import Timed, timed_run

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


def measure(copy: Path) -> str:
    """Return the figures, each the least of a few runs."""
    log, start_up, first, again = [], [], [], []
    for _ in range(RUNS):
        shutil.rmtree(copy / "failures", ignore_errors=True)
        timed_run([*IMPORT, "--since", "HEAD"], copy)
        log.append(timed_run(["git", "log"], copy))
        start_up.append(timed_run([*IMPORT, "--since", "HEAD"], copy))
        first.append(timed_run(IMPORT, copy))
        # This run indexes the new files, as any next command would.
        timed_run(IMPORT, copy)
        again.append(timed_run(IMPORT, copy))

    def as_multiple(runs: list[Timed], kind: str) -> str:
        ours, idle, gits = (min(map(attrgetter(kind), each)) for each in (runs, start_up, log))
        return f"({ours:.2f} - {idle:.2f}) / {gits:.2f} s = {(ours - idle) / gits:.1f}"

    commits = int(git(copy, "rev-list", "--count", "HEAD"))
    failures = len(list(copy.glob("failures/*.md")))
    return (
        f"{commits:,} commits, {failures} failures; (import - start-up) / git log\n"
        f"  clock: first {as_multiple(first, 'waited')}, again {as_multiple(again, 'waited')}\n"
        f"  CPU:   first {as_multiple(first, 'seconds')}, again {as_multiple(again, 'seconds')}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--commits", type=int, default=10_000)
    arguments = parser.parse_args()
    for clone in arguments.clones:
        with tempfile.TemporaryDirectory() as folder:
            cut_copy(clone, Path(folder), arguments.commits)
            print(f"{clone}: {measure(Path(folder))}")


if __name__ == "__main__":
    main()
