"""How long `rule test` takes on 1,000 commits, and how often a failure's fix offers a pattern.

    python -m benchmarks.patterns CLONE...

Each clone is copied first, and is left as it is. Times are seconds on the clock for the whole
command, and then its CPU seconds with git's, the best of three. The rules have no scope.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from akinator import Ledger
from benchmarks.cpu_time import timed_run

RUNS = 3
FAILURES_TRIED = 8
# A call that is common in each language, so that many files have to be parsed.
COMMON_CALLS = {
    ".c": "strcpy($$$)",
    ".go": "time.Sleep($$$)",
    ".java": "Thread.sleep($$$)",
    ".php": "sleep($$$)",
    ".py": "time.sleep($$$)",
    ".rb": "sleep($$$)",
    ".rs": "dbg!($$$)",
    ".ts": "console.log($$$)",
}


def best_times(root: Path, rule: str) -> str:
    """Return the least time of a few runs of `rule test`, on the clock and of the CPU."""
    command = [sys.executable, "-P", "-m", "akinator", "rule", "test", rule, "--json"]
    runs = [timed_run(command, root) for _ in range(RUNS)]
    return f"{min(run.waited for run in runs):.2f} s ({min(run.seconds for run in runs):.2f})"


def common_call(root: Path) -> str:
    """Return a code pattern in the language that most of a repository's files have."""
    suffixes = Counter(path.suffix for path in root.rglob("*.*"))
    return COMMON_CALLS[max(COMMON_CALLS, key=suffixes.__getitem__)]


def print_times(ledger: Ledger, root: Path) -> None:
    """Print the time of `rule test` for each kind of pattern."""
    rules = {
        "text": ledger.add_rule("Text", forbid="verify: false").id,
        "regex": ledger.add_rule("Regex", forbid_regex=r"(?i)insecure\w*\s*[:=]\s*true").id,
        "code": ledger.add_rule("Code", forbid_code=common_call(root)).id,
    }
    times = [f"{kind} {best_times(root, rule)}" for kind, rule in rules.items()]
    commits = ledger.test_rule(rules["text"]).commits
    print(f"  {commits} commits:", ", ".join(times))


def print_offers(ledger: Ledger) -> None:
    """Print the best pattern that is offered for each of a few failures from history."""
    ledger.import_git()
    for failure in ledger.failures()[:FAILURES_TRIED]:
        rule = ledger.add_rule("Do not repeat this", from_failure=failure.id)
        offers = ledger.pattern_offers(rule.id)
        print(f"  {failure.title[:70]}\n      {offers[0].pattern.value if offers else '(none)'}")


def main() -> None:
    for clone in sys.argv[1:]:
        print(clone)
        with TemporaryDirectory() as folder:
            # A clone that lacks some large blobs checks out the rest, and then fails.
            subprocess.run(["git", "clone", "-q", "--shared", clone, folder], check=False)
            with Ledger(folder) as ledger:
                print_times(ledger, Path(folder))
                print_offers(ledger)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
