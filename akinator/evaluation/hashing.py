"""The hashes by which a receipt shows that two runs had the same inputs and the same results."""

import hashlib
from pathlib import Path

import msgspec


def hash_of(*parts: object) -> str:
    """Return a hash of values as JSON. The order of their keys does not count."""
    encoded = msgspec.json.encode(parts, order="sorted")
    return f"sha256:{hashlib.sha256(encoded).hexdigest()}"


def hash_of_file(path: Path) -> str:
    """Return a hash of a file's exact bytes."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
