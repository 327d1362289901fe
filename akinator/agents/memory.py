"""What the hook remembers of each conversation between calls.

It is kept outside the work tree. If it is lost, the agent only hears some records again.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from akinator.agents.memory_files import MEMORY_FOLDER, memory_file
from akinator.agents.watch_state import Watch
from akinator.store import disk
from akinator.store.location import Location

MAIN_AGENT = ""

_DAY_SECONDS = 24 * 3600
_KEPT_SECONDS = 60 * _DAY_SECONDS
# Its time is that of the last search for old conversations. No session's file has a dot first.
_LAST_SWEEP = ".swept"

# Record ids, each with the digest of its wording, so that a reworded record counts as new.
Digests = dict[str, str]


class Remembered(msgspec.Struct):
    """One conversation's state."""

    start: str = ""
    briefing: str = ""
    briefed: Digests = {}  # the records in the briefing
    given: list[str] = []  # what the start carried when it was last briefed
    known: dict[str, Digests] = {}  # for each agent, what it need not hear of again
    warned: dict[str, list[str]] = {}  # for each agent, the unread files that it was told of
    held: dict[str, list[str]] = {}  # for each agent, texts that wait until it can take them
    reported: list[str] = []  # digests of the troubles and violations that were reported
    watch: Watch | None = None


@contextmanager
def remembered(location: Location, session: str) -> Iterator[Remembered]:
    """Yield a conversation's state, and save it if the block changes it and succeeds.

    An agent's parallel calls take turns.
    """
    path = Path(memory_file(str(location.shared), session))
    lock = path.with_suffix(".lock")
    with disk.locked(lock):
        try:
            state = msgspec.json.decode(path.read_bytes(), type=Remembered)
        except (FileNotFoundError, ValueError, msgspec.DecodeError):
            state = Remembered()
        before = msgspec.json.encode(state)
        yield state
        after = msgspec.json.encode(state)
        if after != before:
            path.write_bytes(after)
            # `forget_old` must not take the lock of a conversation that goes on.
            lock.touch()


def forget_old(location: Location) -> None:
    """Remove the state of conversations that ended long ago.

    It looks once a day, since a thousand conversations would add 10 ms to each new one.
    """
    folder = location.shared / MEMORY_FOLDER
    last_sweep = folder / _LAST_SWEEP
    now = time.time()
    # Another conversation may be doing the same.
    with suppress(OSError):
        if last_sweep.exists() and last_sweep.stat().st_mtime > now - _DAY_SECONDS:
            return
        last_sweep.touch()
        for entry in os.scandir(folder):
            if entry.stat().st_mtime < now - _KEPT_SECONDS:
                os.unlink(entry)
