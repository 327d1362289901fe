"""The commands that `[agents] checks` names, and what a run of one of them shows."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from akinator.formats.shell_line import ShellLine, SimpleCommand, read_line
from akinator.model.choices import OutcomeResult

# The command was timed out, could not be started, or was stopped by a signal.
_UNDECIDED_CODES = (124, 126, 127, 129, 130, 137, 143)
# A wildcard may match these, but with one of them a tool checks nothing.
_ONLY_DESCRIBES = re.compile(
    r"-h|--(?:help|version|co|collect-only|dry-run|no-run|list(?:-?[Tt]ests)?)"
)
# These prepare for a command, or look at files, and neither check nor change any.
_BYSTANDERS = frozenset(
    """. : [ cat cd diff echo export false find grep head ls popd printf pushd pwd rg set sleep
    source tail test true type wc which""".split()
)
_GIT_BYSTANDERS = frozenset("add commit diff log push show status".split())
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree")


class SeenCheck(NamedTuple):
    """A check that a line ran, the position of its last command there, and what was shown."""

    pattern: str
    position: int
    result: OutcomeResult


def checks_in(line: ShellLine, patterns: Sequence[str], exit_code: int | None) -> list[SeenCheck]:
    """Return the checks that a line runs, in order. The exit code is None if it is not known."""
    places = [place for pattern in patterns for place in _places(line, pattern)]
    checking = {line.commands[position] for place in places for position in place.positions}
    seen = [
        SeenCheck(place.pattern, place.positions[-1], _shown(line, place, checking, exit_code))
        for place in places
    ]
    return sorted(seen, key=lambda check: check.position)


class _Place(NamedTuple):
    """Where a check stands among a line's commands. It may be several, joined by `&&`."""

    pattern: str
    positions: range


def _places(line: ShellLine, pattern: str) -> Iterator[_Place]:
    wanted = read_line(pattern).commands
    if not wanted:
        return
    for first in range(len(line.commands) - len(wanted) + 1):
        positions = range(first, first + len(wanted))
        if all(map(_matches, line.commands[first : positions.stop], wanted)):
            yield _Place(pattern, positions)


def _matches(command: SimpleCommand, wanted: SimpleCommand) -> bool:
    if command.words == wanted.words:
        return True
    # `* pytest` is not meant for `echo pytest`.
    is_impostor = is_bystander(command) and command.words[0] != wanted.words[0]
    if is_impostor or only_describes(command):
        return False
    # Only `*` is special, so brackets and question marks are made literal.
    glob = re.sub(r"[\[?]", r"[\g<0>]", " ".join(wanted.words))
    typed = " ".join(command.words)
    return fnmatchcase(typed, glob) or fnmatchcase(typed, glob.removesuffix(" *"))


def _shown(
    line: ShellLine, place: _Place, checking: set[SimpleCommand], exit_code: int | None
) -> OutcomeResult:
    """Return what a line's exit code shows of one of its checks."""
    first = place.positions[0]
    if exit_code is None or not line.success_shows_success_of(first):
        return "unknown"

    def is_other_work(command: SimpleCommand) -> bool:
        return command not in checking and not is_bystander(command)

    if exit_code == 0:
        # A command that came after the check may have changed what was checked.
        later = [command for command in line.commands[first:] if command not in checking]
        if any(command.writes_file or not is_bystander(command) for command in later):
            return "unknown"
        return "confirmed"
    may_be_to_blame = line.commands[-1] not in checking or any(
        map(is_other_work, line.chain_at_end())
    )
    if may_be_to_blame or exit_code < 0 or exit_code in _UNDECIDED_CODES:
        return "unknown"
    return "failed"


def only_describes(command: SimpleCommand) -> bool:
    """Return whether a command only prints its help, its version or what it would do."""
    return any(map(_ONLY_DESCRIBES.fullmatch, command.words))


def is_bystander(command: SimpleCommand) -> bool:
    """Return whether a command neither checks the work nor changes it."""
    if command.program == "git":
        return git_action(command) in _GIT_BYSTANDERS
    return command.words[0] in _BYSTANDERS or command.program == "akinator"


def git_action(command: SimpleCommand) -> str:
    """Return what git is asked to do, such as `commit`, or "" for any other program."""
    if command.program != "git":
        return ""
    words = iter(command.words[1:])
    for word in words:
        if word in _GIT_OPTIONS_WITH_VALUE:
            next(words, "")
        elif not word.startswith("-"):
            return word
    return ""


def without_options(words: Sequence[str]) -> list[str]:
    """Return what a command does, however it is asked: `pytest -q` and `pytest *` are `pytest`."""
    return [word.rstrip("*") for word in words if word.strip("*") and not word.startswith("-")]
