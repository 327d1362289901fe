"""Copies of the files that workers create, kept beside the outbox so they outlive a work tree.

Nothing reads a copy as a record. It becomes one only when `sync` writes it into a tree, as the
candidate or draft that its worker wrote.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from akinator.model.ids import derived_name
from akinator.store.documents import Documents
from akinator.store.location import Place
from akinator.store.staging import StagedFile

FOLDER = "proposals"


class Proposal(msgspec.Struct, frozen=True):
    """A worker's file, with the work trees that have had it."""

    file: str
    kind: str  # how the file is read
    text: str
    first_digest: str  # of the text as it was proposed, which a scrub may have changed since
    work_trees: tuple[str, ...]

    @classmethod
    def new(cls, place: Place, staged: StagedFile) -> "Proposal":
        """Return the proposal of a file that this work tree is creating."""
        text = (staged.content or b"").decode()
        return cls(staged.file, staged.kind, text, derived_name(text), (place.work_tree_key,))

    def path(self, place: Place) -> Path:
        """Return where the copy is kept."""
        return place.shared / FOLDER / f"{self.first_digest}.json"

    def encoded(self) -> bytes:
        """Return the content of the copy."""
        return msgspec.json.encode(self)

    def is_first_text(self, text: str) -> bool:
        """Return whether a text is the one that was proposed."""
        return derived_name(text.replace("\r\n", "\n")) == self.first_digest

    def file_in_tree(self, place: Place, documents: Documents) -> str | None:
        """Return the file that holds this record in a tree, which may have renamed it."""
        if os.path.lexists(place.root / self.file):
            return self.file
        from akinator.sources.documents import parse

        record, _ = parse(self.kind, self.file, self.text.encode())
        # A rule's id is only a number, which another clone may have given to another rule.
        if record is None or record.type == "rule":
            return None
        namesakes = documents.with_ids(record.type, [record.id])
        return namesakes[0].file if namesakes else None


def kept(place: Place) -> Iterator[Proposal]:
    """Yield the clone's proposals, oldest first."""
    with suppress(FileNotFoundError):
        paths = (place.shared / FOLDER).glob("*.json")
        for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns):
            with suppress(FileNotFoundError, msgspec.DecodeError):
                yield msgspec.json.decode(path.read_bytes(), type=Proposal)
