"""Reading more of the log than memory should hold."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from akinator.store.index import ATTEMPTS, FAILURES, Index, index_fault
from akinator.store.log import Log


def records(
    index: Index, record_type: str | None, record_id: str | None
) -> Iterator[dict[str, Any]]:
    """They are read after their operation has returned, so an index that fails midway is mended here."""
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
