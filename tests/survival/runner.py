"""Run a JSON list of command lines in one process, so that time goes to their work and not to starting Python."""

import json
import signal
import sys

from akinator.cli.main import main

if __name__ == "__main__":
    signal.signal(
        signal.SIGINT, signal.default_int_handler
    )  # a shell's background job inherits it as ignored
    try:
        for words in json.load(sys.stdin):
            if code := main(words):
                sys.exit(code)
    except KeyboardInterrupt:
        sys.exit(130)
