"""Times akinator through each interface, on real repositories with a newcomer's small ledger.

Each clone in the folder is cloned again, and only that copy is changed. Cold means that the index
was deleted first.
"""

import argparse
import contextlib
import posixpath
import statistics
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from akinator import Ledger
from akinator.patterns.languages import SUFFIXES
from benchmarks import calls, workloads
from benchmarks.ledgers import commit_all, git
from benchmarks.timing import EMPTY_TYPER, TYPER, process_timer, run, timed
from benchmarks.workloads import Subject

MAIN_COMMANDS = (
    "first look",
    "check",
    "review",
    "import git",
    "rule test",
    "orient",
    "search",
    "decide --on",
    "hook, session start",
    "hook, a prompt",
    "hook, rules to give",
    "hook, nothing new",
    "hook, an edit to deny",
)
RECENT_COMMITS = 300
REVIEWED_COMMITS = 10


class Times(NamedTuple):
    """The milliseconds of one piece of work in one repository."""

    cold: float
    warm: float


Row = tuple[str, Times]


def busiest_file(root: Path) -> str:
    """Return the source file that the recent commits changed most often."""
    changed = git(root, "log", f"-{RECENT_COMMITS}", "--format=", "--name-only").splitlines()
    for file, _count in Counter(changed).most_common():
        if "/" in file and file.endswith(SUFFIXES) and (root / file).is_file():
            return file
    raise SystemExit(f"{root.name} has no source file in a folder that recent commits changed.")


def set_up(ledger: Ledger) -> Subject:
    """Do what the README tells a newcomer to do, and commit it."""
    file = busiest_file(ledger.root)
    folder = posixpath.dirname(file)
    base = git(ledger.root, "rev-list", "--first-parent", f"-{REVIEWED_COMMITS}", "HEAD").split()
    ledger.init(agents="claude")
    ledger.import_git()
    rule = ledger.add_rule("Never sleep to wait", scope=f"{folder}/**").id
    failure = ledger.add_failure("A poll ran hot", symptom="It never paused.", caused_by=rule).id
    lesson = ledger.add_knowledge("Clear the build cache before a release.", accept=True).id
    commit_all(ledger.root, "Add the ledger")
    return Subject(file, folder, rule, rule, lesson, failure, "release build cache", base[-1])


def command_rows(ledger: Ledger, subject: Subject, options: argparse.Namespace) -> Iterator[Row]:
    """Yield the times of the commands and of the hook's events."""
    groups = workloads.GROUPS if options.every_command else workloads.EVERYDAY_GROUPS
    for group in groups:
        for name, prepare in group(ledger, subject).items():
            if name in MAIN_COMMANDS or options.every_command:
                cold = process_timer(ledger, prepare, is_cold=True)()
                warm = [process_timer(ledger, prepare)() for _ in range(options.runs)]
                yield name, Times(cold, statistics.median(warm))


def api_rows(ledger: Ledger, subject: Subject, runs: int) -> Iterator[Row]:
    for name, call in calls.api_calls(ledger, subject).items():
        # Otherwise the first repository alone would pay for the imports.
        call()
        cold = calls.cold_api_call(ledger, call)
        warm = [timed(call) for _ in range(runs)]
        yield f"API {name}", Times(cold, statistics.median(warm))


def mcp_rows(ledger: Ledger, subject: Subject, runs: int) -> Iterator[Row]:
    cold = calls.cold_mcp_times(ledger, subject)
    for name, warm in calls.warm_mcp_times(ledger.root, subject, runs).items():
        yield f"MCP {name}", Times(cold[name], warm)


def measure(clone: Path, options: argparse.Namespace) -> dict[str, Times]:
    """Return the times of all the work in a throw-away copy of a clone."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, clone.name).resolve()
        git(clone, "clone", "--quiet", "--shared", ".", str(root))
        with Ledger(root, on_gaps=None) as ledger, contextlib.chdir(root):
            subject = set_up(ledger)
            cold, *warm = [run(EMPTY_TYPER, root) for _ in range(options.runs + 1)]
            times = {TYPER: Times(cold, statistics.median(warm))}
            # These come first, since some commands add records by the dozen.
            times.update(api_rows(ledger, subject, options.runs))
            times.update(mcp_rows(ledger, subject, options.runs))
            times.update(command_rows(ledger, subject, options))
    return times


def print_table(results: dict[str, list[Times]]) -> None:
    print("| Milliseconds | Warm, median | Warm, worst | Cold, median | Cold, worst |")
    print("|---|--:|--:|--:|--:|")
    for name, times in results.items():
        warm = [each.warm for each in times]
        cold = [each.cold for each in times]
        cells = (statistics.median(warm), max(warm), statistics.median(cold), max(cold))
        print(f"| {name} | {' | '.join(f'{cell:,.0f}' for cell in cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of clones")
    parser.add_argument("--runs", type=int, default=3, help="warm runs of each piece of work")
    parser.add_argument("--every-command", action="store_true", help="not only the main ones")
    options = parser.parse_args()
    clones = sorted(marker.parent for marker in options.folder.resolve().glob("*/.git"))
    if not clones:
        parser.error(f"{options.folder} holds no clone")
    results = defaultdict(list)
    for clone in clones:
        print(f"Timing {clone.name}", file=sys.stderr)
        for name, times in measure(clone, options).items():
            results[name].append(times)
    print_table(results)


if __name__ == "__main__":
    main()
