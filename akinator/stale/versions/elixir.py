"""What `mix.exs` asks for."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests
from akinator.stale.versions.protocol import ManifestReader, Requirement, matches, requirement


def _mix(manifests: Manifests, path: str) -> Iterator[Requirement]:
    text = manifests.text(path)
    for found in matches(r'^[ \t]*elixir: "([^"]+)"', text):
        yield requirement("elixir", found[1], "supported")
    for found in matches(r'^[ \t]*\{:(\w+), "([^"]+)"', text):
        yield requirement(found[1], found[2])


READERS = [ManifestReader(("mix.exs",), _mix)]
