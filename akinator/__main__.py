"""The `akinator` command."""

import gc
import os
import sys
from importlib import import_module


def main() -> None:
    gc.set_threshold(100_000)  # imports and records make many objects and few cycles
    is_hook = sys.argv[1:] == [
        "hook"
    ]  # it runs on every file access of an agent, so it enters without Typer
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    try:
        code = import_module("akinator.hook" if is_hook else "akinator.cli.main").main()
    except KeyboardInterrupt:
        code = 130
    gc.freeze()  # spares a last collection of what the process is about to give up
    sys.exit(code)


if __name__ == "__main__":
    main()
