"""Running the user's own command as if they had typed it, while keeping the end of what it prints."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

from msgspec import Struct

from akinator.model.errors import Refusal

_KEPT_BYTES = (
    64 * 1024
)  # far more than is stored, so that a secret is still whole when it is redacted
_LINGER_TICKS, _TICK_SECONDS = 20, 0.05
_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
_STOPPED_CODES = {128 + number for number in (*_STOPS, getattr(signal, "SIGKILL", signal.SIGTERM))}


class Ran(Struct, frozen=True):
    """`code` is as a shell gives it: 128 plus the signal, for a command that one ended."""

    code: int
    was_interrupted: bool
    seconds: float
    output: str


def run(words: Sequence[str]) -> Ran:
    """No shell reads the words. The command has this process's folder, environment and input."""
    began = time.monotonic()
    child = _launch(words)
    assert child.stdout and child.stderr
    tail = _Tail()
    with _passing_signals(child) as received:
        pumps = [
            _Pump(child.stdout, sys.stdout.buffer, tail),
            _Pump(child.stderr, sys.stderr.buffer, tail),
        ]
        code = child.wait()
        seconds = time.monotonic() - began
        for pump in pumps:
            pump.finish()
    code = 128 - code if code < 0 else code or (128 + received[0] if received else 0)
    return Ran(
        code, bool(received) or code in _STOPPED_CODES, seconds, tail.kept.decode(errors="replace")
    )


def _launch(words: Sequence[str]) -> subprocess.Popen[bytes]:
    if not words:
        raise Refusal(
            "--exec has no command to run", "Put it after --, as in `--exec -- pytest -q`."
        )
    program = shutil.which(words[0]) or words[0]  # on Windows, this is what finds `npm.cmd`
    try:
        return subprocess.Popen(
            [program, *words[1:]], stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
        )
    except OSError as error:
        remedy = "Write `outcome ID --exec -- PROGRAM ARGUMENT…`; for pipes or variables, `-- sh -c '…'`."
        raise Refusal(f"{words[0]!r} cannot be run: {error.strerror}", remedy) from None


class _Tail:
    def __init__(self) -> None:
        self.kept = b""
        self._turn = threading.Lock()

    def add(self, lines: bytes) -> None:
        with self._turn:
            self.kept = (self.kept + lines)[-_KEPT_BYTES:]


class _Pump(threading.Thread):
    """Copies one stream as it comes. The tail takes whole lines, so that the other stream cannot split a secret."""

    def __init__(self, source: IO[bytes], sink: IO[bytes], tail: _Tail) -> None:
        super().__init__(daemon=True)
        self._source, self._sink, self._tail = source, sink, tail
        self._unfinished = b""
        self._is_writing = self._is_dismissed = False
        self.start()

    def run(self) -> None:
        with self._source:
            while (chunk := self._source.read(_KEPT_BYTES)) and not self._is_dismissed:
                lines, end, rest = (self._unfinished + chunk).rpartition(b"\n")
                self._unfinished = rest[-_KEPT_BYTES:]
                self._tail.add(lines + end)
                self._is_writing = True
                with suppress(
                    OSError
                ):  # a reader that left, such as `head`, must not change the verdict
                    self._sink.write(chunk)
                    self._sink.flush()
                self._is_writing = False

    def finish(self) -> None:
        """Wait for a slow reader, but not for a server that the command left running with its pipe open."""
        idle = 0
        while self.is_alive() and idle < _LINGER_TICKS:
            self.join(_TICK_SECONDS)
            idle += not self._is_writing
        self._is_dismissed = True
        if self._unfinished:
            self._tail.add(self._unfinished + b"\n")


@contextmanager
def _passing_signals(child: subprocess.Popen[bytes]) -> Iterator[list[int]]:
    """Outlive a request to stop, so that it can be recorded. The command gets it once; a third kills the command."""
    received: list[int] = []

    def pass_on(number: int, frame: Any) -> None:
        received.append(number)
        if len(received) > 2:
            child.kill()
        elif number != signal.SIGINT or not _shares_the_keyboard():
            child.send_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    heeded = [number for number in _STOPS if is_main and signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, pass_on) for number in heeded}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _shares_the_keyboard() -> bool:
    """Whether Ctrl-C reaches the command by itself."""
    if sys.platform != "win32":
        try:
            with open(os.ctermid(), "rb", buffering=0) as terminal:
                return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
        except OSError:
            return False
    return True
