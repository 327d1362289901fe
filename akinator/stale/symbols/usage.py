"""Which names today's files use.

To show that none does takes a reading of them all. So the index keeps the last result, and
the next search reads only the files that may have changed since.
"""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import msgspec

from akinator.stale.position import answer_of
from akinator.stale.repository import Repository
from akinator.stale.symbols import code
from akinator.stale.symbols.search import NameSearch

# Prose and recorded output go on naming what the code has lost.
_NO_EVIDENCE = ("md", "mdc", "mdx", "rst", "txt", "adoc", "jsonl", "snap", "log")
_CODE_AND_PROSE = frozenset(f".{suffix}" for suffix in (*_NO_EVIDENCE, *code.SUFFIXES))
# Git too takes a file for binary if it has a NUL this early.
_BYTES_THAT_SHOW_BINARY = 8000


class SearchedFiles(NamedTuple):
    """A kind of file, and what counts as a use of a name in it."""

    kept_as: str
    includes: Callable[[str], bool]
    uses: Callable[[bytes, bytes], bool]
    is_code: bool


def _is_setting(path: str) -> bool:
    return path[path.rfind(".") :] not in _CODE_AND_PROSE


def _is_text_with(content: bytes, name: bytes) -> bool:
    return b"\0" not in content[:_BYTES_THAT_SHOW_BINARY] and code.has_word(content, name)


IN_CODE = SearchedFiles("stale-usage", code.is_code, code.uses, is_code=True)
# These are settings, schemas and templates.
OUTSIDE_CODE = SearchedFiles("stale-usage-outside", _is_setting, _is_text_with, is_code=False)


class _Searched(msgspec.Struct, frozen=True):
    """What a search found in a work tree that differed from `head` in the `pending` files."""

    head: str
    pending: set[bytes]
    unused: set[bytes]
    users: dict[bytes, bytes]  # for each name in use, one file that uses it


class Usage:
    """Searches one kind of file for names, with the help of the last search."""

    def __init__(self, repository: Repository, kind: SearchedFiles) -> None:
        self._kind = kind
        self._repository = repository
        self._history = repository.history
        last = repository.index.recall(kind.kept_as, _Searched)
        self._last = last or _Searched("", set(), set(), {})
        self._unused: set[bytes] = set()
        self._users: dict[bytes, bytes] = {}

    def unused(self, identifiers: set[str], near: Iterable[str]) -> set[str]:
        """Return the identifiers that none of the files uses.

        :param near: Folders that are read first, since the search ends once all names are found.
        """
        if not identifiers:
            return set()
        wanted = {identifier.encode() for identifier in identifiers}
        last_users = {self._last.users[name] for name in wanted if name in self._last.users}
        wanted = self._search(wanted, self._files_among(last_users))
        unused = set()
        if not wanted.isdisjoint(self._last.unused) and self._changed is not None:
            unused = self._search(wanted & self._last.unused, self._changed)
            wanted -= self._last.unused
        if wanted:
            unused |= self._search(wanted, _nearest_first(self._files, near))
        self._unused |= unused
        return {name.decode() for name in unused}

    def save(self) -> None:
        """Keep what the searches found, for the next run."""
        head = self._history.position.head
        searched = _Searched(head, self._pending, self._unused, self._users)
        if self._history.is_state_known and searched != self._last:
            self._repository.index.remember(self._kind.kept_as, searched)

    def _search(self, names: set[bytes], files: list[str]) -> set[bytes]:
        """Return the names that none of these files uses, and note a user of each of the rest."""
        if self._kind.is_code:
            named = _named_by_files(names, files)
            self._users |= named
            names = names - named.keys()
        else:
            # A link such as `.cursorrules` may lead to prose, and its target is listed anyway.
            files = [file for file in files if not self._repository.is_link(file)]
        search = NameSearch(names, self._kind.uses)
        search.read(files, self._repository.read_each(files))
        self._users |= {name: os.fsencode(file) for name, file in search.found_in.items()}
        return search.wanted

    @cached_property
    def _files(self) -> list[str]:
        return list(filter(self._kind.includes, self._repository.files))

    @cached_property
    def _pending(self) -> set[bytes]:
        return set(map(os.fsencode, self._history.pending_paths))

    @cached_property
    def _changed(self) -> list[str] | None:
        """The files that may differ from the last search, or None if git cannot tell."""
        if not self._history.is_state_known:
            return None
        head = self._history.position.head
        options = ("-r", "-z", "--name-only", "--no-renames", "--relative")
        committed = answer_of(self._history.git, "diff-tree", *options, self._last.head, head, "--")
        if committed is None:
            return None
        return self._files_among({*committed.split(b"\0"), *self._last.pending, *self._pending})

    def _files_among(self, paths: set[bytes]) -> list[str]:
        files = sorted(map(os.fsdecode, paths))
        return [file for file in files if self._kind.includes(file) and self._repository.has(file)]


def _nearest_first(files: list[str], folders: Iterable[str]) -> list[str]:
    """Return sorted files, with those in some folders moved to the front."""
    near: list[str] = []
    for folder in sorted(set(folders)):
        # "0" is the character after the slash.
        near += files[bisect_left(files, f"{folder}/") : bisect_left(files, f"{folder}0")]
    return list(dict.fromkeys([*near, *files]))


def _named_by_files(names: set[bytes], files: list[str]) -> dict[bytes, bytes]:
    """Return a file for each name in its path. A module may be named by nothing else."""
    wanted = {name.decode() for name in names}
    named = {}
    last_folder = ""
    for file in files:
        folder, _, words = file.rpartition("/")
        # Each folder is split once, however many files it holds.
        if folder != last_folder:
            last_folder = folder
            words = file.replace("/", ".")
        for word in words.split("."):
            if word in wanted:
                named[word.encode()] = os.fsencode(file)
    return named
