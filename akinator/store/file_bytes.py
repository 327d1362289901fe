"""Reading the bytes of a listed file, within the limits on size."""

import io
import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

from akinator.model import limits
from akinator.model.findings import Finding
from akinator.model.hashing import blake2b
from akinator.store.scanning import ESCAPES


class FileBytes(NamedTuple):
    """A file's bytes, or why it has none."""

    raw: bytes
    trouble: Finding | None = None


def read(root: Path, path: str, kind: str) -> FileBytes:
    """Read a file, with no more of an oversized one than shows that it is."""
    if kind == ESCAPES:
        message = (
            "This link is broken or leads outside the root, so it was not read. "
            "Put the file itself here."
        )
        return FileBytes(b"", Finding("outside-root", "warning", path, 1, message))
    try:
        with open(os.path.join(root, path), "rb") as stream:
            if os.fstat(stream.fileno()).st_size <= limits.MARKDOWN_BYTES:
                return FileBytes(stream.read())
            if kind == "log":
                return FileBytes(_with_long_lines_cut(stream))
            return FileBytes(stream.read(limits.MARKDOWN_BYTES + 1))
    except OSError as error:
        message = f"The file cannot be read: {error.strerror}. Mend its permissions or its name."
        return FileBytes(b"", Finding("unreadable", "error", path, 1, message))


def digest_of(content: bytes | memoryview, kind: str) -> bytes:
    """Hash a file with its kind, since the same bytes read in another way are another record."""
    return blake2b(content, digest_size=16, person=kind.encode()).digest()


def _with_long_lines_cut(stream: BinaryIO) -> bytes:
    longest = 2 * limits.LOG_LINE_BYTES
    kept = io.BytesIO()
    while line := stream.readline(longest):
        kept.write(line)
        if len(line) == longest and not line.endswith(b"\n"):
            _skip_rest_of_line(stream, longest)
            kept.write(b"\n")
    return kept.getvalue()


def _skip_rest_of_line(stream: BinaryIO, step: int) -> None:
    while part := stream.readline(step):
        if part.endswith(b"\n"):
            return
