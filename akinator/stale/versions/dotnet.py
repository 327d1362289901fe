"""The SDK, target frameworks and packages of .NET projects."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests, strings, table
from akinator.stale.versions.protocol import ManifestReader, Requirement, matches, requirement

_NAMES = ("*.csproj", "*.fsproj", "Directory.Build.props", "Directory.Packages.props")
_PACKAGE = r'<Package(?:Reference|Version) Include="([^"]+)" Version="([^"]+)"'


def _project(manifests: Manifests, path: str) -> Iterator[Requirement]:
    text = manifests.text(path)
    for frameworks in matches(r"<TargetFrameworks?\b[^>]*>([^<]*)", text):
        for found in matches(r"\bnet(?:coreapp)?(\d+\.\d+)", frameworks[1]):
            yield requirement("dotnet", found[1], "pinned")
    for found in matches(_PACKAGE, text):
        yield requirement(found[1], found[2])


def _sdk(manifests: Manifests, path: str) -> Iterator[Requirement]:
    for version in strings(table(manifests.json(path), "sdk").get("version")):
        yield requirement("dotnet", version, "pinned")


READERS = [ManifestReader(_NAMES, _project), ManifestReader(("global.json",), _sdk)]
