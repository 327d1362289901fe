"""What `pyproject.toml` and `requirements.txt` ask for."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests, strings, table
from akinator.stale.versions.protocol import ManifestReader, Requirement, matches, requirement

_REQUIREMENT = r"^(\w[\w.-]*)(?:\[[^]\n]*\])?([^;#\\\n]*)"


def _listed(lines: str) -> Iterator[Requirement]:
    for found in matches(_REQUIREMENT, lines):
        yield requirement(found[1], found[2].strip(" ()"))


def _project(manifests: Manifests, path: str) -> Iterator[Requirement]:
    document = manifests.toml(path)
    project = table(document, "project")
    for version in strings(project.get("requires-python")):
        yield requirement("python", version, "supported")
    lists = [
        project.get("dependencies"),
        table(document, "tool", "uv").get("dev-dependencies"),
        *table(project, "optional-dependencies").values(),
        *table(document, "dependency-groups").values(),
    ]
    for items in lists:
        yield from _listed("\n".join(strings(items)))
    poetry = table(document, "tool", "poetry")
    for group in [poetry, *table(poetry, "group").values()]:
        for name, wanted in table(group, "dependencies").items():
            written = table(wanted).get("version", wanted)
            yield requirement(name, written, "supported" if name == "python" else "library")


def _requirements(manifests: Manifests, path: str) -> Iterator[Requirement]:
    return _listed(manifests.text(path))


READERS = [
    ManifestReader(("pyproject.toml",), _project),
    ManifestReader(("requirements.txt", "requirements-dev.txt"), _requirements),
]
