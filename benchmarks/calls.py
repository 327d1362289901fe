"""What the benchmarks ask of an open ledger, through the API and through the MCP server."""

import asyncio
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from akinator import Ledger
from benchmarks.timing import AKINATOR, drop_index, since, timed
from benchmarks.workloads import Subject

SERVER_START = "server start"
_WORK = "fix-quota"


def api_calls(ledger: Ledger, subject: Subject) -> dict[str, Callable[[], object]]:
    return {
        "rules(paths)": lambda: ledger.rules(paths=[subject.file]),
        "show": lambda: ledger.show(subject.rule),
        "search": lambda: ledger.search(subject.words),
        "check": ledger.check,
        "orient": ledger.orient,
        "decide": lambda: ledger.decide("Go", on=[subject.rule, subject.lesson]),
        "start": lambda: ledger.start(_WORK, paths=[subject.file]),
    }


def cold_api_call(ledger: Ledger, call: Callable[[], object]) -> float:
    """Time a call that finds no index."""
    ledger.close()
    drop_index(ledger.root)
    return timed(call)


def mcp_calls(subject: Subject) -> dict[str, dict[str, object]]:
    """Return the arguments for each tool of a worker."""
    return {
        "rules_for_paths": {"paths": [subject.file]},
        "search": {"text": subject.words},
        "show": {"id": subject.rule},
        "lineage": {"id": subject.rule},
        "evolve_brief": {"rules": [subject.costly_rule]},
        "briefing": {"work": _WORK, "paths": [subject.file], "about": subject.words},
        "report_outcome": {"id": _WORK, "result": "acknowledged"},
        "report_failure": {"title": "The nightly job hung", "symptom": "It timed out."},
        "propose_lesson": {"statement": "Run the nightly job with a timeout."},
    }


def warm_mcp_times(root: Path, subject: Subject, runs: int) -> dict[str, float]:
    """Return how long a server took to start, and each tool's median after its first call."""
    samples = asyncio.run(_through_mcp(root, mcp_calls(subject), runs + 1))
    return {name: statistics.median(later or [first]) for name, (first, *later) in samples.items()}


def cold_mcp_times(ledger: Ledger, subject: Subject) -> dict[str, float]:
    """Time each tool as the first call to a server that finds no index."""
    times = {}
    for tool, arguments in mcp_calls(subject).items():
        ledger.close()
        drop_index(ledger.root)
        samples = asyncio.run(_through_mcp(ledger.root, {tool: arguments}, calls=1))
        times |= {name: first for name, [first] in samples.items()}
    return times


async def _through_mcp(
    root: Path, tools: dict[str, dict[str, object]], calls: int
) -> dict[str, list[float]]:
    """Start a server, and return how long that took, and each of some calls of each tool."""
    from mcp import Client, StdioServerParameters

    began = time.perf_counter()
    async with Client(StdioServerParameters(command=AKINATOR, args=["mcp"], cwd=root)) as client:
        await client.list_tools()
        times = {SERVER_START: [since(began)]}
        for tool, arguments in tools.items():
            times[tool] = []
            for _ in range(calls):
                began = time.perf_counter()
                result = await client.call_tool(tool, arguments)
                times[tool].append(since(began))
                assert not result.is_error, result
    return times
