"""The entry point of the command line."""

import io
import sys
from collections.abc import Sequence

from akinator.cli.app import application
from akinator.cli.exits import ExitCode, report
from akinator.cli.session import Session


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default the process's own, and return its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    session = Session()
    try:
        code = _run(arguments, session)
        # A full disk or a closed pipe may show only now.
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        return ExitCode.INTERRUPTED
    except Exception as error:
        return report(error, session.options_hint(error))
    finally:
        session.close()


def _run(arguments: Sequence[str] | None, session: Session) -> int:
    """Let Typer run the command line. It ends by raising SystemExit, whatever the code."""
    try:
        # On Windows, Typer would expand a scope such as `src/**` to the files that it matches.
        application().main(arguments, "akinator", obj=session, windows_expand_args=False)
    except SystemExit as ended:
        return int(ended.code or ExitCode.SUCCESS)
    return ExitCode.SUCCESS
