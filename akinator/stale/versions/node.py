"""What `package.json` and the catalogs of a pnpm workspace ask for."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests, strings, table
from akinator.stale.versions.protocol import ManifestReader, Requirement, requirement

_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def _package(manifests: Manifests, path: str) -> Iterator[Requirement]:
    package = table(manifests.json(path))
    for section in _SECTIONS:
        for name, version in table(package, section).items():
            # The catalog itself is read from the workspace's file.
            if not str(version).startswith("catalog:"):
                yield requirement(name, version)
    for name, version in table(package, "engines").items():
        yield requirement(name, version, "supported")
    for name, version in table(package, "volta").items():
        yield requirement(name, version, "pinned")
    for manager in strings(package.get("packageManager")):
        name, _, version = manager.partition("@")
        yield requirement(name, version.partition("+")[0], "pinned")


def _catalogs(manifests: Manifests, path: str) -> Iterator[Requirement]:
    if "catalog" not in manifests.text(path):
        return
    workspace = manifests.yaml(path)
    for catalog in [table(workspace, "catalog"), *table(workspace, "catalogs").values()]:
        for name, version in table(catalog).items():
            yield requirement(name, version)


READERS = [
    ManifestReader(("package.json",), _package),
    ManifestReader(("pnpm-workspace.yaml",), _catalogs),
]
