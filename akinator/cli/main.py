"""The entry point, and the one place where errors become messages and exit codes."""

import io
import os
import sys
from collections.abc import Sequence
from typing import TextIO

import typer
from typer.main import get_command

from akinator.cli import app
from akinator.cli.output import note, paint
from akinator.cli.session import GLOBAL_OPTIONS, Session
from akinator.model.errors import LedgerError, Refusal

REFUSED, FAULT, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    session = Session()
    try:
        code = _run(list(sys.argv[1:] if arguments is None else arguments), session)
        sys.stdout.flush()
        return code
    except LedgerError as error:
        return _fail(error.headline, error.remedy, REFUSED if isinstance(error, Refusal) else FAULT)
    except BrokenPipeError:
        _drop(sys.stdout)
        return PIPE_CLOSED
    except OSError as error:
        cause = (
            f"{error.filename}: {error.strerror}"
            if error.filename
            else error.strerror or str(error)
        )
        return _fail(
            cause, "Check the disk's free space and the permissions, then run it again.", FAULT
        )
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("AKINATOR_DEBUG"):
            raise
        return _fail(
            f"a bug in akinator: {error!r}",
            "Run it again with AKINATOR_DEBUG=1, and report that.",
            FAULT,
        )
    finally:
        for ledger in session.opened:
            ledger.close()


def _run(words: list[str], session: Session) -> int:
    while words and words[0].partition("=")[0] in GLOBAL_OPTIONS and ("=" in words[0] or words[1:]):
        option, is_joined, value = words.pop(0).partition("=")
        session.options[option] = value if is_joined else words.pop(0)
    name = app.named_by(words)
    if name is None:
        try:
            get_command(app.whole("".join(words[:1]))).main(words, "akinator", obj=session)
        except SystemExit as done:
            return int(done.code or 0)
        return 0
    command = get_command(app.single(name))
    try:
        with command.make_context(
            f"akinator {name}", words[len(name.split()) :], obj=session
        ) as ctx:
            command.invoke(ctx)
    except typer.Exit as done:
        return done.exit_code
    except typer.TyperException as error:
        message = error.format_message() if hasattr(error, "format_message") else str(error)
        code = (
            0 if name == "hook" else REFUSED
        )  # exit 2 from a hook would block the agent's tool call
        return _fail(message.rstrip("."), f"See `akinator {name} --help`.", code)
    return 0


def _fail(cause: str, remedy: str, code: int) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        _drop(sys.stdout)
    try:
        note(f"{paint('error:', 'red')} {cause}", *([f"  {remedy}"] if remedy else []))
    except OSError:
        _drop(sys.stderr)
    return code


def _drop(stream: TextIO) -> None:
    """Python flushes it once more as it exits, which must not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
