"""What `CMakeLists.txt` asks for."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests
from akinator.stale.versions.protocol import ManifestReader, Requirement, at_least, matches


def _project(manifests: Manifests, path: str) -> Iterator[Requirement]:
    # Each folder of a project has such a file, and libraries that were copied in have their own.
    if "/" in path:
        return
    minimum = r"(?i)^cmake_minimum_required\s*\(\s*VERSION (\d+(?:\.\d+)*)"
    for found in matches(minimum, manifests.text(path)):
        yield at_least("cmake", found[1])


READERS = [ManifestReader(("CMakeLists.txt",), _project)]
