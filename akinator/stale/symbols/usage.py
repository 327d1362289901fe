"""Which names today's code uses.

To show that none does takes a reading of all the code. So the index keeps the last result, and
the next search reads only the files that may have changed since.
"""

import os
from collections.abc import Iterable
from functools import cached_property

import msgspec

from akinator.stale.position import answer_of
from akinator.stale.repository import Repository
from akinator.stale.symbols import code
from akinator.stale.symbols.search import NameSearch

_NAME = "stale-usage"


class _Searched(msgspec.Struct, frozen=True):
    """What a search found in a work tree that differed from `head` in the `pending` files."""

    head: str
    pending: set[bytes]
    unused: set[bytes]
    users: dict[bytes, bytes]  # for each name in use, one file that uses it


class Usage:
    """Searches the code for names, with the help of the last search."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._history = repository.history
        self._last = repository.index.recall(_NAME, _Searched) or _Searched("", set(), set(), {})
        self._unused: set[bytes] = set()
        self._users: dict[bytes, bytes] = {}

    def unused(self, identifiers: set[str], near: Iterable[str]) -> set[str]:
        """Return the identifiers that no code file has outside its comments.

        :param near: Folders that are read first, since the search ends once all names are found.
        """
        if not identifiers:
            return set()
        wanted = {identifier.encode() for identifier in identifiers}
        last_users = {self._last.users[name] for name in wanted if name in self._last.users}
        wanted = self._search(wanted, self._code_among(last_users))
        wanted = {name for name in wanted if name.decode() not in self._file_names}
        unused = set()
        if not wanted.isdisjoint(self._last.unused) and self._changed is not None:
            unused = self._search(wanted & self._last.unused, self._changed)
            wanted -= self._last.unused
        if wanted:
            likely = tuple({f"{folder}/" for folder in near})
            files = sorted(self._files, key=lambda file: not file.startswith(likely))
            unused |= self._search(wanted, files)
        self._unused |= unused
        return {name.decode() for name in unused}

    def save(self) -> None:
        """Keep what the searches found, for the next run."""
        head = self._history.position.head
        searched = _Searched(head, self._pending, self._unused, self._users)
        if head and searched != self._last:
            self._repository.index.remember(_NAME, searched)

    def _search(self, names: set[bytes], files: list[str]) -> set[bytes]:
        """Return the names that none of these files uses, and note a user of each of the rest."""
        search = NameSearch(names, code.uses)
        for file, content in zip(files, self._repository.read_each(files), strict=True):
            if not search.wanted:
                break
            for name in search.take(content):
                self._users[name] = os.fsencode(file)
        return search.wanted

    @cached_property
    def _files(self) -> list[str]:
        return list(filter(code.is_code, self._repository.files))

    @cached_property
    def _file_names(self) -> set[str]:
        """A module or a component may be named by nothing but its file."""
        # Each folder is split once, however many files it holds.
        parts = {part for file in self._files for part in file.rsplit("/", 1)}
        return set("/".join(parts).replace(".", "/").split("/"))

    @cached_property
    def _pending(self) -> set[bytes]:
        return set(map(os.fsencode, self._history.pending_paths))

    @cached_property
    def _changed(self) -> list[str] | None:
        """The code files that may differ from the last search, or None if git cannot tell."""
        head = self._history.position.head
        if not head:
            return None
        options = ("-r", "-z", "--name-only", "--no-renames", "--relative")
        committed = answer_of(self._history.git, "diff-tree", *options, self._last.head, head, "--")
        if committed is None:
            return None
        return self._code_among({*committed.split(b"\0"), *self._last.pending, *self._pending})

    def _code_among(self, paths: set[bytes]) -> list[str]:
        files = sorted(map(os.fsdecode, paths))
        return [file for file in files if code.is_code(file) and self._repository.has(file)]
