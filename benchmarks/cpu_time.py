"""The CPU time of a command, which a busy machine disturbs less than the time on the clock."""

import resource
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Timed(NamedTuple):
    """What a command and its children took, and what it wrote to stderr."""

    seconds: float
    stderr: str


def timed_run(command: Sequence[str], folder: Path, stdin: str = "") -> Timed:
    """Run a command and discard its output. End the benchmark if it fails."""
    before = _seconds_of_children()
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
    return Timed(_seconds_of_children() - before, done.stderr)


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
