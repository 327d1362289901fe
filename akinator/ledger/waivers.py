"""The methods of `Ledger` for waivers."""

from __future__ import annotations

from akinator.ledger.base import LedgerBase
from akinator.model.results import Recorded


class WaiverMethods(LedgerBase):
    """Waivers."""

    def waive(self, place: str, *, why: str) -> Recorded:
        """Record that the findings on one line may stand, until that line changes.

        :param place: The line, as `FILE:LINE`.
        :param why: The reason, for the log.
        """
        from akinator.checks import waiving

        return self._write(waiving.waive, place, why=why)
