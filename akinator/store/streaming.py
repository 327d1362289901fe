"""Reading more of the log than memory should hold."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from akinator.store.index import ATTEMPTS, FAILURES, LOG, Index, index_fault
from akinator.store.log import Log


def records(
    index: Index, record_type: str | None, record_id: str | None
) -> Iterator[dict[str, Any]]:
    """Return the matching records, which are read as they are iterated."""
    # The operation has to know now what it read, to report the files that it could not.
    index.need(*LOG)
    return _stream(index, record_type, record_id)


def _stream(
    index: Index, record_type: str | None, record_id: str | None
) -> Iterator[dict[str, Any]]:
    """Yield the records. Their operation has returned, so a broken index is mended here."""
    given = 0
    for _ in range(ATTEMPTS):
        try:
            for line in islice(Log(index).stream(record_type, record_id), given, None):
                yield msgspec.json.decode(line)
                given += 1
            return
        except FAILURES as error:
            trouble = error
            index.recover(error)
    raise index_fault(trouble) from trouble
