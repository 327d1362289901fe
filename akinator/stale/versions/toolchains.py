"""The versions that version managers pin: nvm, pyenv, rbenv, asdf, mise and SDKMAN!."""

import re
from collections.abc import Iterator

from akinator.stale.manifests import Manifests, strings, table
from akinator.stale.versions.protocol import ManifestReader, Requirement, matches, requirement

_PINNED_BY = {
    ".nvmrc": "node",
    ".node-version": "node",
    ".python-version": "python",
    ".ruby-version": "ruby",
    ".java-version": "java",
    ".go-version": "go",
}
_USUAL_NAME = {"nodejs": "node", "golang": "go"}


def _pins(name: str, versions: list[str]) -> Iterator[Requirement]:
    for version in versions:
        # A distribution's name may come first, as in `temurin-21`.
        number = re.sub(r"^[a-z]+-(?=\d)", "", version)
        yield requirement(_USUAL_NAME.get(name, name), number, "pinned")


def _version_file(manifests: Manifests, path: str) -> Iterator[Requirement]:
    versions = [found[0] for found in matches(r"^[^#\s]+", manifests.text(path))]
    return _pins(_PINNED_BY[path.rpartition("/")[2]], versions)


def _tool_list(manifests: Manifests, path: str) -> Iterator[Requirement]:
    for found in matches(r"^([\w-]+)[ =]+([^#\n]+)", manifests.text(path)):
        yield from _pins(found[1], found[2].split())


def _mise(manifests: Manifests, path: str) -> Iterator[Requirement]:
    for name, wanted in table(manifests.toml(path), "tools").items():
        yield from _pins(name, strings(table(wanted).get("version", wanted)))


READERS = [
    ManifestReader(tuple(_PINNED_BY), _version_file),
    ManifestReader((".tool-versions", ".sdkmanrc"), _tool_list),
    ManifestReader(("mise.toml", ".mise.toml"), _mise),
]
