"""Every write. Changes are staged and checked first, so that a refusal leaves nothing behind."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from akinator.formats import loglines
from akinator.model import limits
from akinator.model.config import Config
from akinator.model.documents import Document, Rule
from akinator.model.entries import Entry, Role
from akinator.model.errors import Refusal
from akinator.store import disk, outbox
from akinator.store.appender import Appender, refuse_ignored
from akinator.store.git import Git
from akinator.store.index import Index
from akinator.store.location import Place
from akinator.store.log import Log

if TYPE_CHECKING:
    from akinator.formats.markdown.editing import FieldValue


class Writer:
    """Reads do not see what is staged. It is written, files first, when the outermost `change` ends, or by `flush`."""

    def __init__(
        self, place: Place, config: Config, git: Git, index: Index, now: Callable[[], datetime]
    ) -> None:
        self._place = place
        self._config = config
        self._git = git
        self._index = index
        self._log = Log(index)
        self._now = now
        self._is_open = False
        self._files: dict[Path, bytes | None] = {}
        self._tree_lines: list[bytes] = []
        self._outbox_lines: list[bytes] = []
        self._cited: set[str] = set()
        self.count = 0

    @contextmanager
    def change(self) -> Iterator[None]:
        """Hold the clone's lock, so that what is read inside is still true when the writes land."""
        if self._is_open:
            yield
            return
        with disk.locked(self._place.shared / "lock", patient=self._index.patient):
            self._index.expire()
            self._is_open = True
            try:
                yield
                self.flush()
            finally:
                self._is_open = False
                self._discard()

    def append(self, *entries: Entry, to_outbox: bool = False) -> None:
        with self.change():
            for entry in entries:
                line = loglines.encode(entry)
                if self._place.outbox and (
                    to_outbox or entry.is_start or entry.role == Role.WORKER
                ):
                    self._outbox_lines.append(line)
                else:
                    self._tree_lines.append(line)
                    self._cited.update(outbox.cited_by(entry))

    def bring(self, record_ids: Iterable[str]) -> None:
        """A file is about to cite these records: copy into the tree those that only the outbox holds."""
        with self.change():
            self._cited.update(record_ids)

    def sync(self) -> tuple[int, int]:
        """Copy in what the tree lacks, then release what the default branch holds. Gives the two counts of lines."""
        with self.change():
            lacking = outbox.lacking(self._log)
            self._tree_lines += lacking
            self.flush()
            released = outbox.release(self._log, self._git)
            self._index.expire()
        return len(lacking), released

    def create(self, file: str, text: str) -> None:
        """A new record's file."""
        with self.change():
            if os.path.lexists(self._place.root / file) or self._place.inside(file) in self._files:
                raise Refusal(
                    "this file already exists", "Choose another name, or edit it.", file=file
                )
            refuse_ignored(self._place, self._git, file)
            self.put(file, _within_limit(file, text))

    def set_field(self, document: Document, name: str, value: "FieldValue") -> bool:
        """Change one frontmatter field and no other byte. False if it already had that value."""
        from akinator.formats.markdown.editing import set_field

        at_end = isinstance(document, Rule) and (
            document.source in ("adr", "agents") or document.file == ".cursorrules"
        )
        with self.change():
            before = self.read(document.file) or ""
            try:
                after = set_field(before, name, value, at_end=at_end)
            except Refusal as refusal:
                refusal.file = refusal.file or document.file
                raise
            if after != before:
                refuse_ignored(self._place, self._git, document.file)
                self.put(document.file, _within_limit(document.file, after))
        return after != before

    def put(self, file: str, text: str | None) -> None:
        """Replace, or with None remove, any file inside the root."""
        with self.change():
            self._files[self._place.inside(file)] = None if text is None else text.encode()

    def read(self, file: str) -> str | None:
        """A file inside the root as it will be after this change, with its byte order mark and line ends."""
        path = self._place.inside(file)
        content = self._files.get(path, path.read_bytes() if path.is_file() else None)
        try:
            return None if content is None else content.decode()
        except UnicodeDecodeError:
            raise Refusal("the file is not UTF-8", "Save it as UTF-8.", file=file) from None

    def make_folder(self, folder: str) -> None:
        self._place.inside(folder).mkdir(parents=True, exist_ok=True)

    def unsynced(self) -> int:
        """How many lines `sync` would copy."""
        return len(outbox.lacking(self._log))

    def is_staged(self, document: Document) -> bool:
        return self._place.inside(document.file) in self._files

    def names_in(self, folder: str) -> set[str]:
        """The names that are taken in a folder, by files on disk or staged."""
        path = self._place.inside(folder)
        return {file.name for file in (*path.glob("*"), *self._files) if file.parent == path}

    def check(self) -> None:
        """Refuse now what `flush` would, ahead of a write outside the ledger that could not be taken back."""
        self._plan_appends()

    def flush(self) -> None:
        """Write what is staged, durably. If the disk fails partway, the files are put back as they were."""
        appends = self._plan_appends()
        replaced: list[tuple[Path, bytes | None]] = []
        if self._files or appends:
            self.count += 1
            self._index.expire()
        try:
            for path, content in self._files.items():
                before = path.read_bytes() if path.is_file() else None
                _store(path, content)
                replaced.append((path, before))
            for appender, lines in appends:
                appender.write(lines)
        except OSError:
            with suppress(OSError):
                for path, before in reversed(replaced):
                    _store(path, before)
            raise
        self._discard()

    def _plan_appends(self) -> list[tuple[Appender, list[bytes]]]:
        has_outbox = self._place.outbox and self._place.outbox.exists()
        cited = {it for it in self._cited if not it.startswith(("rule/", "failure/", "k-"))}
        tree_lines = (
            outbox.lacking(self._log, cited) if has_outbox and cited else []
        ) + self._tree_lines
        appends = []
        if self._outbox_lines:
            appends.append(
                (Appender(self._place, self._git, None, self._now()), self._outbox_lines)
            )
        if tree_lines:
            appends.append(
                (
                    Appender(self._place, self._git, self._config.folders.log, self._now()),
                    tree_lines,
                )
            )
        return appends

    def _discard(self) -> None:
        self._files, self._tree_lines, self._outbox_lines, self._cited = {}, [], [], set()


def _store(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        disk.replace(path, content)


def _within_limit(file: str, text: str) -> str:
    if len(text.encode()) > limits.MARKDOWN_BYTES:
        raise Refusal(
            "it would be over the limit of 2 MiB for a Markdown file",
            "Shorten the text.",
            file=file,
        )
    return text
