"""What a module for one tool offers: which names a command asks for, and which ones exist."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from akinator.stale.manifests import Manifests


@dataclass
class Targets:
    """The names that one manifest defines, with those of the files that it includes."""

    # What each name does. A name that was changed while its body stayed was renamed.
    bodies: dict[str, str] = field(default_factory=dict)
    patterns: list[str] = field(default_factory=list)
    included: list[str] = field(default_factory=list)
    # False when running the tool might give more names than reading its manifest does.
    is_complete: bool = True

    def defines(self, name: str) -> bool:
        """Return whether the tool would accept a name."""
        return name in self.bodies or any(fnmatchcase(name, glob) for glob in self.patterns)


class TargetKind(NamedTuple):
    """One kind of name that manifests define, such as the scripts of `package.json`."""

    noun: str
    manifests: tuple[str, ...]
    read: Callable[[Manifests, str], Targets]
    # True when any manifest may define the name, as with the packages of a workspace.
    is_shared: bool = False


class Call(NamedTuple):
    """A name that a command needs a manifest to define."""

    kind: TargetKind
    name: str
    # Where the command's own options send the tool.
    folder: str = ""
    package: "Call | None" = None
    in_any_package: bool = False
    # True for `yarn NAME`, which runs an installed program if there is no such script.
    may_be_program: bool = False


class Runner(NamedTuple):
    """A tool, by the programs that start it and the function that reads their words."""

    programs: tuple[str, ...]
    calls: Callable[[Sequence[str]], list[Call]]


class Arguments(NamedTuple):
    """The words of a command, with its options set apart."""

    operands: list[str]
    options: dict[str, str]

    def value(self, *names: str) -> str:
        """Return the value of an option that has several spellings, or ""."""
        return next((self.options[name] for name in names if name in self.options), "")

    def has(self, *names: str) -> bool:
        """Return whether any of these options was given."""
        return any(name in self.options for name in names)


def split_arguments(words: Sequence[str], with_value: Collection[str]) -> Arguments:
    """Return the operands and options that follow the program, up to any `--`.

    :param with_value: The options that take the next word as their value.
    """
    arguments = Arguments([], {})
    remaining = iter(words[1:])
    for word in remaining:
        if word == "--":
            break
        if not word.startswith("-"):
            arguments.operands.append(word)
        elif word in with_value:
            arguments.options[word] = next(remaining, "")
        else:
            option, _, value = word.partition("=")
            arguments.options[option] = value
    return arguments
