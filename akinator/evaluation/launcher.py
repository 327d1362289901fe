"""A script that runs a command, ends its process group, and reports what it took.

Linux counts the memory of the process that starts a program in that program's peak. Started from
akinator itself, every small candidate would seem as large as akinator is.

It imports nothing of akinator's. Its arguments are the descriptor to report on, then the command.
"""

import os
import signal
import sys
import time
from contextlib import suppress

_KIBIBYTE = 1024


def launch(words: list[str]) -> str:
    """Return a command's exit code, seconds, CPU seconds and peak bytes, or an error number."""
    # Python ignores these two, and a command must not inherit that.
    ignored = (signal.SIGPIPE, signal.SIGXFSZ)
    began = time.perf_counter()
    try:
        pid = os.posix_spawn(words[0], words, os.environ, setpgroup=0, setsigdef=ignored)
    except OSError as error:
        return str(error.errno)
    _, status, usage = os.wait4(pid, 0)
    seconds = time.perf_counter() - began
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    peak_bytes = usage.ru_maxrss
    # Only macOS counts it in bytes.
    if sys.platform != "darwin":
        peak_bytes *= _KIBIBYTE
    exit_code = os.waitstatus_to_exitcode(status)
    return f"{exit_code} {seconds} {usage.ru_utime + usage.ru_stime} {peak_bytes}"


if __name__ == "__main__":
    akinator = os.getppid()
    # A command that cancels the run by signalling its parent means akinator.
    for cancel in (signal.SIGINT, signal.SIGTERM):
        signal.signal(cancel, lambda number, _: os.kill(akinator, number))
    report = int(sys.argv[1])
    os.set_inheritable(report, False)
    os.write(report, launch(sys.argv[2:]).encode())
