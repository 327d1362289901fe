"""Run a JSON list of command lines in one process, so that no time goes to starting Python."""

import json
import signal
import sys

from akinator.cli.main import main

if __name__ == "__main__":
    # A shell's background job inherits this signal as ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for words in json.load(sys.stdin):
            if code := main(words):
                sys.exit(code)
    except KeyboardInterrupt:
        sys.exit(130)
