"""The methods of `Ledger` for setting up and syncing."""

from __future__ import annotations

import akinator
from akinator.ledger.base import LedgerBase


class SetupMethods(LedgerBase):
    """Setting up and syncing."""

    def init(self, *, hooks: bool = False) -> list[str]:
        """Set the repository up, and return a sentence for each thing that was done.

        It writes the settings, makes git see the ledger's folders, and folds the log in diffs. It
        is safe to repeat.

        :param hooks: Also add the hook to the coding agent's settings.
        """
        from akinator.setup import repository

        return self._write(repository.init, hooks=hooks)

    def sync(self) -> akinator.Synced:
        """Copy the outbox and workers' proposals into this tree.

        What the default branch holds is then released from the outbox.
        """
        from akinator.store import syncing

        return self._write(syncing.sync)

    def scrub(self) -> None:
        """Remove every copy that the clone keeps of text that you took out of the ledger's files.

        The next call builds the index again. Git's history is left as it is.
        """
        from akinator.store import scrubbing

        self._write(scrubbing.scrub)
