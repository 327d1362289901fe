"""The tasks of mise, in its settings and as files."""

import posixpath
from collections.abc import Sequence

from akinator.stale.commands.protocol import Call, Runner, TargetKind, Targets, split_arguments
from akinator.stale.manifests import Manifests, joined, strings, table

_SETTINGS = ("mise.toml", ".mise.toml")
_TASK_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")


def _tasks(manifests: Manifests, path: str) -> Targets:
    settings = manifests.toml(path)
    has_includes = "includes" in table(settings, "task_config")
    targets = Targets(is_complete=settings is not None and not has_includes)
    for name, task in table(settings, "tasks").items():
        for spelling in [name, *strings(table(task).get("alias"))]:
            targets.bodies[spelling] = str(table(task).get("run", task))
    folders = [joined(posixpath.dirname(path), folder) for folder in _TASK_FOLDERS]
    for folder in filter(manifests.repository.has, folders):
        for file in manifests.named(f"{folder}/"):
            name = file.removeprefix(f"{folder}/").replace("/", ":").removesuffix(":_default")
            targets.bodies |= dict.fromkeys([name, posixpath.splitext(name)[0]], "")
    return targets


TASK = TargetKind("task", _SETTINGS, _tasks)


def _calls(words: Sequence[str]) -> list[Call]:
    """Return the task that `mise run` runs."""
    arguments = split_arguments(words, ("-C", "--cd", "-E", "--env", "-j", "--jobs"))
    match arguments.operands:
        case ["run" | "r", name, *_]:
            return [Call(TASK, name, arguments.value("-C", "--cd"))]
    return []


RUNNER = Runner(("mise",), _calls)
