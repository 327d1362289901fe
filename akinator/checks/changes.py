"""What differs between the ledger at a merge base and the ledger now."""

import shlex
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from akinator.formats import loglines
from akinator.formats.diffs import FileDiff
from akinator.model.documents import Document
from akinator.model.entries import Entry
from akinator.store import audit, gaps, worktree
from akinator.store.context import Context
from akinator.store.diffs import work_tree_diffs
from akinator.store.history import Past
from akinator.store.index import DOCUMENTS

# The fields by which a record is recognised, surest first. It may have been moved, renumbered or
# reworded, but not all three.
_RECOGNISED_BY = (("file",), ("id", "title"), ("digest",), ("id",), ("title",))


class RecordPair(NamedTuple):
    """A Markdown record as it was and as it is. It lacks one side if it is new, or gone."""

    old: Document | None
    new: Document | None


class LogLine(NamedTuple):
    file: str
    number: int
    text: bytes


class ReadLine(NamedTuple):
    """A log line that could be read. `stored` is its text as the index keeps it."""

    line: LogLine
    entry: Entry
    stored: bytes


class _LogDifference(NamedTuple):
    only_past: list[LogLine]
    only_present: list[LogLine]


class Changes:
    """Two ledgers compared: `ctx` is the work tree, and `past` the merge base."""

    def __init__(self, ctx: Context, past: Past) -> None:
        self.ctx = ctx
        self.past = past
        self.files = past.base.changed

    def is_outside_ledger(self, path: str) -> bool:
        """Return whether a file is none of the ledger's own."""
        return not self.ctx.config.folders.holds_record(path)

    @cached_property
    def diffs(self) -> list[FileDiff]:
        """The lines that the work tree has added to each file and removed from it."""
        return work_tree_diffs(self.ctx, self.past.base.commit)

    @cached_property
    def records(self) -> list[RecordPair]:
        """Every Markdown record of either side, less those that cannot be read today."""
        new = {record.file: record for record in self.ctx.docs.everything()}
        old = {
            record.file: record
            for record in self.past.docs.everything()
            if record.file in new or not self._is_unread(record.file)
        }
        pairs = []
        for fields in _RECOGNISED_BY:
            pairs += _take_pairs(old, new, fields)
        pairs += [RecordPair(record, None) for record in old.values()]
        pairs += [RecordPair(None, record) for record in new.values()]
        return pairs

    @cached_property
    def moves(self) -> dict[str, str]:
        """Today's file of each record, by the file that it had."""
        return {old.file: new.file for old, new in self.records if old and new}

    @cached_property
    def former_ids(self) -> set[str]:
        """The ids of the past's Markdown records, and of the log lines that were removed."""
        in_files = {old.id for old, _ in self.records if old}
        return in_files | {removed.entry.id for removed in self.removed}

    @property
    def added_lines(self) -> list[LogLine]:
        """The log lines that only the present has, readable or not."""
        return self._log_difference.only_present

    @cached_property
    def added(self) -> list[ReadLine]:
        return list(_readable(self.added_lines))

    @cached_property
    def removed(self) -> list[ReadLine]:
        """The log lines that were readable and are nowhere now. A torn line is no loss."""
        return [
            read
            for read in _readable(self._log_difference.only_past)
            if not audit.tree_holds(self.ctx.index, read.entry.id, read.stored)
        ]

    def restore_command(self, file: str) -> str:
        """Return the shell command that puts a file back as it was at the merge base."""
        return shlex.join(("git", "restore", f"--source={self.past.base.short_commit}", "--", file))

    def _is_unread(self, file: str) -> bool:
        """Return whether a file is still there and cannot be read, so its record is not gone."""
        return file in self._unread_files or worktree.is_forbidden(self.ctx, file)

    @cached_property
    def _unread_files(self) -> set[str]:
        unread = set()
        for gap in gaps.find_gaps(self.ctx, DOCUMENTS):
            # A link that has broken is a gap too, and what it led to is really gone.
            if gap.kind == "sparse" or worktree.exists(self.ctx, gap.file):
                unread.add(gap.file)
        return unread

    @cached_property
    def _log_difference(self) -> _LogDifference:
        """Only changed files are read. A line may move from one of them to another."""
        old: list[LogLine] = []
        for file, content in self.past.base.read(self._changed_log_files(self.past)):
            if not worktree.is_forbidden(self.ctx, file):
                old += _lines(file, content)
        new: list[LogLine] = []
        for file in self._changed_log_files(self.ctx):
            new += _lines(file, worktree.read(self.ctx, file))
        both = {line.text for line in old} & {line.text for line in new}
        return _LogDifference(
            only_past=[line for line in old if line.text not in both],
            only_present=[line for line in new if line.text not in both],
        )

    def _changed_log_files(self, side: Context) -> list[str]:
        files = self.files
        if self.past.config.folders.log != self.ctx.config.folders.log:
            # With another log folder, files come and go from the log without changing.
            files = sorted({*files, *self.past.base.tree})
        folder = f"{side.config.folders.log}/"
        return [
            file for file in files if file.startswith(folder) and file.lower().endswith(".jsonl")
        ]


def _take_pairs(
    old: dict[str, Document], new: dict[str, Document], fields: tuple[str, ...]
) -> list[RecordPair]:
    """Remove from both sides, and return, the records of one type that agree in these fields."""
    mark_of = attrgetter(*fields)
    files_by_mark = defaultdict(list)
    # Reversed, so that `pop` gives the first of several alike.
    for record in reversed(new.values()):
        files_by_mark[record.type, mark_of(record)].append(record.file)
    pairs = []
    for record in list(old.values()):
        files = files_by_mark[record.type, mark_of(record)]
        if files and mark_of(record):
            pairs.append(RecordPair(old.pop(record.file), new.pop(files.pop())))
    return pairs


def _lines(file: str, content: bytes) -> Iterator[LogLine]:
    for number, line in enumerate(content.removeprefix(BOM_UTF8).split(b"\n"), 1):
        if text := line.strip():
            yield LogLine(file, number, text)


def _readable(lines: Iterable[LogLine]) -> Iterator[ReadLine]:
    for line in lines:
        # What is wrong with a line is the business of the `log_lines` check.
        if decoded := loglines.decode(line.text, lambda *complaint: None):
            yield ReadLine(line, decoded.entry, decoded.usable)
