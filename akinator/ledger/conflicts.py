"""The methods of `Ledger` for conflicts."""

from __future__ import annotations

import akinator
from akinator.ledger.base import LedgerBase
from akinator.model.results import Recorded


class ConflictMethods(LedgerBase):
    """Conflicts."""

    def conflicts(self, *, since: str | None = None, possible: int = 0) -> akinator.Report:
        """Find the conflicts between rules in force that nobody has dismissed.

        :param since: A git ref. Only what is new since the merge base with it is reported.
        :param possible: The number of weaker matches to list as well.
        """
        from akinator.conflicts import report

        return self._read(report.find, since=since, possible=possible)

    def dismiss(
        self, one: str, other: str, *, why: str, adr: str = "", match: str = ""
    ) -> Recorded:
        """Record that two rules can live together, until either mandate or scope changes.

        :param one: One of the two rules.
        :param other: The other rule.
        :param why: The reason, for the log.
        :param adr: The file of the decision record that explains it.
        :param match: The key of one match. Without it, all their matches are dismissed.
        """
        from akinator.conflicts import dismissals

        return self._write(dismissals.dismiss, one, other, why=why, adr=adr, match=match)

    def confirm_conflict(self, one: str, other: str, *, why: str, match: str = "") -> Recorded:
        """Make a weaker match a conflict, until either mandate or scope changes.

        :param one: One of the two rules.
        :param other: The other rule.
        :param why: The reason, for the log.
        :param match: The key of the match, which is needed if the rules have several.
        """
        from akinator.conflicts import confirmations

        return self._write(confirmations.confirm, one, other, why=why, match=match)

    def repeated_dismissals(self) -> list[akinator.Repeated]:
        """List the kinds of match that were dismissed at least twice, the most frequent first."""
        from akinator.conflicts import dismissals

        return self._read(dismissals.repeated)
