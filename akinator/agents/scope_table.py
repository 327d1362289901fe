"""A small file that says which records govern a path, for the hook to read without the ledger.

Most reads and edits have nothing new to give, and opening the ledger to learn that takes five
times as long as Python takes to start. The table only ever says that there is nothing to do. In
any doubt, the ledger is asked.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import starmap
from typing import Any, NamedTuple, Protocol, TypeVar

from akinator.model import limits
from akinator.model.paths import self_and_folders
from akinator.store.finding import entries_of

TABLE_FILE = "scopes.json"


class Scoped(NamedTuple):
    """A rule or a lesson, as far as the table knows it."""

    id: str
    digest: str
    scope: Sequence[str]
    is_background: bool = False


# Each record stands under every literal start of its globs. From JSON, it comes as a list.
ByPrefix = dict[str, list[Scoped]]


class ScopeTable(NamedTuple):
    """What is in force in one work tree, and how to tell that it still is."""

    code: int  # the stamp of the code that made it
    version: str  # of the index that it was made from
    stamp: int  # of these paths, and of these folders' entries
    paths: list[str]
    folders: list[str]
    guide_names: list[str]
    given_by_path: ByPrefix  # rules, and lessons that have a scope
    forbidding: ByPrefix
    general_lessons: dict[str, str]  # the digest of each lesson that has none
    unread: list[str]  # the rule files that could not be read

    def is_current(self, root: str) -> bool:
        """Return False if any record may have changed. It takes 5 ms for each thousand."""
        try:
            return self.stamp == stamp_of(statuses(root, self.paths, self.folders))
        except (OSError, ValueError):
            return False

    def covers(self, root: str, path: str) -> bool:
        """Return False if a guide that the table does not know lies above a path."""
        for folder in self_and_folders(path):
            for name in self.guide_names:
                place = f"{folder}/{name}".removeprefix("/")
                if os.access(f"{root}/{place}", os.F_OK) and place not in self.paths:
                    return False
        return True

    def is_guarded(self, path: str) -> bool:
        """Return whether a rule that forbids something governs a path."""
        return bool(_governing(_near(self.forbidding, path), path))

    def has_news(self, path: str, state: Mapping[str, Any], agent: str) -> bool:
        """Return whether an agent may have something to hear as it touches a path.

        :param state: The fields of the conversation's `Remembered`.
        """
        known = state["known"].get(agent, {})
        if not set(self.unread).issubset(state["warned"].get(agent, ())):
            return True
        for lesson_id in self.general_lessons.keys() & state["given"]:
            if known.get(lesson_id) != self.general_lessons[lesson_id]:
                return True

        def any_unheard(records: Iterable[Scoped]) -> bool:
            return any(known.get(record.id) != record.digest for record in records)

        near = _near(self.given_by_path, path)
        return any_unheard(near) and any_unheard(worth_giving(_governing(near, path)))


class _MayBeBackground(Protocol):
    @property
    def is_background(self) -> bool: ...


RecordT = TypeVar("RecordT", bound=_MayBeBackground)


def worth_giving(governing: list[RecordT]) -> list[RecordT]:
    """Return what governs a file, less the ADRs that a search found if those are many.

    The briefing has chosen the ones that bear on the work. The others would fill the agent's
    context, a few with each file that it touches.
    """
    if sum(record.is_background for record in governing) <= limits.BACKGROUND_RULES:
        return governing
    return [record for record in governing if not record.is_background]


def read_table(state_folder: str) -> ScopeTable | None:
    """Return a work tree's table, current or not, or None if this code has made none."""
    try:
        with open(os.path.join(state_folder, TABLE_FILE), "rb") as stream:
            table = ScopeTable(**json.load(stream))
    except (OSError, ValueError, TypeError):
        return None
    # Another version of akinator may read other files, or read them otherwise.
    if table.code != code_stamp():
        return None
    return table


def code_stamp() -> int:
    """Return a number that changes when akinator is installed anew."""
    return stamp_of([os.stat(__file__)])


def statuses(root: str, paths: Iterable[str], folders: Iterable[str]) -> Iterator[os.stat_result]:
    """Yield the status of the paths that exist, and of the folders' files."""
    for path in paths:
        with suppress(OSError, ValueError):
            yield os.stat(os.path.join(root, path))
    for folder in folders:
        files = filter(os.DirEntry.is_file, entries_of(os.path.join(root, folder)))
        yield from map(os.DirEntry.stat, files)


def stamp_of(found: Iterable[os.stat_result]) -> int:
    """Return a number that changes when one of some files does."""
    # Whole numbers hash alike in every process, and need not be encoded first.
    fields = [(each.st_mtime_ns, each.st_ctime_ns, each.st_size, each.st_ino) for each in found]
    return hash(tuple(fields))


def _near(table: ByPrefix, path: str) -> list[Scoped]:
    """Return the records that could govern a path, each once."""
    rows = [row for prefix in self_and_folders(path) for row in table.get(prefix, ())]
    records = (record._replace(scope=tuple(record.scope)) for record in starmap(Scoped, rows))
    return list(set(records))


def _governing(near: list[Scoped], path: str) -> list[Scoped]:
    if not near:
        return []
    from akinator.formats.scope import globs

    return [record for record in near if globs.matches(record.scope, path)]
