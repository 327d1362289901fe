"""What can be learned about an event without importing the ledger."""

import json
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from akinator.agents.hooks import protocol
from akinator.agents.memory_files import memory_file
from akinator.hook import ledgers
from akinator.store.finding import LedgerFolders

if TYPE_CHECKING:
    from akinator.agents.scope_table import ScopeTable


class Glance:
    """One look at an event's ledgers and conversation. It takes no lock, and writes nothing."""

    def __init__(self, event: protocol.HookEvent) -> None:
        self.event = event
        self._roots_by_file: dict[str, list[str]] = {}

    @property
    def home(self) -> LedgerFolders | None:
        """The ledger that keeps what belongs to the conversation as a whole."""
        return next(reversed(self._conversing), None)

    @cached_property
    def state(self) -> dict[str, Any]:
        """The fields of the conversation's `Remembered`. There are none while it is written."""
        if self.home is None:
            return {}
        try:
            with open(memory_file(self.home.shared, self.event.session), "rb") as stream:
                fields = json.load(stream)
        except (OSError, ValueError):
            return {}
        return fields if isinstance(fields, dict) else {}

    @property
    def holds_text(self) -> bool:
        """Whether some text waits until this event's agent can take it."""
        return bool(self.state.get("held", {}).get(self.event.subagent))

    @cached_property
    def table(self) -> "ScopeTable | None":
        """The home ledger's table of scopes. It may be out of date."""
        from akinator.agents.scope_table import read_table

        return self.home and read_table(self.home.state)

    @cached_property
    def is_table_current(self) -> bool:
        """Whether no record has changed since the table was made."""
        return bool(self.home and self.table and self.table.is_current(self.home.root))

    def roots_for(self, step: protocol.Step) -> list[str]:
        """Return the root of each ledger that a step is put to, nearest first."""
        files = files_of(step)
        if not files or ledgers.named_root(self.event):
            return [ledger.root for ledger in self._conversing]
        return list(dict.fromkeys(root for file in files for root in self._roots_above(file)))

    def paths_in_table(self, step: protocol.Step) -> list[str] | None:
        """Return a step's files as paths from the root, or None if the table cannot speak for them.

        It cannot for a file behind a link, in a nested ledger, or below a guide that it lacks.
        """
        if self.home is None or self.roots_for(step) != [self.home.root]:
            return None
        root = self.home.root
        paths = []
        for file in files_of(step):
            if not file.startswith(root + os.sep) or os.path.realpath(file) != file:
                return None
            paths.append(file.removeprefix(root + os.sep).replace("\\", "/"))
        if self.table and all(self.table.covers(root, path) for path in paths):
            return paths
        return None

    def _roots_above(self, file: str) -> list[str]:
        if file not in self._roots_by_file:
            self._roots_by_file[file] = list(ledgers.roots_above(file, self._own))
        return self._roots_by_file[file]

    @cached_property
    def _own(self) -> list[LedgerFolders]:
        return ledgers.own_ledgers(self.event)

    @cached_property
    def _conversing(self) -> list[LedgerFolders]:
        return ledgers.conversing_ledgers(self.event, self._own)


def files_of(step: protocol.Step) -> tuple[str, ...]:
    """Return the files that a step reads or changes."""
    if isinstance(step, protocol.FileAccess | protocol.EndedEdit):
        return step.files
    if isinstance(step, protocol.PlannedEdit):
        return tuple(edit.file for edit in step.edits)
    return ()
