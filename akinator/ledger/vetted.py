"""The ledger as an agent may look things up in it. This is not part of the public API."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import akinator
from akinator.agents import context_text, vetting
from akinator.ledger import Ledger
from akinator.model.errors import Refusal


class VettedLedger(Ledger):
    """A ledger whose look-ups show a worker nothing that no supervisor has reviewed."""

    def search(self, text: str, *, limit: int = 20) -> akinator.Found:
        return self._read(vetting.vetted_search, text, limit=limit)

    def show(self, record: str) -> akinator.Shown:
        return self._read(vetting.vetted_show, record)

    def graph(self, record: str = "") -> akinator.Graph:
        return self._read(vetting.vetted_graph, record)

    def evolve(self, *rules: str) -> akinator.Brief:
        return self._read(vetting.vetted_evolve, *rules)

    def warning_of_unread_rules(self) -> str:
        """Return a paragraph on the rule files that could not be read, or "" if all could.

        It speaks of the files as the last call saw them, and so need not list them again.
        """
        return self._call(context_text.warning_of_unread_rules, refresh=False)

    @contextmanager
    def _explaining_refusal(self) -> Iterator[None]:
        try:
            with super()._explaining_refusal():
                yield
        except Refusal as refusal:
            raise vetting.vetted_refusal(self._context, refusal) from None
