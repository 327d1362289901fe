"""Everything that a repository's manifests ask for, by the names that people write."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from akinator.model.paths import self_and_folders
from akinator.stale.manifests import Manifests
from akinator.stale.repository import Repository
from akinator.stale.versions import (
    cmake,
    dart,
    dotnet,
    elixir,
    go,
    jvm,
    machines,
    node,
    php,
    python,
    ruby,
    rust,
    toolchains,
)
from akinator.stale.versions.names import keys_of
from akinator.stale.versions.protocol import ManifestReader, Requirement

READERS = [
    *cmake.READERS,
    *dart.READERS,
    *dotnet.READERS,
    *elixir.READERS,
    *go.READERS,
    *jvm.READERS,
    *machines.READERS,
    *node.READERS,
    *php.READERS,
    *python.READERS,
    *ruby.READERS,
    *rust.READERS,
    *toolchains.READERS,
]
# The projects in such a folder are not the one that the rules above it describe.
_SAMPLES = re.compile(
    r"(?:^|/)_*(?:fixtures?|testdata|examples?|samples?|templates?|playground|vendor)_*/"
)


class Declaration(NamedTuple):
    """A requirement, and the manifest that makes it."""

    path: str
    requirement: Requirement


class DeclaredVersions:
    """The requirements of all manifests, read when they are first asked for."""

    def __init__(self, repository: Repository) -> None:
        self.manifests = Manifests(repository)
        # Many statements ask about the same old versions.
        self._versions: dict[tuple[Manifests, str], list[Requirement]] = {}

    @cached_property
    def readers(self) -> dict[str, ManifestReader]:
        """The reader of each manifest, the outermost manifest first."""
        found = {path: reader for reader in READERS for path in self.manifests.named(*reader.names)}
        return {path: found[path] for path in sorted(found, key=lambda path: path.count("/"))}

    @cached_property
    def by_key(self) -> dict[str, list[Declaration]]:
        """The declarations of each language, tool and library."""
        return self._read(fallbacks=True) | self._read(fallbacks=False)

    def _read(self, *, fallbacks: bool) -> dict[str, list[Declaration]]:
        by_key = defaultdict(list)
        for path, reader in self.readers.items():
            if reader.is_fallback != fallbacks:
                continue
            for requirement in reader.read(self.manifests, path):
                for key in keys_of(requirement.name):
                    by_key[key].append(Declaration(path, requirement))
        return dict(by_key)

    def governing(self, key: str, home: str) -> list[Declaration]:
        """Return the declarations within a page's folder, or else those in the folders above it."""
        declared = self.by_key.get(key, [])
        within = [found for found in declared if is_within(found.path, home)]
        above = set(self_and_folders(home))
        return within or [found for found in declared if posixpath.dirname(found.path) in above]

    def in_version(self, manifests: Manifests, path: str, key: str) -> list[Requirement]:
        """Return what some version of a manifest asks of one thing."""
        if (manifests, path) not in self._versions:
            self._versions[manifests, path] = list(self.readers[path].read(manifests, path))
        requirements = self._versions[manifests, path]
        return [requirement for requirement in requirements if key in keys_of(requirement.name)]


def is_within(path: str, home: str) -> bool:
    """Return whether a manifest belongs to the project in a folder."""
    prefix = f"{home}/" if home else ""
    return path.startswith(prefix) and not _SAMPLES.search(path.removeprefix(prefix))
