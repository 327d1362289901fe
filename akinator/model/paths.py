"""Paths from the root, as records hold them: with forward slashes, and "" for the root itself."""

from collections.abc import Iterator


def self_and_folders(path: str) -> Iterator[str]:
    """Yield a path and each folder above it: `a/b`, `a` and ""."""
    while path.strip("/"):
        yield path
        path = path.rpartition("/")[0]
    yield ""
