"""The tasks of a Taskfile, with its aliases and includes."""

import posixpath
from collections.abc import Sequence

from akinator.stale.commands.protocol import Call, Runner, TargetKind, Targets, split_arguments
from akinator.stale.manifests import Manifests, joined, strings, table

_NAMES = tuple(
    f"{stem}{ending}"
    for ending in (".yml", ".yaml", ".dist.yml", ".dist.yaml")
    for stem in ("Taskfile", "taskfile")
)


def _tasks(manifests: Manifests, path: str, including: Sequence[str] = ()) -> Targets:
    """Return the tasks of a file.

    :param including: The files that led to this one, by which a cycle is seen.
    """
    taskfile = None if path in including else manifests.yaml(path)
    targets = Targets(included=[path], is_complete=taskfile is not None)
    for name, task in table(taskfile, "tasks").items():
        for spelling in [name, *strings(table(task).get("aliases"))]:
            targets.bodies[spelling] = "\n".join(strings(table(task).get("cmds", task)))
    for namespace, include in table(taskfile, "includes").items():
        options = table(include)
        named = "".join(strings(options.get("taskfile", include)))
        place = joined(posixpath.dirname(path), named)
        inner = _tasks(manifests, manifests.inside(place, _NAMES) or place, [*including, path])
        if options.get("flatten") == "true":
            _merge(targets, inner, "")
            continue
        for spelling in [namespace, *strings(options.get("aliases"))]:
            _merge(targets, inner, f"{spelling}:")
            targets.bodies.setdefault(spelling, "")
    targets.patterns += [name for name in targets.bodies if "*" in name]
    return targets


def _merge(targets: Targets, inner: Targets, prefix: str) -> None:
    """Add an included file's tasks. If it cannot be read, only its namespace is in doubt."""
    targets.included += inner.included
    targets.bodies |= {prefix + name: body for name, body in inner.bodies.items()}
    targets.patterns += [prefix + pattern for pattern in inner.patterns]
    if inner.is_complete:
        return
    if prefix:
        targets.patterns.append(f"{prefix}*")
    else:
        targets.is_complete = False


TASK = TargetKind("task", _NAMES, _tasks)


def _calls(words: Sequence[str]) -> list[Call]:
    """Return the tasks that a `task` command runs."""
    arguments = split_arguments(words, ("-d", "--dir", "-t", "--taskfile", "-o", "-C"))
    if arguments.has("-t", "--taskfile", "-g", "--global"):
        return []
    folder = arguments.value("-d", "--dir")
    return [Call(TASK, name, folder) for name in arguments.operands if "=" not in name]


RUNNER = Runner(("task",), _calls)
