"""`stale-command`: a script or target that no manifest defines where the command runs."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.model.findings import Finding
from akinator.stale.commands.lookup import TargetLookup, is_directed
from akinator.stale.commands.protocol import Call
from akinator.stale.commands.runners import RUNNER_OF
from akinator.stale.commands.shell import SHELLS, ShellCommand, shell_commands
from akinator.stale.manifest_history import Breakage
from akinator.stale.manifests import speaks_of
from akinator.stale.presence import is_placeholder, presence
from akinator.stale.report import stale_finding
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine

_NAME = re.compile(r"[\w@][\w@:./-]*(?<![:./-])")
_STAND_IN = re.compile(r"[A-Z_]+|.|script|target|task|recipe|command|cmd|name|package|.*[-_]name")
_PACKAGE_OF_PROGRAM = {"tsc": "typescript"}
_ENGLISH_PROGRAMS = ("make", "just", "task")
# "make sure that it works" has more words than a command has, as a rule.
_MOST_BARE_WORDS = 3
# Each manifest's history has to be read.
_MOST_MANIFESTS = 12
_ALTERNATIVE = re.compile(
    r"\b(?:equivalent|or similar|whichever|depending on|if (?:available|applicable|defined|any))\b"
    r"|\betc\b",
    re.IGNORECASE,
)


class _Miss(NamedTuple):
    """A call whose name is in none of the manifests that it consults."""

    command: ShellCommand
    call: Call
    consulted: list[str]


def find_commands(statements: Sequence[StatementLine], repository: Repository) -> Iterator[Finding]:
    """Yield a finding for each command that asks for a name which its manifest lacks."""
    lookup = TargetLookup(repository)
    misses = []
    for command in shell_commands(statements, repository, RUNNER_OF):
        program = command.words[0]
        for call in filter(_names_something, RUNNER_OF[program].calls(command.words)):
            consulted = lookup.consulted(command, call)
            if not lookup.defining(call, consulted):
                misses.append(_Miss(command, call, consulted))
                # What follows a word that is no target is unlikely to be one.
                break
    for miss in misses:
        finding = _judge(miss, lookup)
        if finding:
            yield finding


def _names_something(call: Call) -> bool:
    if is_placeholder(call.name) or _STAND_IN.fullmatch(call.name):
        return False
    # A name with a slash is a file that make builds, or a choice such as `build/test`.
    if "/" in call.name and not call.kind.is_shared:
        return False
    return _NAME.fullmatch(call.name) is not None


def _judge(miss: _Miss, lookup: TargetLookup) -> Finding | None:
    """Return the finding for a missing name, or None if the line may well be right."""
    command, call, consulted = miss
    statement = command.statement
    written = command.written_up_to(call.name)
    claimed = presence(statement, written, is_file=False)
    if claimed == "unclaimed" or _is_no_target(miss, lookup):
        return None
    elsewhere = []
    if not is_directed(command, call):
        elsewhere = lookup.defining(call, lookup.everywhere(call.kind))
    if any(_may_be_meant(statement, path) for path in elsewhere):
        return None
    breakage = _breakage(miss, lookup, is_defined_elsewhere=bool(elsewhere))
    replacement = _replacement(miss, lookup, breakage)
    if breakage:
        has_other_reading = bool(elsewhere or call.may_be_program) and not replacement
        was_true = lookup.history.was_written_by(breakage.commit, statement.page.file, written)
        is_certain = was_true or not (has_other_reading or statement.page.kind == "skill")
    elif not consulted or call.may_be_program or _may_be_prose(command):
        return None
    else:
        is_certain = not elsewhere and _is_meant_literally(miss)
    return stale_finding(
        "stale-command",
        statement,
        written,
        _cause(miss, breakage, elsewhere),
        is_certain=is_certain
        and lookup.is_understood(call, consulted, breakage)
        and claimed == "present",
        commit=breakage.commit if breakage else None,
        replacement=replacement,
        can_swap=statement.text.count(written) == 1,
    )


def _breakage(miss: _Miss, lookup: TargetLookup, *, is_defined_elsewhere: bool) -> Breakage | None:
    """Return the change that took the name away, looking in the likeliest manifests first."""
    command, call, consulted = miss
    breakage = lookup.breakage(call, consulted)
    if breakage is None and (call.kind.is_shared or not consulted):
        breakage = lookup.breakage(call, lookup.removed_manifests(command, call))
    if breakage or is_defined_elsewhere or is_directed(command, call) or not command.folders:
        return breakage
    # The text may leave it to the reader to enter the package first.
    return lookup.breakage(call, lookup.everywhere(call.kind)[:_MOST_MANIFESTS])


def _is_no_target(miss: _Miss, lookup: TargetLookup) -> bool:
    """Return whether the name is a file, or a program that a dependency installs."""
    name = _PACKAGE_OF_PROGRAM.get(miss.call.name, miss.call.name)
    if miss.call.may_be_program:
        texts = map(lookup.manifests.text, miss.consulted)
        if any(f'"{name}"' in text or f'/{name}"' in text for text in texts):
            return True
    return miss.command.words[0] == "make" and "." in name


def _may_be_meant(statement: StatementLine, manifest: str) -> bool:
    """Return whether the text names a manifest's folder, or is the guide of a folder above it."""
    home = statement.page.home
    is_below_guide = bool(home) and manifest.startswith(f"{home}/")
    return is_below_guide or speaks_of(statement, posixpath.dirname(manifest))


def _may_be_prose(command: ShellCommand) -> bool:
    """Return whether a command may be a sentence that happens to start with a tool's name."""
    if command.words[0] not in _ENGLISH_PROGRAMS:
        return False
    block = command.statement.block
    if block.is_fence and block.language not in SHELLS and len(command.words) > 2:
        return True
    return sum(word.isalpha() for word in command.words) > _MOST_BARE_WORDS


def _is_meant_literally(miss: _Miss) -> bool:
    """Return whether a name that git never saw is still given as this repository's."""
    statement = miss.command.statement
    # Skills are often copied in, and `cargo -p` also takes the name of a dependency.
    if statement.page.kind == "skill" or miss.call.kind.is_shared:
        return False
    return not _ALTERNATIVE.search(f"{statement.block.lead_in} {statement.text}")


def _replacement(miss: _Miss, lookup: TargetLookup, breakage: Breakage | None) -> str:
    """Return the command with the name that took this one's place, or ""."""
    new_name = lookup.new_name(miss.call, breakage) if breakage else ""
    if not new_name:
        return ""
    start, _, end = miss.command.written_up_to(miss.call.name).rpartition(miss.call.name)
    # Only some names work without `run`.
    if start.split() in (["npm"], ["bun"]):
        start += "run "
    return start + new_name + end


def _cause(miss: _Miss, breakage: Breakage | None, elsewhere: Sequence[str]) -> str:
    call = miss.call
    missing = f"{call.kind.noun} `{call.name}`"
    if call.kind.is_shared or (call.in_any_package and not call.package):
        return f"No {call.kind.manifests[0]} defines the {missing}"
    if breakage and not breakage.after.repository.has(breakage.path):
        return f"The {missing} is gone with {breakage.path}"
    path = breakage.path if breakage else miss.consulted[0]
    if elsewhere and not breakage:
        return f"There is no {missing} in {path}, though {elsewhere[0]} has one"
    return f"There is no {missing} in {path}"
