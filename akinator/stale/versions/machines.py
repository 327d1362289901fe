"""The versions that containers and CI run on. They count only where no manifest gives one."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests
from akinator.stale.versions.protocol import ManifestReader, Requirement, matches, requirement

_NAME_OF_IMAGE = {
    "node": "node",
    "python": "python",
    "golang": "go",
    "ruby": "ruby",
    "php": "php",
    "eclipse-temurin": "java",
    "postgres": "postgresql",
}
_NUMBER = r"\d+(?:\.\d+)*"
_IMAGE = rf"^\s*(?:FROM(?: --\S+)?|image:) +[\"']?(?:[\w.-]+/)*([\w-]+):({_NUMBER})"
# As GitHub's setup actions and their matrices write it: `node-version: [20, 22]`.
_SETUP = r"^[\s-]*(node|python|go|ruby|php|java)-version: *([^#\n$]+)"


def _images(manifests: Manifests, path: str) -> Iterator[Requirement]:
    for found in matches(_IMAGE, manifests.text(path)):
        if found[1] in _NAME_OF_IMAGE:
            yield requirement(_NAME_OF_IMAGE[found[1]], found[2], "pinned")


def _workflow(manifests: Manifests, path: str) -> Iterator[Requirement]:
    yield from _images(manifests, path)
    for found in matches(_SETUP, manifests.text(path)):
        for number in matches(_NUMBER, found[2]):
            yield requirement(found[1], number[0], "pinned")


_CONTAINERS = (
    "Dockerfile",
    "compose.yml",
    "compose.yaml",
    "docker-compose.yml",
    "docker-compose.yaml",
)
READERS = [
    ManifestReader(_CONTAINERS, _images, is_fallback=True),
    ManifestReader((".github/workflows/",), _workflow, is_fallback=True),
]
