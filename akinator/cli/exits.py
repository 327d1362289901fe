"""The one place where errors become messages and exit codes."""

import os
import sys
from enum import IntEnum
from typing import TextIO

from akinator.cli.output import note
from akinator.cli.styles import paint
from akinator.model.errors import LedgerError, Refusal


class ExitCode(IntEnum):
    """How a command ended. The last two are what a shell reports for SIGINT and SIGPIPE."""

    SUCCESS = 0
    FINDINGS = 1
    REFUSED = 2
    FAULT = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141


class WrongUsage(Refusal):
    """A command's arguments or options could not be parsed."""

    def __init__(self, cause: str, command_path: str) -> None:
        super().__init__(cause.rstrip("."), f"See `{command_path} --help`.")
        self.command_path = command_path


def report(error: Exception, options_hint: str = "") -> ExitCode:
    """Say what went wrong and what to do about it, and return the code to exit with.

    :param options_hint: A line that names the options which a ledger's error is about.
    """
    if isinstance(error, BrokenPipeError):
        _discard(sys.stdout)
        return ExitCode.PIPE_CLOSED
    if isinstance(error, LedgerError):
        _print_error(error.headline, error.terminal_remedy, options_hint)
        return _code_of(error)
    if isinstance(error, OSError):
        remedy = "Check the disk's free space and the permissions, then run it again."
        _print_error(_cause_of(error), remedy)
        return ExitCode.FAULT
    if os.environ.get("AKINATOR_DEBUG"):
        raise error
    remedy = "Run it again with AKINATOR_DEBUG=1, and report that."
    _print_error(f"a bug in akinator: {error!r}", remedy)
    return ExitCode.FAULT


def _code_of(error: LedgerError) -> ExitCode:
    if isinstance(error, WrongUsage) and error.command_path == "akinator hook":
        # Exit 2 from a hook would block the agent's tool call.
        return ExitCode.SUCCESS
    if isinstance(error, Refusal):
        return ExitCode.REFUSED
    return ExitCode.FAULT


def _cause_of(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    return error.strerror or str(error)


def _print_error(cause: str, *advice: str) -> None:
    """Print an error. Either stream may be what failed, and that must not change the exit code."""
    try:
        sys.stdout.flush()
    except OSError:
        _discard(sys.stdout)
    try:
        note(paint("error:", "red") + f" {cause}", *(f"  {line}" for line in advice if line))
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Point a broken stream at the null device, since Python flushes it once more as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
