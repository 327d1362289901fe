"""A command line that the caller typed, for a candidate or for a scorer. No shell reads it."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from akinator.evaluation.hashing import hash_of_file
from akinator.formats.secrets import redact
from akinator.model.errors import Refusal
from akinator.model.results import clipped

# The exit code with which a shell, or a wrapper such as `env`, says "command not found".
NOT_FOUND = 127
DETAIL_CHARACTERS = 200
_SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1")


class LocatedCommand(Struct, frozen=True):
    """A command as it must read to run in another folder, or the reason that it cannot run."""

    words: list[str]
    # Its words as typed, and a hash of each of the user's own files among them.
    identity: list[str]
    why_missing: str = ""


def describe_exit(exit_code: int, output: str) -> str:
    """Return the exit code and the last line of output, where a traceback gives its cause."""
    _, _, last_line = redact(output).strip().rpartition("\n")
    if not last_line:
        return f"exit {exit_code}"
    return f"exit {exit_code}: {clipped(last_line, DETAIL_CHARACTERS)}"


def split_command(name: str, command_line: str) -> list[str]:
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


def locate_command(typed_words: Sequence[str]) -> LocatedCommand:
    """Find a command's program and files from the current folder, since it will run elsewhere."""
    if not typed_words:
        return _missing(typed_words, "its command is empty")
    typed_program, *arguments = typed_words
    program = shutil.which(os.path.expanduser(typed_program))
    if not program:
        return _missing(typed_words, f"{typed_program} was not found, or is not executable")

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
            return _missing(typed_words, f"{argument} was not found")

    words = [os.path.abspath(program), *map(_for_any_folder, arguments)]
    return LocatedCommand(words, identity=[*typed_words, *map(hash_of_file, scripts)])


def _missing(typed_words: Sequence[str], why: str) -> LocatedCommand:
    return LocatedCommand([], list(typed_words), why)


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
