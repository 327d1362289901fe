"""Version 0.1, taken from this repository's history, and today's code, each ready to run."""

import io
import os
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from tests.repo import PROJECT, Result

COMMIT_OF_0_1 = "7cd4651"


@dataclass
class Release:
    """The folder that holds one version's package and manual."""

    folder: Path

    @classmethod
    def extract(cls, commit, folder):
        command = ["git", "archive", commit, "akinator", "docs", "README.md"]
        archive = subprocess.run(command, cwd=PROJECT, stdout=subprocess.PIPE, check=True)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        return cls(folder)

    def page(self, name):
        return (self.folder / name).read_text("utf-8")

    def environment(self):
        """Return variables under which `python` and `akinator` run this version."""
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        return os.environ | {"PYTHONPATH": str(self.folder), "PYTHONSAFEPATH": "1", "PATH": path}

    def run(self, command, folder, stdin=""):
        done = subprocess.run(
            command,
            cwd=folder,
            env=self.environment(),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        return Result(done.returncode, done.stdout, done.stderr)


TODAY = Release(PROJECT)
