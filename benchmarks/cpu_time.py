"""The CPU time of a command, which a busy machine disturbs less than the time on the clock."""

import resource
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Timed(NamedTuple):
    """What a command and its children took, and what it wrote to stderr.

    `seconds` is CPU time. `waited` is the time on the clock, which only a quiet machine can tell.
    """

    seconds: float
    stderr: str
    waited: float


def timed_run(command: Sequence[str], folder: Path, stdin: str = "") -> Timed:
    """Run a command and discard its output. End the benchmark if it fails."""
    before = _seconds_of_children()
    began = time.perf_counter()
    done = subprocess.run(
        command,
        cwd=folder,
        input=stdin,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode:
        raise SystemExit(f"{command} failed: {done.stderr}")
    return Timed(_seconds_of_children() - before, done.stderr, time.perf_counter() - began)


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
