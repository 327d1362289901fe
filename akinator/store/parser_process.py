"""The program that parses Markdown files on another core, for `parsing_ahead`.

It reads one `Assignment` from stdin, and writes a `ParsedFile` for each file. Both are MessagePack,
and each `ParsedFile` follows its own length.
"""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from msgspec import DecodeError, Struct, msgpack

from akinator.model import garbage
from akinator.store import file_bytes, schema

_LENGTH = struct.Struct("!I")


class Assignment(Struct):
    """The files to parse, by path from the root and with the kind of each."""

    signature: int  # of the code that asks
    root: bytes  # as the system has it, which need not be UTF-8
    kinds: dict[str, str]


class ParsedFile(Struct, array_like=True, gc=False):
    """A file's rows, which stay encoded so that they take little memory while they wait."""

    path: str
    digest: bytes
    encoded_rows: bytes


def main() -> None:
    """Parse the assigned files, unless another installation of akinator has assigned them."""
    garbage.collect_seldom()
    from akinator.store.document_rows import rows_of

    assignment = msgpack.decode(sys.stdin.buffer.read(), type=Assignment)
    if assignment.signature != schema.index_signature():
        return
    root = Path(os.fsdecode(assignment.root))
    for path, kind in assignment.kinds.items():
        content = file_bytes.read(root, path, kind)
        # The process that asked will meet the trouble too, and report it.
        if content.trouble:
            continue
        rows = rows_of(path, kind, content.raw)
        digest = file_bytes.digest_of(content.raw, kind)
        message = msgpack.encode(ParsedFile(path, digest, msgpack.encode(rows)))
        sys.stdout.buffer.write(_LENGTH.pack(len(message)) + message)


def received(output: IO[bytes]) -> Iterator[ParsedFile]:
    """Yield the files in a process's output, up to where it ends or is cut off."""
    with suppress(struct.error, DecodeError):
        while True:
            [length] = _LENGTH.unpack(output.read(_LENGTH.size))
            yield msgpack.decode(output.read(length), type=ParsedFile)
