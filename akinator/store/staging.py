"""What a change means to write, kept in memory and in order until it lands."""

from pathlib import Path
from typing import NamedTuple

from akinator.model import limits
from akinator.model.config import Config
from akinator.model.errors import Refusal
from akinator.sources.own_rules import OwnRules
from akinator.store import disk
from akinator.store.areas import Area, is_note
from akinator.store.location import Location
from akinator.store.scanning import Listing


class StagedFile(NamedTuple):
    """A file's new content, or None to remove it.

    `area` and `kind` say how the index reads a new file in one of the ledger's own folders.
    """

    file: str
    path: Path
    content: bytes | None
    area: Area | None = None
    kind: str = ""
    is_proposal: bool = False

    def belongs_to(self, area: Area, listing: Listing) -> bool:
        """Return whether this changes an area that lists these files."""
        return self.area == area or self.file in listing


class StagedLine(NamedTuple):
    """A log line, for the tree's log or the outbox."""

    line: bytes
    area: Area
    is_from_outbox: bool = False

    def belongs_to(self, area: Area, listing: Listing) -> bool:
        """Return whether this changes an area that lists these files."""
        return self.area == area


class StagedCitation(NamedTuple):
    """Records that the tree is about to cite, and so must hold."""

    record_ids: tuple[str, ...]

    def belongs_to(self, area: Area, listing: Listing) -> bool:
        """Return False: the outbox's lines can be read before they are brought."""
        return False


StagedWrite = StagedFile | StagedLine | StagedCitation


class Staging:
    """The writes of the open change. `files` holds the latest one for each real path."""

    def __init__(self) -> None:
        self.writes: list[StagedWrite] = []
        self.files: dict[Path, StagedFile] = {}
        # What the disk held when each file was read, and so what its staged content builds on.
        self.as_read: dict[Path, bytes | None] = {}

    def add(self, write: StagedWrite) -> None:
        """Stage one more write."""
        self.writes.append(write)
        if isinstance(write, StagedFile):
            self.files[write.path] = write
            if write.path not in self.as_read:
                self.as_read[write.path] = disk.read(write.path)

    def read(self, path: Path) -> bytes | None:
        """Return a file's staged content, or else what the disk holds."""
        if path in self.files:
            return self.files[path].content
        self.as_read[path] = disk.read(path)
        return self.as_read[path]

    def require_unchanged(self) -> None:
        """Raise Refusal if landing would overwrite an edit. The lock does not keep editors out."""
        for path, staged in self.files.items():
            if disk.read(path) not in (self.as_read[path], staged.content):
                raise Refusal(
                    "this file was changed by something else meanwhile, so nothing was written",
                    "Make the change again.",
                    file=staged.file,
                )

    def keep_first(self, count: int) -> None:
        """Drop every write after the first few."""
        if count < len(self.writes):
            del self.writes[count:]
            dropped_from = self.files
            self.files = {
                write.path: write for write in self.writes if isinstance(write, StagedFile)
            }
            for path in dropped_from.keys() - self.files.keys():
                del self.as_read[path]

    def lines(self, area: Area) -> list[StagedLine]:
        """Return the lines for the tree's log, or those for the outbox."""
        lines = [write for write in self.writes if isinstance(write, StagedLine)]
        return [line for line in lines if line.area == area]

    def cited(self) -> set[str]:
        """Return the ids that the staged writes cite from the tree."""
        citations = [write for write in self.writes if isinstance(write, StagedCitation)]
        return {record_id for citation in citations for record_id in citation.record_ids}

    def proposed(self) -> list[StagedFile]:
        """Return the files that a worker created, as they now stand."""
        files = [write for write in self.writes if isinstance(write, StagedFile)]
        return [self.files[staged.path] for staged in files if staged.is_proposal]


def staged_file(location: Location, config: Config, file: str, text: str | None) -> StagedFile:
    """Return the write that replaces a file inside the root, or with None removes it."""
    path = location.inside(file)
    content = None if text is None else text.encode()
    folders = config.folders
    homes: tuple[tuple[str, Area, str], ...] = (
        (folders.rules, "rules", OwnRules.name),
        (folders.failures, "failures", "failure"),
        (folders.knowledge, "knowledge", "knowledge"),
    )
    for folder, area, kind in homes:
        if file.startswith(f"{folder}/") and file.endswith(".md"):
            return StagedFile(file, path, content, area, kind)
    if is_note(config, file):
        return StagedFile(file, path, content, "knowledge", "note")
    return StagedFile(file, path, content)


def within_limit(file: str, text: str) -> str:
    """Return the text of a record, or raise Refusal if it is too long to be read back."""
    if len(text.encode()) > limits.MARKDOWN_BYTES:
        limit = limits.in_words(limits.MARKDOWN_BYTES)
        cause = f"it would be over the limit of {limit} for a Markdown file"
        raise Refusal(cause, "Shorten the text.", file=file)
    return text
