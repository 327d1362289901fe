"""Harm done on purpose to a scratch ledger, to see whether the store comes through it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from akinator.store import disk
from akinator.store.location import LAST_LOG, Location
from akinator.store.workspace import Workspace


def cut_power(location: Location) -> None:
    """Leave what the worst power cut would: half a line at the end of each log, and no index."""
    for path in location.root.rglob("*.jsonl"):
        disk.append(path, b'{"id":')
    shutil.rmtree(location.state, ignore_errors=True)


@contextmanager
def failing_saves(location: Location, folder: str) -> Iterator[None]:
    """Make the system refuse every write of the store under a folder."""
    # Without this note the next append starts a new log file, so it needs a draft too.
    (location.state / LAST_LOG).unlink(missing_ok=True)
    # A folder takes the name of each draft. Taking permissions away would not stop root.
    workspace = Workspace(location, is_state_writable=True)
    obstacles = [workspace.draft_for(path) for path in (location.root / folder).glob("**/")]
    for obstacle in obstacles:
        obstacle.mkdir()
    try:
        yield
    finally:
        for obstacle in obstacles:
            obstacle.rmdir()
