"""The extras and dependency groups of `pyproject.toml`, as pip and uv ask for them."""

import re
from collections.abc import Sequence

from akinator.stale.commands.protocol import Call, Runner, TargetKind, Targets, split_arguments
from akinator.stale.manifests import Manifests, strings, table

_LOCAL_EXTRAS = re.compile(r"(\.[\w./-]*)\[([\w,. -]+)\]")


def _spellings(names: Sequence[str]) -> dict[str, str]:
    """Return these names as targets, with `-` and `_` for each other."""
    spellings = [*names]
    spellings += [name.replace("_", "-") for name in names]
    spellings += [name.replace("-", "_") for name in names]
    return dict.fromkeys(spellings, "")


def _extras(manifests: Manifests, path: str) -> Targets:
    document = manifests.toml(path)
    project = table(document, "project")
    names = [*table(project, "optional-dependencies"), *table(document, "tool", "poetry", "extras")]
    # Without a `project` table, the extras are in `setup.py` or wherever the backend keeps them.
    is_static = bool(project) and "optional-dependencies" not in strings(project.get("dynamic"))
    return Targets(_spellings(names), is_complete=is_static)


def _groups(manifests: Manifests, path: str) -> Targets:
    document = manifests.toml(path)
    names = [*table(document, "dependency-groups"), *table(document, "tool", "poetry", "group")]
    if any("dev-dependencies" in table(tool) for tool in table(document, "tool").values()):
        names.append("dev")
    return Targets(_spellings(names), is_complete=document is not None)


EXTRA = TargetKind("extra", ("pyproject.toml",), _extras)
GROUP = TargetKind("dependency group", ("pyproject.toml",), _groups)


def _calls(words: Sequence[str]) -> list[Call]:
    """Return the extras and groups that a command installs from the project itself."""
    arguments = split_arguments(words, ("--extra", "--group", "--directory", "--project"))
    calls = []
    for operand in arguments.operands:
        local = _LOCAL_EXTRAS.fullmatch(operand)
        if local:
            calls += [Call(EXTRA, name.strip(), local[1]) for name in local[2].split(",")]
    # `uv add --group NAME` makes the group, and the options of `uv run` may be the program's.
    if arguments.operands[:1] != ["sync"]:
        return calls
    folder = arguments.value("--directory", "--project")
    anywhere = arguments.has("--package", "--all-packages")
    for option, kind in (("--extra", EXTRA), ("--group", GROUP)):
        if arguments.has(option):
            calls.append(Call(kind, arguments.value(option), folder, in_any_package=anywhere))
    return calls


RUNNER = Runner(("pip", "pip3", "uv"), _calls)
