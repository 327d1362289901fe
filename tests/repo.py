"""A real git repository, and the real command run in it."""

import contextlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from akinator.cli.main import main

PROJECT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "akinator"]


class _Captured(io.TextIOWrapper):
    """A standard stream in memory, which can pass for a terminal."""

    def __init__(self, is_terminal):
        super().__init__(io.BytesIO(), "utf-8", newline="\n", write_through=True)
        self._is_terminal = is_terminal

    def isatty(self):
        return self._is_terminal

    def text(self):
        return self.buffer.getvalue().decode()


@dataclass
class Result:
    """A command's exit code, stdout and stderr."""

    code: int
    out: str
    err: str


@dataclass
class Repo:
    """A git repository to write files and run commands in."""

    path: Path

    @classmethod
    def create(cls, path):
        path.mkdir(parents=True, exist_ok=True)
        repo = cls(path.resolve())
        repo.git("init", "-q", "-b", "main", "--template=")
        return repo

    def run(self, *args, stdin="", is_terminal=False):
        """Run the command's entry point in this process."""
        out = _Captured(is_terminal)
        err = _Captured(is_terminal=False)
        if isinstance(stdin, str):
            stdin = stdin.encode()
        source = io.TextIOWrapper(io.BytesIO(stdin), "utf-8")
        with (
            contextlib.chdir(self.path),
            mock.patch.multiple(sys, stdin=source, stdout=out, stderr=err),
        ):
            code = main([str(arg) for arg in args])
        return Result(code, out.text(), err.text())

    def on_terminal(self, *args, columns=200, **environment):
        """Return what a command sends to a terminal of this width, escape codes included."""
        screen = {"COLUMNS": str(columns), "TERM": "xterm", "NO_COLOR": ""}
        with mock.patch.dict(os.environ, screen | environment):
            return self.run(*args, is_terminal=True).out

    def screen(self, *args, columns=200):
        """Return the text that a terminal of this width shows for a command."""
        return re.sub(r"\x1b\[[\d;]*m", "", self.on_terminal(*args, columns=columns))

    def spawn(self, *args, stdin="", **options):
        """Run the command as a process of its own."""
        command = [*COMMAND, *map(str, args)]
        done = subprocess.run(
            command, cwd=self.path, input=stdin, capture_output=True, encoding="utf-8", **options
        )
        return Result(done.returncode, done.stdout, done.stderr)

    def ok(self, *args, stdin=""):
        """Return the output of a command that must succeed, such as a new record's id."""
        result = self.run(*args, stdin=stdin)
        assert result.code == 0, result
        return result.out.strip()

    def json(self, *args):
        result = self.run(*args, "--json")
        assert result.code in (0, 1), result
        return json.loads(result.out)

    def refused(self, *args, stdin=""):
        """Return the message of a command that must be refused, and write nothing."""
        before = self.files()
        result = self.run(*args, stdin=stdin)
        assert (result.code, result.out) == (2, ""), result
        assert self.files() == before
        return result.err

    def record(self, record_id):
        [record] = self.json("log", "--id", record_id)
        return record

    def files(self):
        """Return the bytes of each file in the work tree and the outbox."""
        paths = [path for path in self.path.rglob("*") if path.is_file()]
        return {
            path: path.read_bytes()
            for path in paths
            if ".git" not in path.parts or "outbox" in path.parts
        }

    def write(self, name, content):
        """Write bytes as they are, or text without its indentation."""
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def git(self, *args):
        done = subprocess.run(
            ["git", *map(str, args)], cwd=self.path, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)


@contextlib.contextmanager
def git_that_fails_for(command, folder):
    """Put a git on PATH that fails for one command, and hands the others to the real one."""
    script = folder / "git"
    script.write_text(
        "#!/bin/sh\n"
        f'case " $* " in *" {command} "*) echo "fatal: out of memory" >&2; exit 128;; esac\n'
        f'exec "{shutil.which("git")}" "$@"\n'
    )
    script.chmod(0o755)
    with mock.patch.dict(os.environ, PATH=f"{folder}{os.pathsep}{os.environ['PATH']}"):
        yield


def steady(text):
    """Return output with its random ids numbered in order of appearance, for snapshots."""
    numbered = {}

    def renumber(record_id):
        return numbered.setdefault(record_id[0], f"{record_id['letter']}-{len(numbered) + 1}")

    return re.sub(r"\b(?P<letter>[kopda])-[0-9a-z]{10,12}\b", renumber, text)
