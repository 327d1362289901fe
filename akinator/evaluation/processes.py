"""Running another program within a time and an output limit, and leaving nothing of it behind."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Literal, NamedTuple

import psutil
from msgspec import Struct

from akinator.evaluation import launcher
from akinator.evaluation.protocol import Allowance, CounterReadings

ExceededLimit = Literal["time", "stdout", "stderr"]

_SAMPLE_SECONDS = 0.02
_MAX_STDERR_BYTES = 16 * 2**20
_STDERR_TAIL_BYTES = 2000
# Windows keeps no account of an ended child, so there is nothing for the launcher to report.
_HAS_LAUNCHER = sys.platform != "win32"
# How long the launcher may take to report on a command that was killed.
_REPORT_SECONDS = 5.0


class EndedProcess(Struct, frozen=True, kw_only=True):
    """How a program ended, what it printed, and what it took."""

    exit_code: int
    exceeded: ExceededLimit | None
    stdout: bytes
    stderr_tail: str
    seconds: float
    cpu: CounterReadings | None
    # The largest sample. A program that ends before the first sample has none.
    memory_bytes: int | None
    peak_bytes: int | None


class _Account(NamedTuple):
    """How a program ended and what it took. Only the launcher knows the last two."""

    exit_code: int
    seconds: float
    cpu: CounterReadings | None = None
    peak_bytes: int | None = None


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
    with ExitStack() as files:
        input_file, stdout, stderr, report = (
            files.enter_context(TemporaryFile()) for _ in range(4)
        )
        input_file.write(stdin)
        input_file.seek(0)
        inherited = []
        if _HAS_LAUNCHER:
            inherited = [report.fileno()]
            words = [sys.executable, "-IS", launcher.__file__, str(report.fileno()), *words]
        began = time.perf_counter()
        child = subprocess.Popen(
            words,
            stdin=input_file,
            stdout=stdout,
            stderr=stderr,
            cwd=folder,
            env=env,
            start_new_session=True,
            pass_fds=inherited,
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

        account = _read_account(report) or _Account(child.wait(), elapsed)
        stdout.seek(0)
        return EndedProcess(
            exit_code=account.exit_code,
            # It may have passed a limit after the last sample.
            exceeded=exceeded or _overfull_stream(stdout, stderr, allowance),
            stdout=stdout.read(allowance.output_bytes),
            stderr_tail=_tail(stderr),
            seconds=account.seconds,
            cpu=account.cpu,
            memory_bytes=tree.most_memory or None,
            peak_bytes=account.peak_bytes,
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
            members = child.children(recursive=True)
            if not _HAS_LAUNCHER:
                members.append(child)
            self._seen.update(members)
            memory = sum(member.memory_info().rss for member in members)
            self.most_memory = max(self.most_memory, memory)

    def end(self) -> None:
        """Kill the command and every descendant that was seen. The launcher kills its group."""
        deadline = time.monotonic() + _REPORT_SECONDS
        # The command goes first, so that the launcher lives to report what it took.
        while not self.child_ended.is_set() and time.monotonic() < deadline:
            self.sample()
            self._kill_seen()
            self.child_ended.wait(_SAMPLE_SECONDS)
        self._child.kill()
        self._kill_seen()
        self.child_ended.wait()

    def _kill_seen(self) -> None:
        for member in self._seen:
            # psutil checks that the id has not gone to another process.
            with suppress(psutil.Error):
                member.kill()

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


def _read_account(report: IO[bytes]) -> _Account | None:
    """Return what the launcher reported, if anything. Raise OSError if nothing could start."""
    report.seek(0)
    match report.read().split():
        case [exit_code, seconds, cpu_seconds, peak_bytes]:
            cpu = CounterReadings(0, float(cpu_seconds))
            return _Account(int(exit_code), float(seconds), cpu, int(peak_bytes))
        case [error_number]:
            raise OSError(int(error_number), os.strerror(int(error_number)))
        case _:
            return None
