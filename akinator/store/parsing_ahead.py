"""Having other cores parse Markdown files before the first index comes to them.

The index takes the files from the front, and other processes take them from the back. The index
never waits: it parses a file itself unless the rows are there already. So a process that is slow,
dies or cannot start costs only time.

`multiprocessing` would either fork a caller that has threads, or run the caller's script again.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from msgspec import msgpack

from akinator.store import schema
from akinator.store.file_bytes import digest_of
from akinator.store.parser_process import Assignment, ParsedFile, received
from akinator.store.scanning import Listing

# `-P` keeps the current folder, which is the user's repository, from being imported.
_ARGUMENTS = ("-P", "-c", "from akinator.store.parser_process import main; main()")
# Each file costs as much as this many more bytes of text.
_BYTES_FOR_A_FILE = 2000
# Parsing this much takes about twice as long as starting a process.
_BYTES_FOR_A_PROCESS = 1_000_000
# Parsing a file takes four times as long as inserting it, so more could not be kept up with.
_MOST_PROCESSES = 4
# The thread that reads a process's output seldom has the interpreter, so it reads much at a time.
_READ_BUFFER_BYTES = 1024 * 1024


class ParsedAhead(ExitStack):
    """The rows of the files that other processes have parsed so far.

    Entering the block starts as many processes as the files are worth, which is often none.
    Leaving it ends them.
    """

    def __init__(self, root: Path, listings: Iterable[Listing]) -> None:
        super().__init__()
        self._root = os.fsencode(root)
        # This is the order in which the index reads them.
        self._files = {path: listing[path] for listing in listings for path in sorted(listing)}
        self._parsed: dict[str, ParsedFile] = {}

    def __enter__(self) -> Self:
        files = self._files
        work = sum(stamp.size + _BYTES_FOR_A_FILE for stamp in files.values())
        spare_cores = (os.cpu_count() or 1) - 1
        processes = min(work // _BYTES_FOR_A_PROCESS, spare_cores, _MOST_PROCESSES)
        # A name that is not UTF-8 cannot be sent, and the index reports its file as unreadable.
        last_first = list(filter(str.isprintable, reversed(files)))
        for first in range(processes):
            kinds = {path: files[path].kind for path in last_first[first::processes]}
            # The system may have no process or no thread to spare.
            with suppress(OSError, RuntimeError):
                self._start(Assignment(schema.index_signature(), self._root, kinds))
        return self

    def take(self, path: str, kind: str, content: bytes) -> bytes | None:
        """Return a file's encoded rows, if they are ready and were made from these very bytes."""
        parsed = self._parsed.get(path)
        if parsed is None or parsed.digest != digest_of(content, kind):
            return None
        del self._parsed[path]
        return parsed.encoded_rows

    def _start(self, assignment: Assignment) -> None:
        process = subprocess.Popen(
            [sys.executable, *_ARGUMENTS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=_READ_BUFFER_BYTES,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        threading.Thread(target=self._collect, args=(process, assignment), daemon=True).start()

    def _collect(self, process: "subprocess.Popen[bytes]", assignment: Assignment) -> None:
        """Hand a process its files, and keep what it sends until it ends or is ended."""
        assert process.stdin and process.stdout
        with suppress(OSError), process.stdout:
            with process.stdin:
                process.stdin.write(msgpack.encode(assignment))
            for parsed in received(process.stdout):
                self._parsed[parsed.path] = parsed
