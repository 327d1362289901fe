"""The commits that removed files. Each commit is compared with its parent once, and then kept."""

import os
import re
from collections.abc import Sequence
from threading import Thread

import msgspec

from akinator.stale.position import Position, answer_of
from akinator.store.context import Context

_NAME = "stale-removals"
# Only this many commits that remove a file are read, which bounds the time on a huge history.
_MOST_REMOVALS = 3000
_COMMITS_AT_ONCE = 10_000
# With its usual 96 MB, git unpacks the trees of 200,000 files again and again, and takes 1.4 to 2
# times as long.
_ROOM_FOR_TREES = ("-c", "core.deltaBaseCacheLimit=256m")
# A subject or a path may hold a separator too.
_RECORD_START = re.compile(rb"\x1e(?=[0-9a-f]{40,}\t)")


class _Walk(msgspec.Struct, frozen=True):
    """Git's record of each commit from `head` back. It is empty if the commit removed nothing."""

    head: str
    records: dict[str, bytes]


class RemovalLog:
    """Reads the log in a thread, so that git works while the caller does."""

    def __init__(self, ctx: Context, position: Position, command: Sequence[str]) -> None:
        """Start to read.

        :param command: A `git log` that opens each record with a separator, an id and a tab.
        """
        self._git = ctx.git
        self._index = ctx.index
        self._position = position
        self._command = command
        self._stored = ctx.index.recall(_NAME, _Walk, position.grafts) or _Walk("", {})
        self._walk: _Walk | None = None
        self._reader = Thread(target=self._read)
        self._reader.start()

    def records(self) -> list[str]:
        """Return the record of each commit that removed a file, latest first."""
        self._reader.join()
        if self._walk is None:
            return []
        records = [os.fsdecode(record) for record in self._walk.records.values() if record]
        return records[:_MOST_REMOVALS]

    def save(self) -> None:
        """Wait for git, and keep what it has read."""
        self._reader.join()
        if self._walk is not None and self._walk is not self._stored:
            self._index.remember(_NAME, self._walk, self._position.grafts)

    def _read(self) -> None:
        """Bring the stored walk to `HEAD`. If git fails, there is no walk."""
        head = self._position.head
        if head == self._stored.head:
            self._walk = self._stored
            return
        # A merge puts new commits among the old ones, so git is asked for the order each time.
        listed = answer_of(self._git, "rev-list", head, "--")
        if listed is None:
            return
        commits = listed.decode().split()
        records: dict[str, bytes] = {}
        removals = 0
        for start in range(0, len(commits), _COMMITS_AT_ONCE):
            batch = self._records_of(commits[start : start + _COMMITS_AT_ONCE])
            if batch is None:
                return
            records |= batch
            removals += sum(map(bool, batch.values()))
            if removals >= _MOST_REMOVALS:
                break
        self._walk = _Walk(head, records)

    def _records_of(self, commits: list[str]) -> dict[str, bytes] | None:
        """Return the records of these commits in their order, or None if git fails."""
        known = self._stored.records
        records = {commit: known.get(commit, b"") for commit in commits}
        unread = "".join(f"{commit}\n" for commit in commits if commit not in known)
        if not unread:
            return records
        command = (*_ROOM_FOR_TREES, *self._command, "--no-walk=unsorted", "--stdin")
        log = answer_of(self._git, *command, stdin=unread)
        if log is None:
            return None
        for record in _RECORD_START.split(log)[1:]:
            records[os.fsdecode(record.partition(b"\t")[0])] = record
        return records
