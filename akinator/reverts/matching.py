"""Whether a change restores enough of what a revert took out to be the same change again."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from akinator.formats.diffs import FileDiff
from akinator.model.errors import Fault
from akinator.reverts import lines
from akinator.reverts.history import PastRevert, RevertedFile
from akinator.store.commits import log_output
from akinator.store.git import Git, split_names

# The share of a revert's missing lines that a change must restore.
_ENOUGH = 0.3
# With this share of its lines back in the base, a revert has already been undone.
_ALREADY_BACK = 0.5
# A file with this share of a vanished file's lines is that file, as git judges a rename.
_SAME_FILE = 0.5
# With less than this share in common, a file's history is not searched for a rename.
_ALIKE = 0.2
# Smaller files are alike by their boilerplate alone.
_SMALLEST_TO_RECOGNISE = 8
# Git is asked about a revert only if the change adds this share of all its lines.
_WORTH_A_LOOK = 0.1

_RENAMES = ("--follow", "--name-status", "--diff-filter=R", "-z", "--relative", "--format=")


class Place(NamedTuple):
    """A line of the changed tree."""

    file: str
    line: int


class Return(NamedTuple):
    """A revert, and the places where a change restores some of the `missing` lines."""

    revert: PastRevert
    places: list[Place]
    missing: int


class _Content:
    """A file at one commit, which may lack it."""

    def __init__(self, commit: str, path: str, blob: bytes | None) -> None:
        self.commit = commit
        self.exists = blob is not None
        self._path = path
        self._text = (blob or b"").decode("utf-8-sig", errors="replace")

    @cached_property
    def is_generated(self) -> bool:
        return lines.is_generated(self._text)

    @cached_property
    def texts(self) -> set[str]:
        """Its lines without their indentation, less the empty ones."""
        return set(map(str.strip, self._text.split("\n"))) - {""}

    @cached_property
    def fingerprints(self) -> set[int]:
        return lines.all_fingerprints(self._path, self.texts)


class _Addition(NamedTuple):
    """A changed file, and the number of each line that it gains, by its fingerprint."""

    diff: FileDiff
    numbers: dict[int, int]

    def shared_with(self, file: RevertedFile) -> int:
        return len(self.numbers.keys() & file.lines)


class _FileHistory(NamedTuple):
    """A revert's file just after the revert, at the base, and as the change adds to it."""

    file: RevertedFile
    then: _Content
    now: _Content
    addition: _Addition | None


class Matcher:
    """One change, compared with the reverts before its base commit."""

    def __init__(self, git: Git, base: str, diffs: Iterable[FileDiff]) -> None:
        self._git = git
        self._base = base
        self._diffs = list(filter(lines.is_written_by_hand, diffs))
        self._read: dict[str, dict[str, _Content]] = defaultdict(dict)

    def returns(self, reverts: Iterable[PastRevert]) -> Iterator[Return]:
        """Yield the reverts that the change undoes. Of several for the same lines, the first."""
        reported: set[Place] = set()
        for revert in filter(self._is_worth_a_look, reverts):
            found = self._judge(revert)
            if found and not reported.issuperset(found.places):
                reported.update(found.places)
                yield found

    @cached_property
    def _added_by_file(self) -> list[_Addition]:
        return [_Addition(diff, lines.fingerprints(diff.path, diff.added)) for diff in self._diffs]

    @cached_property
    def _added(self) -> frozenset[int]:
        """The fingerprints of the added lines, those that only move among them."""
        return frozenset(mark for addition in self._added_by_file for mark in addition.numbers)

    @cached_property
    def _additions(self) -> dict[int, list[_Addition]]:
        """The files that gain a line, by its fingerprint. A line that only moves is no gain."""
        moved = {
            mark for diff in self._diffs for mark in lines.fingerprints(diff.path, diff.removed)
        }
        additions = defaultdict(list)
        for addition in self._added_by_file:
            for mark in addition.numbers.keys() - moved:
                additions[mark].append(addition)
        return dict(additions)

    @cached_property
    def _gained(self) -> frozenset[int]:
        return frozenset(self._additions)

    @cached_property
    def _deleted(self) -> set[str]:
        return {diff.path for diff in self._diffs if diff.is_deleted}

    def _is_worth_a_look(self, revert: PastRevert) -> bool:
        # The first test nearly always fails, which spares reading the lines that were removed.
        return _has_enough_of(self._added, revert) and _has_enough_of(self._gained, revert)

    def _judge(self, revert: PastRevert) -> Return | None:
        """Return what the change restores of a revert, or None if that is too little."""
        files = revert.files or []
        after_revert = self._contents(revert.id, [file.path for file in files])
        at_base = self._contents(self._base, [file.path for file in files])
        histories = list(map(self._file_history, files, after_revert, at_base))
        if not any(history.addition for history in histories):
            return None
        places = []
        taken_out = 0
        missing = 0
        for file, then, now, addition in histories:
            if then.is_generated or now.is_generated:
                continue
            # A line that the file still had elsewhere does not set the reverted change apart.
            distinctive = file.lines - then.fingerprints
            lacking = distinctive - now.fingerprints
            taken_out += len(distinctive)
            missing += len(lacking)
            if addition:
                restored = lacking & self._gained & addition.numbers.keys()
                places += [Place(addition.diff.path, addition.numbers[mark]) for mark in restored]
        if not places or len(places) < _ENOUGH * missing:
            return None
        if len(places) == 1 < missing and self._is_part_of_a_sweep(places[0]):
            return None
        if taken_out - missing >= _ALREADY_BACK * taken_out:
            return None
        return Return(revert, sorted(places), missing)

    def _is_part_of_a_sweep(self, place: Place) -> bool:
        """Return whether a change adds the same line in other places of its file too."""
        added = [line for diff in self._diffs if diff.path == place.file for line in diff.added]
        texts = {line.number: line.text.strip() for line in added}
        return list(texts.values()).count(texts[place.line]) > 1

    def _file_history(self, file: RevertedFile, then: _Content, now: _Content) -> _FileHistory:
        """Follow a revert's file, through any rename, to the changed file that gains its lines."""
        gaining = {
            addition.diff.path: addition
            for mark in file.lines & self._gained
            for addition in self._additions[mark]
        }
        names = {file.path, file.old_path}
        for addition in gaining.values():
            if names & {addition.diff.path, addition.diff.old_path}:
                return _FileHistory(file, then, self._before(addition), addition)
        if not gaining:
            return _FileHistory(file, then, now, None)
        likeliest = max(gaining.values(), key=lambda each: each.shared_with(file))
        if not now.exists and self._has_become(file, then, likeliest):
            return _FileHistory(file, then, self._before(likeliest), likeliest)
        if file.path in self._deleted and _takes_over(likeliest.diff, now):
            return _FileHistory(file, then, now, likeliest)
        return _FileHistory(file, then, now, None)

    def _has_become(self, file: RevertedFile, then: _Content, addition: _Addition) -> bool:
        """Return whether a revert's file, which the base lacks, lives on as a changed file."""
        if addition.diff.is_new:
            return _is_revived(file, addition)
        # Likeness proves nothing, since files made from one template are alike too. It is tested
        # first because following a file takes up to a second in a long history.
        if not _are_alike(then, self._before(addition)):
            return False
        return file.path in self._former_names(addition.diff.old_path, since=then.commit)

    def _former_names(self, path: str, since: str) -> list[str]:
        """Return the names that a file of the base has had since a commit, as far as git knows."""
        commits = f"{since}..{self._base}"
        try:
            log = b"".join(log_output(self._git, *_RENAMES, commits, "--", f":(literal){path}"))
        except Fault:
            return []
        # Each rename is a status, the old name and the new one.
        return split_names(log)[1::3]

    def _before(self, addition: _Addition) -> _Content:
        [content] = self._contents(self._base, [addition.diff.old_path])
        return content

    def _contents(self, commit: str, paths: Sequence[str]) -> list[_Content]:
        """Return files as they were at a commit. Each is read once."""
        known = self._read[commit]
        unread = [path for path in paths if path not in known]
        blobs = self._git.contents([f"{commit}:./{path}" for path in unread])
        for path, blob in zip(unread, blobs, strict=True):
            known[path] = _Content(commit, path, blob)
        return [known[path] for path in paths]


def _has_enough_of(marks: frozenset[int], revert: PastRevert) -> bool:
    """Return whether some fingerprints hold enough of a revert's lines to ask git about it."""
    files = revert.files or []
    shared = sum(len(file.lines & marks) for file in files)
    return shared > 0 and shared >= _WORTH_A_LOOK * sum(len(file.lines) for file in files)


def _are_alike(then: _Content, now: _Content) -> bool:
    shared = len(then.texts & now.texts)
    return shared > 0 and shared >= _ALIKE * max(len(then.texts), len(now.texts))


def _takes_over(diff: FileDiff, deleted: _Content) -> bool:
    """Return whether a new file has most lines of a deleted one.

    Git sees no rename where the file has also doubled in size, as a small one soon does.
    """
    kept = deleted.texts.intersection(line.text.strip() for line in diff.added)
    return diff.is_new and len(kept) > _SAME_FILE * len(deleted.texts)


def _is_revived(file: RevertedFile, addition: _Addition) -> bool:
    """Return whether a file that the revert deleted comes back under another path."""
    size = max(len(file.lines), len(addition.numbers))
    if not file.is_deleted or size < _SMALLEST_TO_RECOGNISE:
        return False
    # Each file of a numbered series, such as schema snapshots, is much like the one before.
    is_numbered = any(map(str.isdigit, posixpath.basename(file.path)))
    return not is_numbered and addition.shared_with(file) >= _SAME_FILE * size
