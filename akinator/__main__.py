"""The `akinator` command."""

import gc
import os
import sys

from akinator.model import garbage

_INTERRUPTED = 130


def main() -> None:
    """Run the command line, and exit with its code."""
    garbage.collect_seldom()
    _replace_closed_streams()
    try:
        code = _run(sys.argv[1:])
    except KeyboardInterrupt:
        code = _INTERRUPTED
    # This spares a last collection of what the process is about to give up.
    gc.freeze()
    sys.exit(code)


def _run(arguments: list[str]) -> int:
    # The hook runs on every step of an agent, so it enters without Typer (110 ms).
    match arguments:
        case ["hook"] | ["hook", "--agent", _]:
            from akinator import hook

            # The hook has flushed and closed all that it wrote. Taking its modules apart one by
            # one would be 3 ms, a fifteenth of an event that has nothing to do.
            os._exit(hook.main(*arguments[2:]))
    from akinator.cli.main import main as run_command_line

    return run_command_line()


def _replace_closed_streams() -> None:
    """Put the null device in place of each standard stream that the caller closed."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115


if __name__ == "__main__":
    main()
