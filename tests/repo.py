"""A real git repository, and the real command run in it."""

import contextlib
import io
import json
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from akinator.cli.main import main

PROJECT = Path(__file__).parent.parent
SAMPLES = PROJECT.parent / "shared" / "samples"
needs_samples = pytest.mark.skipif(
    not SAMPLES.is_dir(), reason="the sample collections are not beside this checkout"
)
COMMAND = [sys.executable, "-m", "akinator"]


@dataclass
class Result:
    code: int
    out: str
    err: str


@dataclass
class Repo:
    path: Path

    @classmethod
    def create(cls, path):
        path.mkdir(parents=True, exist_ok=True)
        repo = cls(path.resolve())
        repo.git("init", "-q", "-b", "main", "--template=")
        return repo

    def run(self, *args, stdin=""):
        """The command's entry point, in this process."""
        out, err = (
            io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True)
            for _ in range(2)
        )
        source = io.TextIOWrapper(
            io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin), "utf-8"
        )
        with (
            contextlib.chdir(self.path),
            mock.patch.multiple(sys, stdin=source, stdout=out, stderr=err),
        ):
            code = main([str(arg) for arg in args])
        return Result(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def spawn(self, *args, stdin="", **options):
        """The command as a process of its own."""
        command = [*COMMAND, *map(str, args)]
        done = subprocess.run(
            command, cwd=self.path, input=stdin, capture_output=True, encoding="utf-8", **options
        )
        return Result(done.returncode, done.stdout, done.stderr)

    def ok(self, *args, stdin=""):
        """The output of a command that must succeed, such as a new record's id."""
        result = self.run(*args, stdin=stdin)
        assert result.code == 0, result
        return result.out.strip()

    def json(self, *args):
        result = self.run(*args, "--json")
        assert result.code in (0, 1), result
        return json.loads(result.out)

    def refused(self, *args, stdin=""):
        """The message of a command that must be refused, and write nothing."""
        before = self.files()
        result = self.run(*args, stdin=stdin)
        assert (result.code, result.out) == (2, ""), result
        assert self.files() == before
        return result.err

    def record(self, record_id):
        [record] = self.json("log", "--id", record_id)
        return record

    def files(self):
        """The work tree's files and the outbox's."""
        paths = [path for path in self.path.rglob("*") if path.is_file()]
        return {
            path: path.read_bytes()
            for path in paths
            if ".git" not in path.parts or "outbox" in path.parts
        }

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content
            if isinstance(content, bytes)
            else textwrap.dedent(content).lstrip("\n").encode()
        )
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


def steady(text):
    """Output with its random ids numbered in order of appearance, for snapshots."""
    seen = {}
    return re.sub(
        r"\b([kopda])-[0-9a-z]{10,12}\b",
        lambda it: seen.setdefault(it[0], f"{it[1]}-{len(seen) + 1}"),
        text,
    )
