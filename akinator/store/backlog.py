"""Finding rulings in a log that is too large for the hook to index.

Trials and waivers must hold in a fresh clone too. A search of the bytes finds their few lines.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from akinator.formats import loglines
from akinator.model.entries import Entry

_CHUNK_BYTES = 4 * 1024 * 1024


def decisions_in(files: Iterable[Path], classes: Iterable[str]) -> list[Entry]:
    """Return the decisions of some classes in these log files, oldest first."""
    names = b"|".join(re.escape(name.encode()) for name in classes)
    of_a_class = re.compile(rb'"class"\s*:\s*"(?:' + names + rb')"')
    found = {}
    for file in files:
        # A file that cannot be read is reported once a command indexes the log.
        with suppress(OSError):
            for line in _lines_matching(of_a_class, file):
                decoded = loglines.decode(line, lambda *finding: None)
                if decoded and decoded.entry.type == "decision" and decoded.entry.op == "new":
                    found[decoded.entry.id] = decoded.entry
    return sorted(found.values(), key=lambda entry: (entry.at, entry.id))


def _lines_matching(pattern: re.Pattern[bytes], file: Path) -> Iterator[bytes]:
    with file.open("rb") as stream:
        while chunk := stream.read(_CHUNK_BYTES) + stream.readline():
            if pattern.search(chunk):
                lines = chunk.removeprefix(BOM_UTF8).splitlines()
                yield from (line.strip() for line in lines if pattern.search(line))
