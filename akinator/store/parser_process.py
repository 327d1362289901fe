"""The program that parses Markdown files on another core, for `parsing_ahead`.

It reads one pickled `Assignment` from stdin, and writes a pickled `ParsedFile` for each file.
"""

import pickle
import sys
from pathlib import Path
from typing import NamedTuple

from akinator.model import garbage
from akinator.store import file_bytes, schema


class Assignment(NamedTuple):
    """The files to parse, by path from the root and with the kind of each."""

    signature: int  # of the code that asks
    root: Path
    kinds: dict[str, str]


class ParsedFile(NamedTuple):
    """A file's rows, which stay pickled so that they take little memory while they wait."""

    path: str
    digest: bytes
    pickled_rows: bytes


def main() -> None:
    """Parse the assigned files, unless another installation of akinator has assigned them."""
    garbage.collect_seldom()
    from akinator.store.document_rows import rows_of

    assignment: Assignment = pickle.load(sys.stdin.buffer)
    if assignment.signature != schema.index_signature():
        return
    for path, kind in assignment.kinds.items():
        content = file_bytes.read(assignment.root, path, kind)
        # The process that asked will meet the trouble too, and report it.
        if content.trouble:
            continue
        rows = rows_of(path, kind, content.raw)
        digest = file_bytes.digest_of(content.raw, kind)
        pickle.dump(ParsedFile(path, digest, pickle.dumps(rows)), sys.stdout.buffer)
