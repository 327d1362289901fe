"""What `composer.json` asks for."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests, table
from akinator.stale.versions.protocol import ManifestReader, Requirement
from akinator.stale.versions.ranges import parse_ranges


def _composer(manifests: Manifests, path: str) -> Iterator[Requirement]:
    for section in ("require", "require-dev"):
        for name, version in table(manifests.json(path), section).items():
            ranges = parse_ranges(str(version), short_tilde=True)
            yield Requirement(
                name, str(version), "supported" if name == "php" else "library", ranges
            )


READERS = [ManifestReader(("composer.json",), _composer)]
