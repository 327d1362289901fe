"""Which files each commit changed and removed. Each is compared with its parent once, and kept.

Git's log of one path reads every commit, which takes 0.7 s for 50,000. This one walk answers for
all paths.
"""

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import msgspec

from akinator.model.errors import Fault
from akinator.stale.position import Position, answer_of
from akinator.store.context import Context
from akinator.store.git import as_lines
from akinator.store.git_process import OFFLINE

_NAME = "stale-changes"
# The walk ends with the round that finds this many commits which remove a file. That bounds the
# time on a huge history.
_MOST_REMOVALS = 3000
_COMMITS_IN_A_ROUND = 100_000
# Two processes share a round. Each takes 0.3 s to fill its cache of trees, so the parts are long.
_PROCESSES = 2
_SHORTEST_PART = 1000
# With its usual 96 MB, git unpacks the trees of 200,000 files again and again, and takes twice as
# long.
_ROOM_FOR_TREES = ("-c", "core.deltaBaseCacheLimit=256m")
# Comparing trees reads no file's content, so this works in a clone that lacks old blobs.
_COMPARE = ("diff-tree", "--stdin", "-r", "--raw", "-z", "--no-abbrev", "--relative")
_BUFFERED = {"GIT_FLUSH": "0"}
_REMOVED = b" D"
# A subject or a path may hold a separator too.
_RECORD_START = re.compile(rb"\x1e(?=[0-9a-f]{40,}\t)")


class _Changes(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What a commit did. A merge and a first commit count as doing nothing.

    `checksums` stand for the changed paths, in a tenth of the room. `removals` is git's record with
    only the removed files, and is empty if there are none.
    """

    checksums: tuple[int, ...] = ()
    removals: bytes = b""


class _Walk(msgspec.Struct, frozen=True):
    """The commits from `head` back, latest first.

    `merges` has, for each commit off the line of first parents, the merge on it that brought it in.
    """

    head: str
    commits: dict[str, _Changes]
    merges: dict[str, str]
    is_whole: bool


_NOTHING = _Changes()
_NO_WALK = _Walk("", {}, {}, is_whole=False)


class ChangeLog:
    """Reads the log in a thread, so that git works while the caller does."""

    def __init__(self, ctx: Context, position: Position, commit_format: str) -> None:
        """Start to read.

        :param commit_format: Git's option that opens a record with a separator, an id and a tab.
        """
        self._commit_format = commit_format
        self._git = ctx.git
        self._index = ctx.index
        self._position = position
        self._stored = ctx.index.recall(_NAME, _Walk, position.grafts) or _NO_WALK
        reader = ThreadPoolExecutor(max_workers=1)
        self._reading = reader.submit(self._read)
        reader.shutdown(wait=False)

    @property
    def _walk(self) -> _Walk:
        """The walk, once git has finished it. It is empty if git failed."""
        return self._reading.result()

    @property
    def is_unread(self) -> bool:
        """Whether git failed to walk the history, or there is none."""
        return not self._walk.head

    def removals(self) -> list[str]:
        """Return the record of each commit that removed a file, latest first."""
        records = [changes.removals for changes in self._walk.commits.values() if changes.removals]
        return list(map(os.fsdecode, records[:_MOST_REMOVALS]))

    def commits_of(self, files: Iterable[str]) -> list[str] | None:
        """Return the commits that changed these files, latest first, and by chance a few more.

        :return: None if some of the history was not read.
        """
        if not self._walk.is_whole:
            return None
        checksums = [zlib.crc32(os.fsencode(file)) for file in files]
        places = {place for checksum in checksums for place in self._places.get(checksum, ())}
        # The oldest commit was compared with nothing, so it may have added any file.
        places.add(len(self._ids) - 1)
        return [self._ids[place] for place in sorted(places)]

    def merge_of(self, short_id: str) -> str | None:
        """Return the merge that brought a commit in, or None if it is among the first parents."""
        merges = self._walk.merges
        return next((merges[commit] for commit in merges if commit.startswith(short_id)), None)

    def save(self) -> None:
        """Wait for git, and keep what it has read."""
        if self._walk.head and self._walk is not self._stored:
            self._index.remember(_NAME, self._walk, self._position.grafts)

    @cached_property
    def _ids(self) -> list[str]:
        return list(self._walk.commits)

    @cached_property
    def _places(self) -> dict[int, list[int]]:
        """For each path's checksum, where its commits stand in `_ids`."""
        places = defaultdict(list)
        for place, changes in enumerate(self._walk.commits.values()):
            for checksum in changes.checksums:
                places[checksum].append(place)
        return places

    def _read(self) -> _Walk:
        """Return the stored walk, brought to `HEAD`."""
        head = self._position.head
        if head == self._stored.head:
            return self._stored
        # A merge puts new commits among the old ones, so git is asked for the order each time.
        listed = answer_of(self._git, "rev-list", "--parents", head, "--")
        if listed is None:
            return _NO_WALK
        parents = {commit: rest for commit, *rest in map(str.split, listed.decode().splitlines())}
        try:
            commits = self._read_rounds(list(parents))
        except Fault:
            return _NO_WALK
        is_whole = len(commits) == len(parents)
        # Where some commits are unread, git follows each file itself, and passes discarded ones by.
        merges = _merges(head, parents) if is_whole else {}
        return _Walk(head, commits, merges, is_whole)

    def _read_rounds(self, commit_ids: list[str]) -> dict[str, _Changes]:
        """Return what each commit did, in their order, until enough removals are found."""
        commits: dict[str, _Changes] = {}
        for start in range(0, len(commit_ids), _COMMITS_IN_A_ROUND):
            commits |= self._read_round(commit_ids[start : start + _COMMITS_IN_A_ROUND])
            if sum(bool(changes.removals) for changes in commits.values()) >= _MOST_REMOVALS:
                break
        return commits

    def _read_round(self, commit_ids: list[str]) -> dict[str, _Changes]:
        known = self._stored.commits
        commits = {commit: known.get(commit, _NOTHING) for commit in commit_ids}
        unread = [commit for commit in commit_ids if commit not in known]
        size = max(len(unread) // _PROCESSES + 1, _SHORTEST_PART)
        parts = [unread[start : start + size] for start in range(0, len(unread), size)]
        with ThreadPoolExecutor(_PROCESSES) as pool:
            for compared in pool.map(self._compare, parts):
                commits |= compared
        return commits

    def _compare(self, commit_ids: list[str]) -> dict[str, _Changes]:
        """Return what those of these commits did that changed anything."""
        command = (*_ROOM_FOR_TREES, *_COMPARE, self._commit_format)
        # Meanwhile the caller searches the code, which takes longer and can use only one core.
        output = self._git.stream(
            *command, stdin=as_lines(commit_ids), variables=_BUFFERED | OFFLINE, gives_way=True
        )
        return {_commit_id(record): _changes(record) for record in _records(output)}


def _merges(head: str, parents: dict[str, list[str]]) -> dict[str, str]:
    """Return, for each commit off the line of first parents, the first merge on it to hold it."""
    line = [head]
    while parents[line[-1]]:
        line.append(parents[line[-1]][0])
    on_line = set(line)
    merges: dict[str, str] = {}
    for merge in reversed(line):
        unvisited = parents[merge][1:]
        while unvisited:
            commit = unvisited.pop()
            if commit not in on_line and commit not in merges:
                merges[commit] = merge
                unvisited += parents[commit]
    return merges


def _records(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield each commit's record from git's output, which comes in pieces."""
    pieces: list[bytes] = []
    for chunk in chunks:
        pieces.append(chunk)
        # A commit that moves every file fills many pieces, which are joined only once.
        if _RECORD_START.search(chunk):
            *records, unfinished = _RECORD_START.split(b"".join(pieces))
            yield from filter(None, records)
            pieces = [unfinished]
    yield from filter(None, _RECORD_START.split(b"".join(pieces)))


def _commit_id(record: bytes) -> str:
    return record.partition(b"\t")[0].decode()


def _changes(record: bytes) -> _Changes:
    """Read a header, after which ":MODE MODE OLD NEW STATUS" and a path take turns."""
    header, *fields = record.split(b"\0")
    paths = fields[1::2]
    checksums = tuple(map(zlib.crc32, paths))
    if _REMOVED + b"\0" not in record:
        return _Changes(checksums)
    removed = [
        b"%s\0%s" % (about, path)
        for about, path in zip(fields[::2], paths, strict=False)
        if about.endswith(_REMOVED)
    ]
    if not removed:
        return _Changes(checksums)
    return _Changes(checksums, b"\0".join([header, *removed]))
