"""Running another program within a time and an output limit, and leaving nothing of it behind."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Literal

import psutil
from msgspec import Struct

from akinator.evaluation.protocol import Allowance, CounterReadings

ExceededLimit = Literal["time", "stdout", "stderr"]

_SAMPLE_SECONDS = 0.02
_MAX_STDERR_BYTES = 16 * 2**20
_STDERR_TAIL_BYTES = 2000


class EndedProcess(Struct, frozen=True, kw_only=True):
    """How a program ended, what it printed, and what it took."""

    exit_code: int
    exceeded: ExceededLimit | None
    stdout: bytes
    stderr_tail: str
    seconds: float
    # The CPU time of all the ended children of this process. Windows has no such counter.
    cpu: CounterReadings | None
    # The largest sample. A program that ends before the first sample has none.
    memory_bytes: int | None


def run_bounded(
    words: Sequence[str],
    stdin: bytes,
    *,
    folder: Path,
    env: Mapping[str, str],
    allowance: Allowance,
) -> EndedProcess:
    """Run a program until it ends or passes a limit, then end all that it started.

    Raises OSError if the program cannot start.
    """
    # The streams are files, so no full pipe can block either side.
    with TemporaryFile() as input_file, TemporaryFile() as stdout, TemporaryFile() as stderr:
        input_file.write(stdin)
        input_file.seek(0)
        cpu_before = _children_cpu_seconds()
        began = time.perf_counter()
        child = subprocess.Popen(
            words,
            stdin=input_file,
            stdout=stdout,
            stderr=stderr,
            cwd=folder,
            env=env,
            start_new_session=True,
        )
        tree = _ProcessTree(child)
        exceeded: ExceededLimit | None = None
        try:
            while not exceeded and not tree.child_ended.wait(_SAMPLE_SECONDS):
                tree.sample()
                if time.perf_counter() - began > allowance.seconds:
                    exceeded = "time"
                else:
                    exceeded = _overfull_stream(stdout, stderr, allowance)
        finally:
            elapsed = time.perf_counter() - began
            tree.end()

        stdout.seek(0)
        return EndedProcess(
            exit_code=child.wait(),
            # It may have passed a limit after the last sample.
            exceeded=exceeded or _overfull_stream(stdout, stderr, allowance),
            stdout=stdout.read(allowance.output_bytes),
            stderr_tail=_tail(stderr),
            seconds=elapsed,
            cpu=_children_cpu_since(cpu_before),
            memory_bytes=tree.most_memory or None,
        )


class _ProcessTree:
    """A child, and those of its descendants that sampling has seen."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        self._child = child
        self._seen: set[psutil.Process] = set()
        self.most_memory = 0
        self.child_ended = threading.Event()
        # `wait` with a timeout polls, which would add its delay to the measured time.
        threading.Thread(target=self._wait_for_child, daemon=True).start()

    def sample(self) -> None:
        """Note which processes there are now, and their summed resident memory."""
        # Any of them may end at any moment.
        with suppress(psutil.Error):
            child = psutil.Process(self._child.pid)
            members = [child, *child.children(recursive=True)]
            self._seen.update(members)
            memory = sum(member.memory_info().rss for member in members)
            self.most_memory = max(self.most_memory, memory)

    def end(self) -> None:
        """Kill the child's process group, and every descendant that was seen to leave it."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        for member in self._seen:
            # psutil checks that the id has not gone to another process.
            with suppress(psutil.Error):
                member.kill()
        self.child_ended.wait()

    def _wait_for_child(self) -> None:
        self._child.wait()
        self.child_ended.set()


def _overfull_stream(
    stdout: IO[bytes], stderr: IO[bytes], allowance: Allowance
) -> ExceededLimit | None:
    if _size(stdout) > allowance.output_bytes:
        return "stdout"
    if _size(stderr) > _MAX_STDERR_BYTES:
        return "stderr"
    return None


def _tail(stream: IO[bytes]) -> str:
    stream.seek(max(0, _size(stream) - _STDERR_TAIL_BYTES))
    return stream.read(_STDERR_TAIL_BYTES).decode(errors="replace")


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _children_cpu_since(before: float) -> CounterReadings | None:
    if sys.platform == "win32":
        return None
    return CounterReadings(before, _children_cpu_seconds())
