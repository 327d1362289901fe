"""The targets of a Makefile, with its includes and pattern rules."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import filter as matching

from akinator.stale.commands.protocol import Call, Runner, TargetKind, Targets, split_arguments
from akinator.stale.manifests import Manifests, joined

_INCLUDE = re.compile(r"\s*[-s]?include\s+(.+)")
_ASSIGNMENT = re.compile(r"\s*(?:export\s+|override\s+)?([\w.-]+)\s*(:*|[?+!])=\s*(.*)")
_VARIABLE = re.compile(r"\$[({]([\w.-]+)[)}]")
_RULE = re.compile(r"((?:\$\([^)]*\)|(?!\$\()[^:=#\t])+?)\s*&?::?(?!=)")
_EXPANSION = re.compile(r"\$\(.*\)|\$\{.*\}|\$.")
_WILDCARD = re.compile(r"\$\(wildcard\s+([^$()]*)\)")
_CONDITION = re.compile(r"\s*(ifn?eq|ifn?def|else|endif)\b")


class _Reader:
    """Collects the targets of a Makefile and of the files that it includes."""

    def __init__(self, manifests: Manifests, folder: str) -> None:
        self.targets = Targets()
        self._manifests = manifests
        self._folder = folder
        self._variables = {"CURDIR": "."}

    def read(self, path: str) -> None:
        """Add the targets of one file."""
        if path in self.targets.included:
            return
        self.targets.included.append(path)
        text = self._manifests.text(path)
        if not text:
            # An optional file of settings, such as `.env`, is no source of targets.
            if ".env" not in posixpath.basename(path):
                self.targets.is_complete = False
            return
        if re.search(r"\$[({]eval\b|^\.DEFAULT\s*:", text, re.MULTILINE):
            self.targets.is_complete = False
        current: list[str] = []
        for line in text.replace("\\\n", " ").splitlines():
            if line.startswith("\t"):
                for name in current:
                    self.targets.bodies[name] += line
            elif line.strip() and not line.startswith("#") and not _CONDITION.match(line):
                current = self._read_line(line.partition("#")[0])

    def _read_line(self, line: str) -> list[str]:
        """Take in a line that is no recipe, and return the targets that it starts."""
        assignment = _ASSIGNMENT.match(line)
        if assignment:
            name, _, value = assignment.groups()
            # Values pile up, since any of several conditional assignments may hold.
            self._variables[name] = f"{self._variables.get(name, '')} {value}".strip()
            return []
        include = _INCLUDE.match(line)
        if include:
            for path in self._included(include[1]):
                self.read(path)
            return []
        rule = _RULE.match(line)
        if rule:
            return self._add(self._expanded(rule[1]))
        if line.startswith("$"):
            self.targets.is_complete = False
        return []

    def _expanded(self, text: str) -> str:
        return _VARIABLE.sub(lambda found: self._variables.get(found[1], found[0]), text)

    def _included(self, operands: str) -> Iterator[str]:
        for operand in _WILDCARD.sub(r"\1", self._expanded(operands)).split():
            path = joined(self._folder, operand)
            if "*" in path:
                yield from matching(self._manifests.repository.files, path) or [path]
            else:
                yield path

    def _add(self, heads: str) -> list[str]:
        """Add the targets to the left of a rule's colon, and return the plain ones."""
        names = []
        for head in _EXPANSION.sub("%", heads).split():
            if head == "%":
                # A rule that matches anything is mostly there to swallow a target's arguments.
                self.targets.is_complete = False
            elif "%" in head:
                self.targets.patterns.append(head.replace("%", "*"))
            else:
                self.targets.bodies.setdefault(head, "")
                names.append(head)
        return names


def _targets(manifests: Manifests, path: str) -> Targets:
    reader = _Reader(manifests, posixpath.dirname(path))
    reader.read(path)
    return reader.targets


TARGET = TargetKind("target", ("GNUmakefile", "makefile", "Makefile"), _targets)


def _calls(words: Sequence[str]) -> list[Call]:
    """Return the goals of a `make` command."""
    arguments = split_arguments(words, ("-C", "--directory", "-f", "--file", "-I", "-o", "-W"))
    if arguments.has("-f", "--file", "--makefile"):
        return []
    folder = arguments.value("-C", "--directory")
    goals = [word for word in arguments.operands if "=" not in word and not word.isdigit()]
    return [Call(TARGET, goal, folder) for goal in goals]


RUNNER = Runner(("make", "gmake"), _calls)
