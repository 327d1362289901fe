"""Reading more of the log than memory should hold."""

from collections.abc import Iterator
from typing import Any

import msgspec

from akinator.store.connection import ATTEMPTS, FAILURES, index_fault
from akinator.store.index import Index
from akinator.store.log import Log


def records(
    index: Index, record_type: str | None, record_id: str | None
) -> Iterator[dict[str, Any]]:
    """Return the records that match now, which are read a page at a time as they are iterated.

    No cursor stays open between pages, so the caller may write, open a batch or scrub meanwhile.
    """
    pages = Log(index).pages(record_type, record_id)
    return (record for page in pages for record in _read_page(index, page))


def _read_page(index: Index, page: str) -> list[dict[str, Any]]:
    """Return a page's records. Their operation has returned, so a broken index is mended here."""
    for _ in range(ATTEMPTS):
        try:
            return [msgspec.json.decode(line) for line in Log(index).page(page)]
        except FAILURES as error:
            trouble = error
            index.recover(error)
    raise index_fault(trouble) from trouble
