"""What a `Gemfile`, its lock file and a gemspec ask for."""

import re
from collections.abc import Iterator

from akinator.stale.manifests import Manifests
from akinator.stale.versions.protocol import ManifestReader, Requirement, matches, requirement

_VERSIONS = r"""((?:,?[ ]*["'][^"'\n]+["'])*)"""


def _versions(quoted: str) -> str:
    return re.sub(r"""["']""", "", quoted).strip(", ")


def _gemfile(manifests: Manifests, path: str) -> Iterator[Requirement]:
    text = manifests.text(path)
    for found in matches(rf"""^[ \t]*gem ["']([\w-]+)["']{_VERSIONS}""", text):
        yield requirement(found[1], _versions(found[2]))
    for found in matches(rf"(?:^ruby |\.required_ruby_version *= *){_VERSIONS}", text):
        if found[1]:
            yield requirement("ruby", _versions(found[1]), "supported")


def _lock(manifests: Manifests, path: str) -> Iterator[Requirement]:
    for found in matches(r"^ {4}([\w-]+) \((\d[\d.]*\d)", manifests.text(path)):
        yield requirement(found[1], found[2], "pinned")


READERS = [
    ManifestReader(("Gemfile", "*.gemspec"), _gemfile),
    ManifestReader(("Gemfile.lock",), _lock),
]
