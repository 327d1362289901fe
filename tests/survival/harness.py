"""What the survival tests share. `AKINATOR_TEST_LONG=1` selects their long form."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

IS_LONG = bool(os.environ.get("AKINATOR_TEST_LONG"))
posix_only = pytest.mark.skipif(
    os.name != "posix", reason="needs POSIX signals, permissions or resource limits"
)

READS = (
    "rule list --all",
    "rule list --for src/a.py",
    "failure list",
    "knowledge list",
    "log",
    "graph",
    "check",
    "conflicts",
    "orient",
    "search lock",
)


def size(quick, long):
    return long if IS_LONG else quick


def answers(repo, commands=READS):
    results = {command: repo.run(*command.split(), "--json") for command in commands}
    assert all(result.code < 3 for result in results.values()), results
    return results


def index_of(repo):
    return repo.path / ".git/akinator/index.sqlite"


@contextmanager
def fresh_index(repo):
    """Put the warm index aside for a while."""
    state = index_of(repo).parent
    moved = {
        path: path.rename(state.parent / path.name) for path in list(state.glob("index.sqlite*"))
    }
    yield
    for path in list(state.glob("index.sqlite*")):
        path.unlink()
    for path, aside in moved.items():
        aside.rename(path)


def launch(repo, commands, **options):
    """Start a process that runs these commands one after another, once its input is closed."""
    script = Path(__file__).with_name("runner.py")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen(
        [sys.executable, script], cwd=repo.path, encoding="utf-8", **pipes | options
    )
    process.stdin.write(json.dumps(commands))
    return process


def begin(process):
    process.stdin.close()
    process.stdin = None
