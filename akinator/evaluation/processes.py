"""Running another program within a time and an output limit, and leaving nothing of it behind."""

import os
import shutil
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

SAMPLE_SECONDS = 0.02
_STDERR_BYTES = 16 * 1024 * 1024
_STDERR_KEPT = 2000
_SCRIPTS = (".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1")
Limit = Literal["time", "stdout", "stderr"]


class Finished(Struct, frozen=True, kw_only=True):
    """`cpu` is the counter of all this process's ended children, before and after; Windows has none."""

    code: int
    exceeded: Limit | None
    stdout: bytes
    stderr: str
    seconds: float
    cpu: tuple[float, float] | None
    memory_bytes: int | None


def locate(typed: Sequence[str]) -> tuple[list[str], list[Path], str]:
    """A command as it must read to run in another folder, the scripts that it names, and what of it is missing."""
    if not typed:
        return [], [], "its command is empty"
    if not (program := shutil.which(os.path.expanduser(typed[0]))):
        return [], [], f"{typed[0]} was not found, or is not executable"
    words = [os.path.abspath(program)]
    scripts = [Path(program)] if os.path.dirname(typed[0]) and os.access(program, os.R_OK) else []
    for word in typed[1:]:
        path = os.path.abspath(os.path.expanduser(word))
        is_script = word.endswith(_SCRIPTS)
        if is_script and os.path.isfile(path):
            scripts.append(Path(path))
        elif (
            is_script
            and not any(it.suffix in _SCRIPTS for it in scripts)
            and {" ", "="}.isdisjoint(word)
        ):
            return [], [], f"{word} was not found"
        words.append(
            path
            if os.path.isfile(path) or (os.path.dirname(word) and os.path.isdir(path))
            else word
        )
    return words, scripts, ""


def run(
    words: Sequence[str],
    stdin: bytes,
    *,
    folder: Path,
    env: Mapping[str, str],
    seconds: float,
    output: int,
) -> Finished:
    """Raises OSError when it cannot start. Its streams are files, so no pipe can block either side."""
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(stdin)
        given.seek(0)
        cpu_before, began = _children_cpu(), time.perf_counter()
        child = subprocess.Popen(
            words, stdin=given, stdout=out, stderr=err, cwd=folder, env=env, start_new_session=True
        )
        family = _Family(child)
        exceeded: Limit | None = None
        try:
            while not exceeded and not family.ended.wait(SAMPLE_SECONDS):
                family.sample()
                exceeded = (
                    "time" if time.perf_counter() - began > seconds else _overflow(out, err, output)
                )
        finally:
            elapsed = time.perf_counter() - began
            family.end()
        exceeded = exceeded or _overflow(out, err, output)
        out.seek(0)
        err.seek(max(0, _size(err) - _STDERR_KEPT))
        return Finished(
            code=child.wait(),
            exceeded=exceeded,
            stdout=out.read(output),
            stderr=err.read(_STDERR_KEPT).decode(errors="replace"),
            seconds=elapsed,
            cpu=None if sys.platform == "win32" else (cpu_before, _children_cpu()),
            memory_bytes=family.most_memory or None,
        )


class _Family:
    """A child, and the descendants that sampling has seen, which may have left its process group."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        self._child = child
        self._seen: set[psutil.Process] = set()
        self.most_memory = 0
        self.ended = threading.Event()
        threading.Thread(target=self._wait, daemon=True).start()

    def _wait(self) -> None:
        self._child.wait()
        self.ended.set()

    def sample(self) -> None:
        with suppress(psutil.Error):  # it may end at any moment
            head = psutil.Process(self._child.pid)
            members = [head, *head.children(recursive=True)]
            self._seen.update(members)
            self.most_memory = max(self.most_memory, sum(it.memory_info().rss for it in members))

    def end(self) -> None:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        for member in self._seen:
            with suppress(
                psutil.Error
            ):  # psutil checks that the id has not gone to another process
                member.kill()
        self.ended.wait()


def _overflow(out: IO[bytes], err: IO[bytes], limit: int) -> Limit | None:
    return "stdout" if _size(out) > limit else "stderr" if _size(err) > _STDERR_BYTES else None


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system
