"""Times akinator through each interface, beside its peers if `ml` and `adr` are on PATH.

python -m benchmarks.speed [--sizes small medium large] [--runs 7] [--cold] [--only WORD...] [--keep DIR]
"""

import argparse
import asyncio
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from akinator import Ledger
from benchmarks import ledgers, peers, workloads

AKINATOR = shutil.which("akinator", path=Path(sys.executable).parent) or "akinator"
EMPTY_TYPER = [
    sys.executable,
    "-c",
    "import typer\napp = typer.Typer()\napp.command()(lambda: None)\napp([])",
]
TYPER = "empty Typer app"
SLOW_MS = 5000  # what takes longer is counted once

# (size, work, what it is measured against, the most that the ratio may be)
TARGETS = (
    ("medium", "graph", "adr graph", 0.5),
    ("medium", "check", "adr lint", 0.5),
    ("medium", "check (cold)", "adr lint", 1.0),
    ("medium", "rule list --for", "ml prime", 1.0),
    ("medium", "hook, rules to give", "ml prime", 0.5),
    ("medium", "hook, nothing new", "ml prime", 0.5),
    *(("medium", work, TYPER, 2.5) for work in ("graph", "check")),
    *(("medium", work, TYPER, 1.4) for work in ("rule list --for", "decide --on")),
    *(("large", work, TYPER, 1.5) for work in ("hook, rules to give", "hook, nothing new")),
    *(
        ("large", work, TYPER, 3.5)
        for work in ("decide --on", "show", "start", "search", "graph ID")
    ),
    *(("large", work, TYPER, 10.0) for work in ("orient", "conflicts")),
)


def run(command: list[str], folder: Path, stdin: str = "") -> float:
    """Milliseconds for a whole process, which must not be refused or fail."""
    began = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, input=stdin.encode(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    if done.returncode > 1:
        raise SystemExit(f"{command} failed: {done.stderr.decode()}")
    return (time.perf_counter() - began) * 1000


def timed(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return (time.perf_counter() - began) * 1000


def drop_index(root: Path) -> None:
    for file in root.glob(".git/akinator/index.sqlite*"):
        file.unlink()


def first_index(root: Path) -> str:
    drop_index(root)
    began = time.perf_counter()
    process = subprocess.Popen([AKINATOR, "search", "absent"], cwd=root, stderr=subprocess.DEVNULL)
    memory = (
        f"{os.wait4(process.pid, 0)[2].ru_maxrss / 1024:.0f} MB"
        if sys.platform == "linux"
        else "memory unmeasured"
    )
    process.wait()
    return f"{time.perf_counter() - began:.1f} s, {memory}"


def process_timer(
    ledger: Ledger, prepare: workloads.Prepare, is_cold: bool = False
) -> Callable[[], float]:
    def measure() -> float:
        words, stdin = prepare()
        ledger.close()
        if is_cold:
            drop_index(ledger.root)
        return run([AKINATOR, *words], ledger.root, stdin)

    return measure


def peer_timers(home: Path, size: ledgers.Size) -> dict[str, Callable[[], float]]:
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


def medians(timers: dict[str, Callable[[], float]], runs: int) -> dict[str, float]:
    """Runs take turns, so that a busy moment of the machine falls on all alike. The first turn is not counted."""
    samples: dict[str, list[float]] = {name: [] for name in timers}
    for turn in range(runs + 1):
        for name, timer in timers.items():
            if turn < 2 or samples[name][-1] < SLOW_MS:
                samples[name].append(timer())
    return {name: statistics.median(times[1:]) for name, times in samples.items()}


async def through_mcp(root: Path, runs: int) -> dict[str, float]:
    from mcp import Client, StdioServerParameters

    found = {}
    async with Client(StdioServerParameters(command=AKINATOR, args=["mcp"], cwd=root)) as client:
        for tool, arguments in workloads.MCP_CALLS.items():
            times = []
            for _ in range(runs + 1):
                began = time.perf_counter()
                result = await client.call_tool(tool, arguments)
                times.append((time.perf_counter() - began) * 1000)
                assert not result.is_error, result
            found[f"MCP {tool}"] = statistics.median(times[1:])
    return found


def measure(root: Path, size: ledgers.Size, options: argparse.Namespace) -> dict[str, float]:
    def chosen(work: dict) -> dict:
        return {
            name: it
            for name, it in work.items()
            if not options.only or any(word in name for word in options.only)
        }

    if not root.exists():
        ledgers.build(root, size)
    if not options.only:
        print(f"First index of {root.name}: {first_index(root)}", flush=True)
    beside = {TYPER: lambda: run(EMPTY_TYPER, root)} | (
        peer_timers(root.parent, size) if root.name == "medium" else {}
    )
    found: dict[str, float] = {}
    with Ledger(root) as ledger, contextlib.chdir(root):
        for group in workloads.GROUPS:
            if group is workloads.editing:
                calls = {
                    f"API {name}": partial(timed, call)
                    for name, call in workloads.api_calls(ledger).items()
                }
                found |= medians(chosen(calls), options.runs)
                found |= (
                    asyncio.run(through_mcp(root, options.runs)) if chosen({"MCP": None}) else {}
                )
            work = chosen(group(ledger))
            found |= medians(
                beside | {name: process_timer(ledger, it) for name, it in work.items()},
                options.runs,
            )
            beside = {}
            if options.cold or root.name != "large":
                cold = {
                    f"{name} (cold)": process_timer(ledger, it, True)
                    for name, it in work.items()
                    if "," not in name
                }
                found |= medians(
                    cold, options.runs if "check (cold)" in cold and root.name != "large" else 1
                )
    return found


def report(results: dict[str, dict[str, float]]) -> None:
    def cell(times: dict[str, float], name: str) -> str:
        return " / ".join(f"{times[it]:,.0f}" for it in (name, f"{name} (cold)") if it in times)

    print(
        "\n| Milliseconds, warm / cold | "
        + " | ".join(results)
        + " |\n|---"
        + "|--:" * len(results)
        + "|"
    )
    for name in dict.fromkeys(
        name for times in results.values() for name in times if "(cold)" not in name
    ):
        print(f"| {name} | " + " | ".join(cell(times, name) for times in results.values()) + " |")
    print(
        "\n| Ledger | Work | ms | Against | ms | Ratio | Target | |\n|---|---|--:|---|--:|--:|--:|---|"
    )
    for size, work, other, most in TARGETS:
        times = results.get(size, {})
        if work in times and other in times:
            ratio = times[work] / times[other]
            figures = f"{times[work]:.0f} | {other} | {times[other]:.0f} | {ratio:.2f} | {most}"
            print(f"| {size} | {work} | {figures} | {'met' if ratio <= most else 'missed'} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=ledgers.SIZES, default=list(ledgers.SIZES))
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument(
        "--cold", action="store_true", help="time every command cold on the large ledger too (slow)"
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
        report({name: measure(home / name, ledgers.SIZES[name], options) for name in options.sizes})


if __name__ == "__main__":
    main()
