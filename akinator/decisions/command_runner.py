"""Running the user's own command as if they had typed it, and keeping the end of its output."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from types import FrameType
from typing import IO

from msgspec import Struct

from akinator.model.errors import Refusal

# Far more than is stored, so that a secret is still whole when it is redacted.
_KEPT_BYTES = 64 * 1024
# How long a pipe may stay open and idle after the command has ended: one second in all.
_IDLE_TICKS = 20
_TICK_SECONDS = 0.05
# A request to stop is passed on twice. The next one kills the command.
_POLITE_REQUESTS = 2

# A shell reports a command that a signal ended as this plus the signal's number.
_SIGNALLED = 128
# Windows has neither SIGHUP nor SIGKILL.
_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
_KILL_SIGNAL = getattr(signal, "SIGKILL", signal.SIGTERM)
_STOPPED_CODES = {_SIGNALLED + number for number in (*_STOP_SIGNALS, _KILL_SIGNAL)}


class FinishedCommand(Struct, frozen=True):
    """How a command ended. `code` is as a shell gives it; `output` is what it printed last."""

    code: int
    was_interrupted: bool
    seconds: float
    output: str


def run(words: Sequence[str]) -> FinishedCommand:
    """Run a command with this process's folder, environment and input. No shell reads it."""
    began = time.monotonic()
    child = _launch(words)
    assert child.stdout and child.stderr
    tail = _OutputTail()
    with _passing_signals(child) as received:
        copiers = [
            _StreamCopier(child.stdout, sys.stdout.buffer, tail),
            _StreamCopier(child.stderr, sys.stderr.buffer, tail),
        ]
        status = child.wait()
        seconds = time.monotonic() - began
        for copier in copiers:
            copier.finish()
    code = _shell_code(status, received)
    return FinishedCommand(
        code=code,
        was_interrupted=bool(received) or code in _STOPPED_CODES,
        seconds=seconds,
        output=tail.kept.decode(errors="replace"),
    )


def _shell_code(status: int, received: list[int]) -> int:
    """Return the exit code that a shell would give."""
    # `subprocess` gives the signal that ended a process as a negative status.
    if status < 0:
        return _SIGNALLED - status
    # A command that exits cleanly when it is told to stop has still not done its work.
    if status == 0 and received:
        return _SIGNALLED + received[0]
    return status


def _launch(words: Sequence[str]) -> subprocess.Popen[bytes]:
    """Start a command with its output piped, or raise Refusal."""
    if not words:
        raise Refusal("there is no command to run", "Give the program and its arguments.")
    # On Windows, this is what finds `npm.cmd`.
    program = shutil.which(words[0]) or words[0]
    try:
        return subprocess.Popen(
            [program, *words[1:]], stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
        )
    except OSError as error:
        raise Refusal(
            f"{words[0]!r} cannot be run: {error.strerror}",
            "Give the program and each argument as a word of its own; "
            "for pipes or variables, use `sh -c '…'`.",
        ) from None


class _OutputTail:
    """The last bytes of both streams, in the order in which their lines arrived."""

    def __init__(self) -> None:
        self.kept = b""
        self._lock = threading.Lock()

    def add(self, lines: bytes) -> None:
        with self._lock:
            self.kept = (self.kept + lines)[-_KEPT_BYTES:]


class _StreamCopier(threading.Thread):
    """A thread that passes one stream on as it comes, and adds it to the tail."""

    def __init__(self, source: IO[bytes], sink: IO[bytes], tail: _OutputTail) -> None:
        super().__init__(daemon=True)
        self._source = source
        self._sink = sink
        self._tail = tail
        self._unfinished_line = b""
        self._is_writing = False
        self._is_dismissed = False
        self.start()

    def run(self) -> None:
        with self._source:
            while chunk := self._source.read(_KEPT_BYTES):
                if self._is_dismissed:
                    return
                self._keep(chunk)
                self._pass_on(chunk)

    def finish(self) -> None:
        """Wait for a slow reader, but not for a server that the command left holding the pipe."""
        idle_ticks = 0
        while self.is_alive() and idle_ticks < _IDLE_TICKS:
            self.join(_TICK_SECONDS)
            if not self._is_writing:
                idle_ticks += 1
        self._is_dismissed = True
        if self._unfinished_line:
            self._tail.add(self._unfinished_line + b"\n")

    def _keep(self, chunk: bytes) -> None:
        # The tail takes whole lines, so that the other stream cannot split a secret.
        lines, line_end, rest = (self._unfinished_line + chunk).rpartition(b"\n")
        self._unfinished_line = rest[-_KEPT_BYTES:]
        self._tail.add(lines + line_end)

    def _pass_on(self, chunk: bytes) -> None:
        self._is_writing = True
        # A reader that has left, as `head` does, must not change the verdict.
        with suppress(OSError):
            self._sink.write(chunk)
            self._sink.flush()
        self._is_writing = False


@contextmanager
def _passing_signals(child: subprocess.Popen[bytes]) -> Iterator[list[int]]:
    """Pass each request to stop on to the command, and outlive it so that it can be recorded.

    Yields the list of the signals that were received.
    """
    received: list[int] = []

    def pass_on(number: int, frame: FrameType | None) -> None:
        received.append(number)
        if len(received) > _POLITE_REQUESTS:
            child.kill()
        elif number != signal.SIGINT or not _shares_the_keyboard():
            child.send_signal(number)

    earlier_handlers = {number: signal.signal(number, pass_on) for number in _signals_to_handle()}
    try:
        yield received
    finally:
        for number, handler in earlier_handlers.items():
            signal.signal(number, handler)


def _signals_to_handle() -> list[int]:
    # Python lets only the main thread set a handler.
    if threading.current_thread() is not threading.main_thread():
        return []
    # A signal that is ignored, as under `nohup`, stays so.
    return [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]


def _shares_the_keyboard() -> bool:
    """Tell whether Ctrl-C reaches the command by itself, so that it must not get it twice."""
    if sys.platform == "win32":
        return True
    try:
        with open(os.ctermid(), "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
