"""The tasks of Gradle, Rake and Mix.

These tools compute their tasks, and plugins add more. So a task counts as missing only if the
build file once declared it.
"""

import posixpath
import re
from collections.abc import Sequence
from functools import partial

from akinator.stale.commands.protocol import Call, Runner, TargetKind, Targets, split_arguments
from akinator.stale.manifests import Manifests, joined

_GRADLE_TASK = (
    r"""\b(?:tasks\.(?:register|create)(?:<\w+>)?\(\s*["']|task\s+|val\s+(?=\w+ by tasks))(\w+)"""
)
_RAKE_TASK = r"""(?m)(?:^\s*task|Task\.new)[ (]+[:"']?(\w+)"""
_MIX_ALIAS = r"""(?m)^\s*"?([\w.]+)"?: \[?\s*["&]"""


def _declared(pattern: str, manifests: Manifests, paths: Sequence[str]) -> Targets:
    names = [name for path in paths for name in re.findall(pattern, manifests.text(path))]
    return Targets(dict.fromkeys(names, ""), included=list(paths))


def _gradle_tasks(manifests: Manifests, path: str) -> Targets:
    targets = _declared(_GRADLE_TASK, manifests, [path])
    # A task that has left the build file may have moved to one of the project's own plugins.
    targets.is_complete = not manifests.inside("", ["buildSrc", "build-logic"])
    return targets


def _mix_aliases(manifests: Manifests, path: str) -> Targets:
    return _declared(_MIX_ALIAS, manifests, [path])


def _rake_tasks(manifests: Manifests, path: str) -> Targets:
    folder = joined(posixpath.dirname(path), "lib/tasks")
    return _declared(_RAKE_TASK, manifests, [path, *manifests.named(f"{folder}/")])


def _calls(kind: TargetKind, words: Sequence[str]) -> list[Call]:
    """Return the first task of a command, without its namespace or arguments."""
    operands = split_arguments(words, ("-x", "-p", "--tests")).operands
    # `:app:test` belongs to another project, with a build file of its own.
    if not operands or operands[0].startswith(":"):
        return []
    name = operands[0].partition("[")[0].rpartition(":")[2]
    return [Call(kind, name, may_be_program=True)]


_GRADLE = TargetKind("task", ("build.gradle.kts", "build.gradle"), _gradle_tasks)
_RAKE = TargetKind("task", ("Rakefile",), _rake_tasks)
_MIX = TargetKind("alias", ("mix.exs",), _mix_aliases)

RUNNERS = [
    Runner(("./gradlew", "gradlew", "gradle"), partial(_calls, _GRADLE)),
    Runner(("rake", "bin/rake", "rails", "bin/rails"), partial(_calls, _RAKE)),
    Runner(("mix",), partial(_calls, _MIX)),
]
