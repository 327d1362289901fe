"""The methods of `Ledger` for lineage, search and orientation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from os import PathLike
from typing import Any

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.choices import (
    EntryType,
)
from akinator.model.results import Recorded


class LookupMethods(LedgerBase):
    """Lineage, search and orientation."""

    def graph(self, record: str = "") -> akinator.Graph:
        """Return all rules and failures with their chains, or the lineage of one record.

        :param record: The record whose origins and consequences are wanted.
        """
        from akinator.lineage import graph

        return self._read(graph.graph, record)

    def inventory(self, *, refresh: bool = True) -> akinator.Inventory:
        """Return how many rule files of each source are read, and which files are skipped.

        :param refresh: False describes the files as the last call saw them, which costs less.
        """
        from akinator.store.inventory import inventory

        return self._call(inventory, refresh=refresh)

    def show(self, record: str) -> akinator.Shown:
        """Return one record, with today's status of everything that it cites.

        :param record: The id of any record.
        """
        from akinator.lineage import show

        return self._read(show.show, record)

    def search(self, text: str, *, limit: int = 20) -> akinator.Found:
        """Find the best files, and then the latest log records, that hold some words.

        :param text: Words, in any inflection. Records that hold them all come first.
        :param limit: The most files to return, and the most log records.
        """
        from akinator.lineage import search

        return self._read(search.search, text, limit=limit)

    def log(self, *, type: EntryType | None = None, id: str = "") -> Iterator[dict[str, Any]]:
        """Return the log's records, folded and oldest first. They are read as you iterate.

        :param type: Only the records of this type.
        :param id: Only the record with this id.
        """
        from akinator.decisions import journal

        return self._read(journal.log, type=type or "", id=id)

    def ids(self, typed: str, types: str | Sequence[str] = ()) -> list[tuple[str, str]]:
        """List ids with their titles for a shell to complete. Old log records are left out.

        :param typed: The start of an id.
        :param types: Only records of these types, such as `rule` or `decision`.
        """
        from akinator.lineage import search

        return self._read(search.ids_starting, typed, as_list(types))

    def first_look(self) -> akinator.FirstLook:
        """Return what was read, the few things most worth attention, and the next commands."""
        from akinator.orient import first_look

        return self._read(first_look.first_look)

    def orient(self) -> akinator.Orientation:
        """List what needs attention, each item with commands that would settle it."""
        from akinator.orient import orient

        return self._read(orient.orient)

    def signals(self) -> list[akinator.Signal]:
        """List what keeps being seen and that nothing explains, the most frequent first.

        A key counts once it was seen three times, by two writers or on two days. A failure counts
        once it was seen twice.
        """
        from akinator.orient import signals

        return self._read(signals.signals)

    def mark_noise(self, records: str | Sequence[str], *, why: str) -> Recorded:
        """Record that something is not worth a lesson, as far as it has been seen.

        :param records: Observations, failures or resolved problems.
        :param why: The reason, for the log.
        """
        from akinator.orient import noise

        return self._write(noise.mark, as_list(records), why=why)

    def dashboard_data(self) -> akinator.Dashboard:
        """Return all that the dashboard shows, with secrets redacted."""
        from akinator.dashboard import data

        return self._read(data.dashboard)

    def write_dashboard(self, file: str | PathLike[str]) -> akinator.Dashboard:
        """Write the dashboard as one HTML page that works offline, and return what it shows.

        :param file: Where to write it. Anything there but an earlier dashboard is refused.
        """
        from akinator.dashboard import page

        return self._read(page.write, file)
