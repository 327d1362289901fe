"""Times akinator through each interface, beside its peers if `ml` and `adr` are on PATH.

Run `python -m benchmarks.speed --help` for the options.
"""

import argparse
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from akinator import Ledger
from benchmarks import calls, ledgers, monorepo, peers, pull_request, special_workloads, workloads
from benchmarks.timing import (
    AKINATOR,
    BARE,
    BARE_PYTHON,
    EMPTY_TYPER,
    TYPER,
    Timer,
    drop_index,
    process_timer,
    run,
    timed,
)
from benchmarks.workloads import SEEDED

SLOW_MS = 5000  # what takes longer is counted once
COLD_RUNS = 3  # of slow work that has a target

PEER_SIZE = "medium"
# Repositories that are large in one way only, each with its builder and its work.
SPECIAL = {
    "orders": (ledgers.build_orders, special_workloads.planning),
    "monorepo": (monorepo.build, special_workloads.on_a_monorepo),
}


class Target(NamedTuple):
    """On a ledger of one size, `work` may take at most `ratio` times as long as `against`."""

    size: str
    work: str
    against: str
    ratio: float


TARGETS = (
    Target("medium", "graph", "adr graph", 0.5),
    Target("medium", "check", "adr lint", 0.5),
    Target("medium", "check (cold)", "adr lint", 1.0),
    Target("medium", "rule list --for", "ml prime", 1.0),
    Target("medium", "hook, session start", "ml prime, again", 0.5),
    Target("medium", "hook, rules to give", "ml prime, again", 0.5),
    Target("medium", "hook, a prompt", "ml prime, again", 0.5),
    Target("medium", "hook, nothing new", "ml prime, again", 0.5),
    Target("medium", "hook, nothing new", f"{BARE}, again", 3.0),
    Target("medium", "graph", TYPER, 2.5),
    Target("medium", "check", TYPER, 2.5),
    Target("medium", "rule list --for", TYPER, 1.4),
    Target("medium", "decide --on", TYPER, 1.4),
    Target("large", "hook, rules to give", f"{TYPER}, again", 1.5),
    Target("large", "hook, nothing new", f"{TYPER}, again", 1.5),
    Target("large", "decide --on", TYPER, 3.5),
    Target("large", "show", TYPER, 3.5),
    Target("large", "start", TYPER, 3.5),
    Target("large", "search", TYPER, 3.5),
    Target("large", "graph ID", TYPER, 3.5),
    Target("large", "orient", TYPER, 10.0),
    Target("large", "conflicts", TYPER, 10.0),
    Target("large", "first index", TYPER, 60.0),
    Target("large", "first review", TYPER, 25.0),
    Target("large", "first check --since", TYPER, 25.0),
    Target("orders", "plan -", TYPER, 8.0),
    Target("monorepo", "check (cold)", TYPER, 40.0),
    Target("monorepo", "check", TYPER, 10.0),
)


def first_index(root: Path) -> float:
    """Return the milliseconds of indexing the whole ledger, and print the memory that it took."""
    drop_index(root)
    began = time.perf_counter()
    process = subprocess.Popen([AKINATOR, "search", "absent"], cwd=root, stderr=subprocess.DEVNULL)
    memory = "memory unmeasured"
    if sys.platform == "linux":
        _pid, _status, usage = os.wait4(process.pid, 0)
        memory = f"{usage.ru_maxrss / 1024:.0f} MB"
    process.wait()
    seconds = time.perf_counter() - began
    print(f"First index of {root.name}: {seconds:.1f} s, {memory}", flush=True)
    return seconds * 1000


def first_times(root: Path) -> dict[str, float]:
    """Time the first index, and then each first look at a pull request."""
    times = {"first index": first_index(root)}
    with pull_request.in_work_tree(root):
        for command in ("check --since", "review"):
            run([AKINATOR, "search", "absent"], root)
            pull_request.forget_all_but_the_index(root)
            times[f"first {command}"] = run([AKINATOR, *command.split(), "HEAD"], root)
    return times


def peer_timers(home: Path, size: ledgers.Size) -> dict[str, Timer]:
    timers = {}
    if ml := shutil.which("ml"):
        if not (home / "mulch").exists():
            peers.build_mulch(home / "mulch", size)
        timers["ml prime"] = lambda: run([ml, "prime", "--files", workloads.FILE], home / "mulch")
    if adr := shutil.which("adr"):
        if not (home / "adrkit").exists():
            peers.build_adrkit(home / "adrkit", size)
        timers["adr graph"] = lambda: run([adr, "graph", "--format", "json"], home / "adrkit")
        timers["adr lint"] = lambda: run([adr, "lint"], home / "adrkit")
    return timers


def medians(timers: dict[str, Timer], runs: int) -> dict[str, float]:
    """Return each timer's median. The first turn is not counted.

    Runs take turns, so that a busy moment of the machine falls on all alike.
    """
    samples: dict[str, list[float]] = {name: [] for name in timers}
    for turn in range(runs + 1):
        for name, timer in timers.items():
            if turn < 2 or samples[name][-1] < SLOW_MS:
                samples[name].append(timer())
    return {name: statistics.median(times[1:]) for name, times in samples.items()}


def chosen(work: dict, only: list[str]) -> dict:
    """Return the work whose name holds one of the words, or all of it if there are none."""
    if not only:
        return work
    return {name: task for name, task in work.items() if any(word in name for word in only)}


def open_ledger_times(ledger: Ledger, options: argparse.Namespace) -> dict[str, float]:
    """Time the API and the MCP server."""
    named = {f"API {name}": call for name, call in calls.api_calls(ledger, SEEDED).items()}
    api_calls = chosen(named, options.only)
    times = medians({name: partial(timed, call) for name, call in api_calls.items()}, options.runs)
    has_mcp = not options.only or "MCP" in options.only
    if has_mcp:
        for name, warm in calls.warm_mcp_times(ledger.root, SEEDED, options.runs).items():
            times[f"MCP {name}"] = warm
    if not is_timed_cold(ledger, options):
        return times
    for name, call in api_calls.items():
        times[f"{name} (cold)"] = calls.cold_api_call(ledger, call)
    if has_mcp:
        for name, cold in calls.cold_mcp_times(ledger, SEEDED).items():
            times[f"MCP {name} (cold)"] = cold
    return times


def is_timed_cold(ledger: Ledger, options: argparse.Namespace) -> bool:
    return options.cold or ledger.root.name != "large"


def cold_times(ledger: Ledger, work: dict, options: argparse.Namespace) -> dict[str, float]:
    """Time commands with the index deleted first."""
    if not is_timed_cold(ledger, options):
        return {}
    # Work that comes after something needs the index in that state, which a cold run would undo.
    timers = {
        f"{name} (cold)": process_timer(ledger, prepare, is_cold=True)
        for name, prepare in work.items()
        if ", after" not in name
    }
    has_target = "check (cold)" in timers and ledger.root.name == PEER_SIZE
    if has_target:
        return medians(timers, options.runs)
    return {name: timer() for name, timer in timers.items()}


def measure(root: Path, size: ledgers.Size, options: argparse.Namespace) -> dict[str, float]:
    """Return the milliseconds of all the work on one ledger."""
    if not root.exists():
        ledgers.build(root, size)
    times: dict[str, float] = {}
    if not options.only or "first" in options.only:
        times |= first_times(root)
    references = {TYPER: lambda: run(EMPTY_TYPER, root), BARE: lambda: run(BARE_PYTHON, root)}
    if root.name == PEER_SIZE:
        references |= peer_timers(root.parent, size)
    yardsticks = [name for name in (TYPER, BARE, "ml prime") if name in references]
    with Ledger(root) as ledger, contextlib.chdir(root):
        for group in workloads.GROUPS:
            if group is workloads.editing:
                times |= open_ledger_times(ledger, options)
            work = chosen(group(ledger, SEEDED), options.only)
            timers = {name: process_timer(ledger, prepare) for name, prepare in work.items()}
            if group is workloads.reading:
                timers = references | timers
            if group is workloads.logging:
                # The machine's speed drifts, so the hook has yardsticks that take turns with it.
                timers |= {f"{name}, again": references[name] for name in yardsticks}
            times |= medians(timers, options.runs)
            times |= cold_times(ledger, work, options)
    return times


def measure_special(root: Path, options: argparse.Namespace) -> dict[str, float]:
    """Return the milliseconds of the work on one of the `SPECIAL` repositories."""
    build, group = SPECIAL[root.name]
    if not root.exists():
        build(root)
    with Ledger(root) as ledger:
        work = chosen(group(ledger), options.only)
        timers = {name: process_timer(ledger, prepare) for name, prepare in work.items()}
        times = medians({TYPER: lambda: run(EMPTY_TYPER, root)} | timers, options.runs)
        if "check" in work:
            cold_check = process_timer(ledger, work["check"], is_cold=True)
            times["check (cold)"] = statistics.median(cold_check() for _ in range(COLD_RUNS))
    return times


def print_times(results: dict[str, dict[str, float]]) -> None:
    def cell(times: dict[str, float], name: str) -> str:
        measured = [times[state] for state in (name, f"{name} (cold)") if state in times]
        return " / ".join(f"{milliseconds:,.0f}" for milliseconds in measured)

    print(f"\n| Milliseconds, warm / cold | {' | '.join(results)} |")
    print(f"|---{'|--:' * len(results)}|")
    for name in dict.fromkeys(chain.from_iterable(results.values())):
        if "(cold)" not in name:
            print(f"| {name} | {' | '.join(cell(times, name) for times in results.values())} |")


def print_targets(results: dict[str, dict[str, float]]) -> None:
    print("\n| Ledger | Work | ms | Against | ms | Ratio | Target | |")
    print("|---|---|--:|---|--:|--:|--:|---|")
    for target in TARGETS:
        times = results.get(target.size, {})
        if target.work not in times or target.against not in times:
            continue
        ratio = times[target.work] / times[target.against]
        ours = f"{target.work} | {times[target.work]:.0f}"
        theirs = f"{target.against} | {times[target.against]:.0f}"
        verdict = "met" if ratio <= target.ratio else "missed"
        print(f"| {target.size} | {ours} | {theirs} | {ratio:.2f} | {target.ratio} | {verdict} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*ledgers.SIZES, *SPECIAL]
    parser.add_argument("--sizes", nargs="+", choices=names, default=names)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument(
        "--cold", action="store_true", help="time all work cold on the large ledger too (slow)"
    )
    parser.add_argument(
        "--only", nargs="+", default=[], help="only work whose name holds one of these words"
    )
    parser.add_argument(
        "--keep", type=Path, help="build the ledgers here, or use those that are there"
    )
    options = parser.parse_args()
    os.environ["AKINATOR_NOW"] = ledgers.NOW.isoformat()
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.keep or Path(scratch)).resolve()
        results = {}
        for name in options.sizes:
            if name in SPECIAL:
                results[name] = measure_special(home / name, options)
            else:
                results[name] = measure(home / name, ledgers.SIZES[name], options)
    print_times(results)
    print_targets(results)


if __name__ == "__main__":
    main()
