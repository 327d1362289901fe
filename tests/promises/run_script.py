"""Runs a script of commands in one process, and prints each one's exit code and output as JSON.

It is started with the package of either version, so it may use only what both have.
"""

import io
import json
import os
import re
import shlex
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path
from string import Template
from unittest import mock

from akinator.cli.main import main

_STEP = re.compile(r"(?:(?P<name>\w+) = )?(?P<command>.*?)(?: < (?P<input>\S+))?")
_FIRST_TIME = datetime(2027, 1, 5)


def run_command(words, input_file):
    stdin = io.TextIOWrapper(io.BytesIO(Path(input_file).read_bytes()), "utf-8")
    stdout = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    stderr = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with mock.patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=stderr):
        code = main(words)
    printed = stdout.buffer.getvalue().decode()
    return {"code": code, "out": printed, "err": stderr.buffer.getvalue().decode()}


def run_script(script):
    kept = {}
    results = {}
    for number, line in enumerate(script.splitlines(), 1):
        if not line or line.startswith("#"):
            continue
        # With a time of its own for each step, no order depends on the random ids.
        os.environ["AKINATOR_NOW"] = f"{(_FIRST_TIME + timedelta(minutes=number)).isoformat()}Z"
        filled = Template(line).substitute(kept)
        if filled.startswith("!"):
            subprocess.run(filled[1:], shell=True, check=True, stdout=sys.stderr)
            continue
        step = _STEP.fullmatch(filled)
        result = run_command(
            shlex.split(step["command"], comments=True), step["input"] or os.devnull
        )
        kept[step["name"]] = result["out"].strip()
        results[f"{number}: {line}"] = result
    return results


if __name__ == "__main__":
    print(json.dumps(run_script(sys.stdin.read())))
