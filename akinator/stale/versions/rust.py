"""What `Cargo.toml` and `rust-toolchain.toml` ask for."""

import re
from collections.abc import Iterator

from akinator.stale.manifests import Manifests, strings, table
from akinator.stale.versions.protocol import (
    ManifestReader,
    Requirement,
    at_least,
    matches,
    requirement,
)

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")


def _cargo(manifests: Manifests, path: str) -> Iterator[Requirement]:
    document = table(manifests.toml(path))
    for part in (document, table(document, "workspace")):
        package = table(part, "package")
        for version in strings(package.get("rust-version")):
            yield at_least("rust", version)
        for edition in strings(package.get("edition")):
            yield requirement("edition", edition, "pinned")
        for section in _SECTIONS:
            for name, wanted in table(part, section).items():
                for version in strings(table(wanted).get("version", wanted)):
                    # Cargo reads a bare version as if a caret stood before it.
                    caret = re.sub(r"^(?=\d)", "^", version)
                    yield requirement(name, caret)._replace(written=version)


def _toolchain(manifests: Manifests, path: str) -> Iterator[Requirement]:
    for found in matches(r"""^(?:channel\s*=\s*["'])?(\d[\d.]*)""", manifests.text(path)):
        yield requirement("rust", found[1], "pinned")


READERS = [
    ManifestReader(("Cargo.toml",), _cargo),
    ManifestReader(("rust-toolchain.toml", "rust-toolchain"), _toolchain),
]
