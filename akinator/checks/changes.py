"""What differs between the ledger at a merge base and the ledger now."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from akinator.checks.links import documents
from akinator.formats import loglines
from akinator.model.documents import Document
from akinator.model.entries import Entry
from akinator.store import audit, worktree
from akinator.store.context import Context
from akinator.store.history import Past

# How a record is recognised, surest first: it may have been moved, renumbered or reworded, but not all three.
_LIKENESSES: tuple[Callable[[Document], object], ...] = (
    lambda it: it.file,
    lambda it: (it.id, it.title),
    lambda it: it.digest,
    lambda it: it.id,
    lambda it: it.title,
)


class LogLine(NamedTuple):
    file: str
    number: int
    text: bytes

    def read(self) -> tuple[Entry, bytes] | None:
        return loglines.decode(self.text, lambda *finding: None)


class Changes:
    def __init__(self, ctx: Context, past: Past) -> None:
        self.ctx = ctx
        self.past = past
        self.files = past.base.changed

    @cached_property
    def records(self) -> list[tuple[Document | None, Document | None]]:
        """Each Markdown record as it was and as it is. One that is new has no past; one that is gone, no present."""
        old, new = ({it.file: it for it in documents(side)} for side in (self.past, self.ctx))
        pairs: list[tuple[Document | None, Document | None]] = []
        for likeness in _LIKENESSES:
            alike: dict[object, list[str]] = {}
            for record in reversed(new.values()):
                alike.setdefault((record.type, likeness(record)), []).append(record.file)
            for record in list(old.values()):
                if likeness(record) and (files := alike.get((record.type, likeness(record)))):
                    pairs.append((old.pop(record.file), new.pop(files.pop())))
        return [*pairs, *((it, None) for it in old.values()), *((None, it) for it in new.values())]

    @cached_property
    def _log_lines(self) -> tuple[list[LogLine], list[LogLine]]:
        """The lines that only the past has, and those that only the present has. A line may move between files."""
        old = [
            line
            for file, content in self.past.base.read(self._log_files(self.past))
            for line in _lines(file, content)
        ]
        new = [
            line
            for file in self._log_files(self.ctx)
            for line in _lines(file, worktree.read(self.ctx, file))
        ]
        both = {line.text for line in old} & {line.text for line in new}
        return [line for line in old if line.text not in both], [
            line for line in new if line.text not in both
        ]

    def _log_files(self, side: Context) -> list[str]:
        has_moved = self.past.config.folders.log != self.ctx.config.folders.log
        files = sorted({*self.files, *self.past.base.tree}) if has_moved else self.files
        return [
            it
            for it in files
            if it.startswith(f"{side.config.folders.log}/") and it.lower().endswith(".jsonl")
        ]

    @property
    def added_lines(self) -> list[LogLine]:
        return self._log_lines[1]

    @cached_property
    def added(self) -> list[tuple[LogLine, Entry]]:
        return [(line, read[0]) for line in self.added_lines if (read := line.read())]

    @cached_property
    def removed(self) -> list[tuple[LogLine, Entry]]:
        """Lines that were readable and are nowhere now. Taking out a torn line loses nothing."""
        lines = ((line, read) for line in self._log_lines[0] if (read := line.read()))
        return [
            (line, entry)
            for line, (entry, data) in lines
            if not audit.tree_holds(self.ctx.index, entry.id, data)
        ]


def _lines(file: str, content: bytes) -> Iterator[LogLine]:
    for number, line in enumerate(content.removeprefix(BOM_UTF8).split(b"\n"), 1):
        if text := line.strip():
            yield LogLine(file, number, text)
