"""Harm done on purpose to a scratch ledger, to see the store through it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from akinator.store import disk
from akinator.store.location import LAST_LOG, Place
from akinator.store.workspace import Workspace


def crash(place: Place) -> None:
    """What the worst power cut leaves: half a line at the end of each log file, and no index."""
    for path in place.root.rglob("*.jsonl"):
        disk.append(path, b'{"id":')
    shutil.rmtree(place.state, ignore_errors=True)


@contextmanager
def failing_saves(place: Place, folder: str) -> Iterator[None]:
    """The system refuses every write under the folder, even root's, since a folder takes the name of each draft."""
    (place.state / LAST_LOG).unlink(missing_ok=True)  # so that an append needs a draft too
    workspace = Workspace(place, is_state_writable=True)
    blocks = [workspace.draft_for(path) for path in (place.root / folder).glob("**/")]
    for block in blocks:
        block.mkdir()
    try:
        yield
    finally:
        for block in blocks:
            block.rmdir()
