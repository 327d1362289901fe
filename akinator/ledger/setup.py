"""The methods of `Ledger` for setting up and syncing."""

from __future__ import annotations

from collections.abc import Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.choices import AgentName


class SetupMethods(LedgerBase):
    """Setting up and syncing."""

    def init(
        self, *, hooks: bool = False, agents: AgentName | Sequence[AgentName] = ()
    ) -> list[str]:
        """Set the repository up, and return a sentence for each thing that was done.

        It writes the settings, makes git see the ledger's folders, and folds the log in diffs. It
        is safe to repeat.

        :param hooks: Also add the hook to the settings of each coding agent that the repository
            shows signs of.
        :param agents: Add the hook for these agents, and no others.
        """
        from akinator.setup import repository

        return self._write(repository.init, hooks=hooks, agents=as_list(agents))

    def sync(self) -> akinator.Synced:
        """Copy the outbox and workers' proposals into this tree.

        What the default branch holds is then released from the outbox.
        """
        from akinator.store import syncing

        return self._write(syncing.sync)

    def scrub(self, secrets: str | Sequence[str]) -> akinator.Scrubbed:
        """Remove secrets from every copy that akinator keeps, and list the files that have them.

        Your own files and git's history are left as they are. The next call builds the index again.

        :param secrets: The texts to remove, each of at least six characters.
        """
        from akinator.store import scrubbing

        return self._write(scrubbing.scrub, as_list(secrets))
