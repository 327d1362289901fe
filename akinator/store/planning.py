"""Deciding which log lines a change writes, and into which files."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from akinator.model.config import Config
from akinator.store import copies, outbox
from akinator.store.appender import Appender, as_content
from akinator.store.git import Git
from akinator.store.landing import Append
from akinator.store.log import Log
from akinator.store.staging import Staging
from akinator.store.workspace import Workspace

# The outbox holds no record with such an id, so citing one needs no look at the log.
_DOCUMENT_PREFIXES = ("rule/", "failure/", "k-")


class AppendPlan(NamedTuple):
    """The appends of a change, checked and ready to write."""

    appends: list[Append]
    log_file: str  # where the tree's lines go, if there are any
    from_outbox: list[bytes]  # those of them that are copies


class AppendPlanner:
    """Plans the appends of a change. It writes nothing, and may raise Refusal."""

    def __init__(
        self, git: Git, log: Log, config: Callable[[], Config], now: Callable[[], datetime]
    ) -> None:
        self._git = git
        self._log = log
        self._config = config
        self._now = now

    def plan(self, workspace: Workspace, staging: Staging, folder: str) -> AppendPlan:
        """Return the appends for the staged lines, and for the outbox's lines that they cite.

        :param folder: The folder of the tree's log.
        """
        brought = self._lines_to_bring(workspace, staging)
        staged_for_tree = staging.lines("log")
        tree_lines = brought + [staged.line for staged in staged_for_tree]
        from_outbox = brought + [staged.line for staged in staged_for_tree if staged.is_from_outbox]
        outbox_lines = [staged.line for staged in staging.lines("outbox")]

        appends = []
        log_file = ""
        if tree_lines:
            appender = Appender.for_tree(workspace, self._git, folder, self._now())
            log_file = appender.target.file
            appends.append(Append(appender, as_content(tree_lines)))
        # Other work trees read the outbox at once, so it comes last, when nothing is left to fail.
        if outbox_lines:
            appender = Appender.for_outbox(workspace, self._now())
            appends.append(Append(appender, as_content(outbox_lines)))
        return AppendPlan(appends, log_file, from_outbox)

    def tree_appender(self, workspace: Workspace) -> Appender:
        """Return an appender for the tree's log."""
        return Appender.for_tree(workspace, self._git, self._config().folders.log, self._now())

    def _lines_to_bring(self, workspace: Workspace, staging: Staging) -> list[bytes]:
        """Return the outbox's lines without which the staged writes could not be understood."""
        location = workspace.location
        cited = [name for name in staging.cited() if not name.startswith(_DOCUMENT_PREFIXES)]
        if not cited or location.outbox is None:
            return []
        if not location.outbox.exists() and not staging.lines("outbox"):
            return []
        removals = copies.Removals(location, self._git, self._log, self._config().folders.log)
        return removals.merely_lacking(outbox.lacking_behind(self._log, cited))
