"""The `akinator` command."""

import gc
import os
import sys
from importlib import import_module

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
_INTERRUPTED = 130


def main() -> None:
    """Run the command line, and exit with its code."""
    # Imports and records make many objects and few cycles.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    _replace_closed_streams()
    # The hook runs on every file access of an agent, so it enters without Typer (110 ms).
    entry = "akinator.hook" if sys.argv[1:] == ["hook"] else "akinator.cli.main"
    try:
        code = import_module(entry).main()
    except KeyboardInterrupt:
        code = _INTERRUPTED
    # This spares a last collection of what the process is about to give up.
    gc.freeze()
    sys.exit(code)


def _replace_closed_streams() -> None:
    """Put the null device in place of each standard stream that the caller closed."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115


if __name__ == "__main__":
    main()
