"""What `pubspec.yaml` asks for."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests, table
from akinator.stale.versions.protocol import ManifestReader, Requirement, requirement


def _pubspec(manifests: Manifests, path: str) -> Iterator[Requirement]:
    pubspec = manifests.yaml(path)
    for name, version in table(pubspec, "environment").items():
        yield requirement("dart" if name == "sdk" else name, version, "supported")
    for section in ("dependencies", "dev_dependencies"):
        for name, version in table(pubspec, section).items():
            if isinstance(version, str):
                yield requirement(name, version)


READERS = [ManifestReader(("pubspec.yaml",), _pubspec)]
