"""What the hook remembers of each conversation between calls. It is kept outside the work tree, and may be lost."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from akinator.model.ids import derived_name
from akinator.store import disk
from akinator.store.location import Place

T = TypeVar("T", bound=msgspec.Struct)

_KEPT_SECONDS = 60 * 24 * 3600


@contextmanager
def remembered(place: Place, session: str, shape: type[T]) -> Iterator[T]:
    """A conversation's state, saved if the block changes it and succeeds. An agent's parallel calls take turns."""
    path = _folder(place) / derived_name(session)
    with disk.locked(path.with_suffix(".lock")):
        try:
            state = msgspec.json.decode(path.read_bytes(), type=shape)
        except (FileNotFoundError, ValueError, msgspec.DecodeError):
            state = shape()
        before = msgspec.json.encode(state)
        yield state
        if (after := msgspec.json.encode(state)) != before:
            path.write_bytes(after)
            path.with_suffix(".lock").touch()


def forget_old(place: Place) -> None:
    with suppress(OSError):  # another conversation may be doing the same
        for entry in os.scandir(_folder(place)):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry)


def _folder(place: Place) -> Path:
    return place.shared / "conversations"
