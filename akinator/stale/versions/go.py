"""What `go.mod` asks for."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests
from akinator.stale.versions.protocol import (
    ManifestReader,
    Requirement,
    at_least,
    matches,
    requirement,
)


def _module(manifests: Manifests, path: str) -> Iterator[Requirement]:
    text = manifests.text(path)
    for found in matches(r"^go (\d\S*)", text):
        yield at_least("go", found[1])
    for found in matches(r"^toolchain go(\d\S*)", text):
        yield requirement("go", found[1], "pinned")
    for found in matches(r"^(?:require |\t)\S+?/([\w.-]+?)(?:/v\d+)? (v\d\S*)$", text):
        if found[1] != "go":
            yield requirement(found[1], found[2])


READERS = [ManifestReader(("go.mod",), _module)]
