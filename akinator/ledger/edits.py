"""The methods of `Ledger` that hold a coding agent's edits to what rules forbid."""

from __future__ import annotations

from collections.abc import Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list


class EditMethods(LedgerBase):
    """A coding agent's edits."""

    def vet_edit(self, file: str, *, before: str, after: str) -> akinator.Told:
        """Return a `denial` if an edit would add what a rule forbids, and is not waived.

        :param file: The file, which need not exist.
        :param before: Its text before the edit.
        :param after: Its text after the edit.
        """
        from akinator.agents import guarding

        return self._read(guarding.vet, file, before, after)

    def review_edit(self, session: str, file: str | Sequence[str]) -> akinator.Told:
        """Return what an edited file has gained since the last commit that a rule forbids.

        A conversation is told of each line once.

        :param session: The agent's id for the conversation.
        :param file: The file, or files, that the agent has changed.
        """
        from akinator.agents import guarding

        return self._read(guarding.review, session, as_list(file))
