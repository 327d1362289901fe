"""The versions of Java, Kotlin, Spring Boot and Gradle, where a build file spells them out."""

from collections.abc import Iterator

from akinator.stale.manifests import Manifests
from akinator.stale.versions.protocol import (
    ManifestReader,
    Requirement,
    at_least,
    matches,
    requirement,
)

# Java 8 is also written 1.8.
_JAVA = r"(?:1[._])?(\d+)"
_NUMBER = r"(\d[\d.]*)"
_JAVA_TARGET = (
    r"(?:<(?:java\.version|maven\.compiler\.(?:release|source|target)|release)>"
    r"""|JavaVersion\.VERSION_|JVM_|(?:sourceCompatibility|jvmTarget|\.release) *= *["']?)"""
    + _JAVA
)
_PATTERNS = {
    "java": [
        rf"(?:JavaLanguageVersion\.of\(|jvmToolchain\(){_JAVA}",
    ],
    "kotlin": [
        rf"<kotlin\.version>{_NUMBER}",
        rf"""(?:kotlin\("\w+"\)|org\.jetbrains\.kotlin\.\w+["']\)?) version ["']{_NUMBER}""",
        rf"""^kotlin *= *"{_NUMBER}""",
    ],
    "spring-boot": [
        rf"<artifactId>spring-boot-starter-parent</artifactId>\s*<version>{_NUMBER}",
        rf"""org\.springframework\.boot["']\)? version ["']{_NUMBER}""",
        rf"""(?i:^spring-?boot\w* *= *"|<spring-boot\.version>){_NUMBER}""",
    ],
    "gradle": [rf"^distributionUrl=.*/gradle-{_NUMBER}"],
}
_NAMES = (
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "libs.versions.toml",
    "gradle-wrapper.properties",
)


def _build_file(manifests: Manifests, path: str) -> Iterator[Requirement]:
    text = manifests.text(path)
    for found in matches(_JAVA_TARGET, text):
        yield at_least("java", found[1])
    for name, patterns in _PATTERNS.items():
        for pattern in patterns:
            for found in matches(pattern, text):
                yield requirement(name, found[1].rstrip("."), "pinned")


READERS = [ManifestReader(_NAMES, _build_file)]
