"""A rule whose Enforcement names a file or test that does not exist."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding, Severity
from akinator.sources.registry import source_of
from akinator.store import worktree

DEAD_ENFORCEMENT = Code(
    name="dead-enforcement",
    severity="error",
    summary="A rule is enforced by a file or test that does not exist",
    help="A rule in force names, under `## Enforcement`, a path or `path::test` that does not "
    "exist. Restore it, or name what enforces the rule now.",
)

# A function, a class or a variable, at the start of a line.
_PYTHON_DEFINITION = r"(?m)^[ \t\ufeff]*(?:(?:async )?def |class |(?=\w+ ?[:=]))(\w+)"


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each dead mechanism of a rule in force."""
    why_dead = cache(_Targets(inspection).why_dead)
    for rule in inspection.rules:
        if not rule.in_force:
            continue
        severity: Severity = "error" if source_of(rule).is_own else "warning"
        for mechanism in rule.mechanisms:
            if cause := why_dead(mechanism.target):
                message = (
                    f"Enforcement is dead: {cause}. Restore it, or name what enforces the rule now."
                )
                yield DEAD_ENFORCEMENT.finding(rule.file, mechanism.line, message, severity)


class _Targets:
    """Looks up what mechanisms name: a path or a bare file name, and perhaps a test in it."""

    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection

    def why_dead(self, target: str) -> str:
        """Return what is missing of `path` or `path::test`, or "" if nothing is."""
        if self._inspection.is_in_submodule(target):
            return ""
        path, _, test = target.partition("::")
        files = self._files_meant(path)
        if files and not test:
            return ""
        if any(_defines(file, self._inspection.read(file), test) for file in files):
            return ""
        if any(worktree.is_forbidden(self._inspection.ctx, file) for file in (path, *files)):
            return f"{path} cannot be opened, for lack of permission"
        if not files:
            return f"{path} does not exist"
        return f"{path} has no {test}"

    def _files_meant(self, path: str) -> list[str]:
        # A folder, or a file that git ignores, is not among the listed files.
        if path in self._listed or self._inspection.exists(path):
            return [path]
        return self._files_by_name[path]

    @cached_property
    def _listed(self) -> set[str]:
        return set(self._inspection.files)

    @cached_property
    def _files_by_name(self) -> defaultdict[str, list[str]]:
        by_name = defaultdict(list)
        for file in self._inspection.files:
            by_name[posixpath.basename(file)].append(file)
        return by_name


def _defines(file: str, source: str, test: str) -> bool:
    """Return whether a file has every name in `Class::test[parameters]`."""
    without_parameters = test.partition("[")[0]
    names = set(re.findall(r"\w+", without_parameters))
    if file.endswith(".py"):
        return names <= set(re.findall(_PYTHON_DEFINITION, source))
    # In other languages a test's name may be any text, so a mention will do.
    return names <= set(re.findall(r"\w+", source))


CHECK = Check(find, [DEAD_ENFORCEMENT])
