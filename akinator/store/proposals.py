"""Copies of the files that workers create, kept beside the outbox so they outlive a work tree.

Nothing reads a copy as a record. It becomes one only when `sync` writes it into a tree, as the
candidate or draft that its worker wrote.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import structs

from akinator.model.ids import derived_name
from akinator.store.location import Location
from akinator.store.staging import StagedFile

FOLDER = "proposals"


class Proposal(msgspec.Struct, frozen=True):
    """A worker's file, with the work trees that have had it."""

    name: str  # of the copy
    file: str
    kind: str  # how the file is read
    text: str
    # For each work tree, a digest of the text that it last had. It tells which side has changed.
    last_seen: dict[str, str] = {}
    is_edited: bool = False  # whether the text was changed after it was proposed

    def path(self, state_folder: Path) -> Path:
        """Return where the copy is kept."""
        return state_folder / FOLDER / f"{self.name}.json"

    def encoded(self) -> bytes:
        """Return the content of the copy."""
        return msgspec.json.encode(self)

    def was_in(self, location: Location) -> bool:
        """Return whether a work tree has had the file."""
        return location.work_tree_key in self.last_seen

    def was_seen_as(self, location: Location, text: str) -> bool:
        """Return whether this is the text that a work tree last had."""
        return self.last_seen.get(location.work_tree_key) == _digest(text)

    def seen_in(self, location: Location, text: str) -> "Proposal":
        """Return the proposal, noting the text that a work tree has now."""
        last_seen = self.last_seen | {location.work_tree_key: _digest(text)}
        return structs.replace(self, last_seen=last_seen)

    def unseen_in(self, location: Location) -> "Proposal":
        """Return the proposal, as if a work tree had never had it."""
        last_seen = dict(self.last_seen)
        del last_seen[location.work_tree_key]
        return structs.replace(self, last_seen=last_seen)


def kept(state_folder: Path) -> Iterator[Proposal]:
    """Yield the proposals in a state folder, oldest first."""
    with suppress(FileNotFoundError):
        paths = (state_folder / FOLDER).glob("*.json")
        for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns):
            with suppress(FileNotFoundError, msgspec.DecodeError):
                yield msgspec.json.decode(path.read_bytes(), type=Proposal)


def to_keep(location: Location, created: Sequence[StagedFile]) -> Iterator[Proposal]:
    """Yield the copies to write when a worker creates these files."""
    if not created:
        return
    # An earlier work tree at this path may have proposed the same name. The new file must not be
    # taken for an edit of that one.
    files = {staged.file for staged in created}
    for earlier in kept(location.shared):
        if earlier.file in files and earlier.was_in(location):
            yield earlier.unseen_in(location)
    for staged in created:
        text = (staged.content or b"").decode()
        yield Proposal(os.urandom(6).hex(), staged.file, staged.kind, text).seen_in(location, text)


def _digest(text: str) -> str:
    return derived_name(text.replace("\r\n", "\n"))
