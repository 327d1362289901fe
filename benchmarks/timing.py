"""Timing work by the clock, in milliseconds."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from akinator import Ledger
from benchmarks.workloads import Prepare

Timer = Callable[[], float]

AKINATOR = shutil.which("akinator", path=Path(sys.executable).parent) or "akinator"
TYPER = "empty Typer app"
EMPTY_TYPER = [
    sys.executable,
    "-c",
    "import typer\napp = typer.Typer()\napp.command()(lambda: None)\napp([])",
]
BARE = "bare Python"
BARE_PYTHON = [sys.executable, "-c", "pass"]


def since(began: float) -> float:
    """Return the milliseconds since a reading of `time.perf_counter`."""
    return (time.perf_counter() - began) * 1000


def run(command: list[str], folder: Path, stdin: str = "") -> float:
    """Time a whole process, which must not be refused or fail."""
    began = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, input=stdin.encode(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    # The hook exits with 0 whatever happens.
    if done.returncode > 1 or b"akinator hook:" in done.stderr:
        raise SystemExit(f"{command} failed: {done.stderr.decode()}")
    return since(began)


def timed(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return since(began)


def drop_index(root: Path) -> None:
    """Delete the index, and all else that a fresh clone would have to work out."""
    state = root / ".git/akinator"
    for file in [*state.glob("index.sqlite*"), *state.glob("scopes.json")]:
        file.unlink()
    shutil.rmtree(state / "past", ignore_errors=True)


def process_timer(ledger: Ledger, prepare: Prepare, is_cold: bool = False) -> Timer:
    """Return a timer for one command of a workload."""

    def measure() -> float:
        words, stdin = prepare()
        ledger.close()
        if is_cold:
            drop_index(ledger.root)
        return run([AKINATOR, *words], ledger.root, stdin)

    return measure
