"""Running git. A failure of git is never taken for a "no".

It goes through `subprocess`, since importing GitPython (45 ms) costs more than most answers.
"""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from akinator.model.errors import Fault
from akinator.store.location import Location

_GIT = ("git", "--no-optional-locks")

# Git hands these to its hooks. They describe the top of the work tree, so from a ledger in a
# subfolder, or in another repository, they would make git answer about the wrong files.
_REPOSITORY_VARIABLES = {
    "GIT_DIR": ("--absolute-git-dir",),
    "GIT_COMMON_DIR": ("--git-common-dir",),
    "GIT_WORK_TREE": ("--show-toplevel",),
    "GIT_INDEX_FILE": ("--git-path", "index"),
    "GIT_OBJECT_DIRECTORY": ("--git-path", "objects"),
}
# Editors set these for the git that runs a hook. They change what every path means.
_PATHSPEC_VARIABLES = (
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
_NOT_INHERITED = {*_REPOSITORY_VARIABLES, *_PATHSPEC_VARIABLES, "GIT_CEILING_DIRECTORIES"}

# A partial clone would otherwise go to the network for each object that it lacks.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1"}

# In `-c NAME=VALUE COMMAND`, the command is the third word.
_COMMAND_AFTER_A_SETTING = 3

_CHUNK_BYTES = 64 * 1024
_PIPE_BYTES = 1024 * 1024
_LOW_PRIORITY = 10  # as `nice` gives


def said_no(status: int, complaint: str) -> bool:
    """Return whether git's exit is the answer "no", which is 1 with nothing worse than warnings."""
    return status == 1 and all(line.startswith("warning:") for line in complaint.splitlines())


def git_fault(complaint: str) -> Fault:
    """Return the error for a git command that failed, with git's own words as the cause."""
    lines = [line.strip() for line in complaint.splitlines() if line.strip()]
    causes = [line for line in lines if not line.startswith("warning:")] or ["it gave no reason"]
    cause = causes[0].removeprefix("fatal: ").removeprefix("error: ")
    advice = " ".join(causes[1:])
    return Fault(f"git failed: {cause}", advice or "See whether `git status` works here.")


def _environment_for(args: Sequence[str], variables: Mapping[str, str] | None) -> dict[str, str]:
    """Return the environment in which git runs a command."""
    environment = {name: os.environ[name] for name in os.environ.keys() - _NOT_INHERITED}
    # A warning is told from an error by its first word, which git would translate.
    environment["LANGUAGE"] = "C"
    # It compares commits, and still loads git's index, which takes 44 ms with 200,000 files.
    if "diff-tree" in args[:_COMMAND_AFTER_A_SETTING]:
        environment["GIT_INDEX_FILE"] = ""
    environment.update(variables or {})
    return environment


def _widen(pipe: IO[bytes] | None) -> None:
    """Let git run further ahead of its reader. That takes a quarter off reading 1,000 commits."""
    if sys.platform == "linux" and pipe:
        import fcntl

        # A user may have only so much memory in pipes. `Popen(pipesize=...)` would then fail.
        with suppress(PermissionError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _lower_priority(process_id: int) -> None:
    if sys.platform != "win32":
        # The process may have ended, or have a lower priority already.
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process_id, _LOW_PRIORITY)


class GitProcess:
    """Runs git in the root of one ledger.

    Outside a repository every answer is empty. So it is when the git program is not installed,
    and `was_not_found` then says so. Any other failure raises `Fault`.
    """

    def __init__(self, location: Location) -> None:
        self._location = location
        self.lacked_history = False  # whether it failed to give this operation some of the past
        self.was_not_found = False

    def run(
        self, *args: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None
    ) -> bytes | None:
        """Return git's output, or None when it said no or is not there to ask.

        :param variables: Added to git's environment.
        """
        return self._run(args, stdin, self._location.root, may_say_no=True, variables=variables)

    def _output(self, *args: str, stdin: bytes = b"") -> bytes | None:
        """Return the output of a command that has no "no" among its answers."""
        return self._run(args, stdin, self._location.root, may_say_no=False)

    def _run(
        self,
        args: Sequence[str],
        stdin: bytes,
        folder: Path,
        *,
        may_say_no: bool,
        variables: Mapping[str, str] | None = None,
    ) -> bytes | None:
        if self._location.top is None:
            return None
        import subprocess

        try:
            done = subprocess.run(
                [*_GIT, *args],
                cwd=folder,
                env=_environment_for(args, variables),
                input=stdin,
                capture_output=True,
            )
        except FileNotFoundError:
            self.was_not_found = True
            return None
        self.was_not_found = False
        if done.returncode == 0:
            return done.stdout
        complaint = done.stderr.decode(errors="replace")
        if may_say_no and said_no(done.returncode, complaint):
            return None
        raise git_fault(complaint)

    def stream(
        self,
        *args: str,
        stdin: bytes = b"",
        variables: Mapping[str, str] | None = None,
        gives_way: bool = False,
    ) -> Iterator[bytes]:
        """Yield git's output in pieces as it comes. Git stops when the caller stops reading.

        :param variables: Added to git's environment.
        :param gives_way: Whether git leaves a core to this process, when there are too few for all.
        """
        if self._location.top is None:
            return
        import subprocess
        from tempfile import TemporaryFile

        # These are files, since git would wait for ever on a full pipe that nobody attends to.
        with TemporaryFile() as given, TemporaryFile() as complaint:
            given.write(stdin)
            given.seek(0)
            try:
                process = subprocess.Popen(
                    [*_GIT, *args],
                    cwd=self._location.root,
                    env=_environment_for(args, variables),
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=complaint,
                )
            except FileNotFoundError:
                self.was_not_found = True
                return
            with process:
                _widen(process.stdout)
                if gives_way:
                    _lower_priority(process.pid)
                while process.stdout and (chunk := process.stdout.read(_CHUNK_BYTES)):
                    yield chunk
            if process.returncode != 0:
                complaint.seek(0)
                raise git_fault(complaint.read().decode(errors="replace"))

    def environment(self) -> dict[str, str]:
        """Return variables that hold another git client to this repository, whatever it inherits.

        GitPython can override a variable, and cannot unset one.
        """
        options = [option for asked in _REPOSITORY_VARIABLES.values() for option in asked]
        answers = os.fsdecode(self._output("rev-parse", *options) or b"").splitlines()
        variables = dict.fromkeys((*_PATHSPEC_VARIABLES, "GIT_OPTIONAL_LOCKS"), "0")
        for name, path in zip(_REPOSITORY_VARIABLES, answers, strict=False):
            variables[name] = str(self._location.root / path)
        return variables
