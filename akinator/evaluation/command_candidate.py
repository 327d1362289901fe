"""A candidate that is a program, started anew for each call.

Its command comes from the caller alone, never from a dataset or a ledger file.
"""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from akinator.evaluation.candidates import Candidate, CandidateManifest
from akinator.evaluation.hashing import hash_of_file
from akinator.evaluation.processes import EndedProcess, run_bounded
from akinator.evaluation.protocol import Allowance, CandidateCall, CandidateRequest, parse_reply
from akinator.formats.secrets import redact
from akinator.model.errors import Refusal
from akinator.model.results import clipped

# The exit code with which a shell, or a wrapper such as `env`, says "command not found".
_NOT_FOUND = 127
_DETAIL_CHARACTERS = 200
_SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1")
# These would lead the program from its copy back to the user's own repository.
_HIDDEN_VARIABLES = (
    "PWD",
    "OLDPWD",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
)


class _LocatedCommand(Struct, frozen=True):
    """A command as it must read to run in another folder, or the reason that it cannot run."""

    words: list[str] = []
    # The user's own files among its words. A change to one makes it another candidate.
    scripts: list[Path] = []
    why_missing: str = ""


class CommandCandidate(Candidate):
    """A program that reads one JSON request on stdin, and prints one JSON reply."""

    def __init__(self, name: str, command_line: str, manifest: CandidateManifest) -> None:
        super().__init__(name, manifest)
        typed_words = _split(name, command_line)
        located = _locate(typed_words)
        self.command = redact(command_line)
        self.why_missing = located.why_missing
        self.identity = [*typed_words, *map(hash_of_file, located.scripts)]
        self._words = located.words

    def ask(self, request: CandidateRequest, folder: Path, allowance: Allowance) -> CandidateCall:
        env = {name: value for name, value in os.environ.items() if name not in _HIDDEN_VARIABLES}
        env["AKINATOR_ROOT"] = str(folder)
        stdin = msgspec.json.encode(request) + b"\n"
        try:
            process = run_bounded(self._words, stdin, folder=folder, env=env, allowance=allowance)
        except OSError as error:
            detail = f"it could not start: {error.strerror}"
            return CandidateCall(trouble="crash", detail=detail, is_missing=True)
        return _as_call(process)


def _as_call(process: EndedProcess) -> CandidateCall:
    """Return what a process that has ended amounts to: a reply, or some trouble."""
    call = CandidateCall(
        output_bytes=len(process.stdout),
        seconds=process.seconds,
        cpu=process.cpu,
        memory_bytes=process.memory_bytes,
    )
    if process.exceeded == "time":
        return call.with_trouble("timeout", "it was ended when its seconds ran out")
    if process.exceeded:
        return call.with_trouble("oversized output", f"it wrote too much to {process.exceeded}")
    if process.exit_code:
        call = structs.replace(call, is_missing=process.exit_code == _NOT_FOUND)
        return call.with_trouble("crash", _describe_crash(process))
    try:
        reply = parse_reply(process.stdout)
    except ValueError as error:
        return call.with_trouble("invalid output", clipped(str(error), _DETAIL_CHARACTERS))
    return structs.replace(call, reply=reply)


def _describe_crash(process: EndedProcess) -> str:
    """Return the exit code and the last line of stderr, where a traceback gives its cause."""
    _, _, last_line = redact(process.stderr_tail).strip().rpartition("\n")
    if not last_line:
        return f"exit {process.exit_code}"
    return f"exit {process.exit_code}: {clipped(last_line, _DETAIL_CHARACTERS)}"


def _split(name: str, command_line: str) -> list[str]:
    """Return the words of a command line, as a POSIX shell would quote them."""
    if os.name == "nt":
        # A backslash there separates folders, and escapes nothing.
        command_line = command_line.replace("\\", "\\\\")
    try:
        # Bytes that are not UTF-8 could not be put in a hash or a receipt.
        command_line.encode()
        return shlex.split(command_line)
    except ValueError as error:
        cause = f"the command of {name} cannot be read: {error}"
        raise Refusal(cause, "Close its quotes, and use UTF-8.") from None


def _locate(typed_words: Sequence[str]) -> _LocatedCommand:
    """Find a command's program and files from the current folder, since it will run elsewhere."""
    if not typed_words:
        return _LocatedCommand(why_missing="its command is empty")
    typed_program, *arguments = typed_words
    program = shutil.which(os.path.expanduser(typed_program))
    if not program:
        return _LocatedCommand(why_missing=f"{typed_program} was not found, or is not executable")

    scripts = []
    # A program that is named with its folder is taken for the user's own, unlike one on PATH.
    if os.path.dirname(typed_program) and os.access(program, os.R_OK):
        scripts.append(Path(program))
    for argument in arguments:
        if not argument.endswith(_SCRIPT_SUFFIXES):
            continue
        if os.path.isfile(_absolute(argument)):
            scripts.append(Path(_absolute(argument)))
        elif _is_script_to_run(argument, scripts):
            return _LocatedCommand(why_missing=f"{argument} was not found")

    words = [os.path.abspath(program), *map(_for_any_folder, arguments)]
    return _LocatedCommand(words, scripts)


def _is_script_to_run(argument: str, earlier_scripts: Sequence[Path]) -> bool:
    """Return whether an argument with a script's suffix must exist for the command to run."""
    # After one script, the rest are that script's arguments, which may name files to make.
    if any(script.suffix in _SCRIPT_SUFFIXES for script in earlier_scripts):
        return False
    # Inline code and `--option=value` may end in such a suffix too.
    return " " not in argument and "=" not in argument


def _for_any_folder(argument: str) -> str:
    """Return an argument as an absolute path if it names a file or a folder, else as it is."""
    path = _absolute(argument)
    if os.path.isfile(path):
        return path
    # A bare word such as `run` stays a word, even where a folder has that name.
    if os.path.dirname(argument) and os.path.isdir(path):
        return path
    return argument


def _absolute(argument: str) -> str:
    return os.path.abspath(os.path.expanduser(argument))
