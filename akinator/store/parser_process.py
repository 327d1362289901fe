"""The program that parses Markdown files on another core, for `parsing_ahead`.

It reads one pickled `Assignment` from stdin. For each file it writes a pickled pair: the file's
key, and its rows, which are pickled once more so that they take little memory while they wait.
"""

import gc
import os
import pickle
import sys
from typing import NamedTuple

from akinator.model.hashing import blake2b
from akinator.store import schema

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


class Assignment(NamedTuple):
    """The files to parse, by path from the root and with the kind of each."""

    signature: int  # of the code that asks
    root: str
    kinds: dict[str, str]


def key_of(path: str, kind: str, content: bytes) -> bytes:
    """Return a hash of all that a file's rows depend on."""
    return blake2b(repr((path, kind)).encode() + content, digest_size=16).digest()


def main() -> None:
    """Parse the assigned files, unless another installation of akinator has assigned them."""
    # Imports and records make many objects and few cycles.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    from akinator.store.document_rows import rows_of

    assignment: Assignment = pickle.load(sys.stdin.buffer)
    if assignment.signature != schema.index_signature():
        return
    for path, kind in assignment.kinds.items():
        try:
            with open(os.path.join(assignment.root, path), "rb", buffering=0) as stream:
                content = stream.readall()
        except OSError:
            # The process that asked will meet this too, and report it.
            continue
        rows = pickle.dumps(rows_of(path, kind, content))
        pickle.dump((key_of(path, kind, content), rows), sys.stdout.buffer)
