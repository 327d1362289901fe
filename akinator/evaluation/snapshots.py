"""Copies of the user's ledger, so that no candidate can change it or see another's changes."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from akinator.evaluation.scratch import Scratch
from akinator.model.config import CONFIG_FILE
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS
from akinator.store.location import Location, locate
from akinator.store.scanning import ESCAPES


class _FileToCopy(NamedTuple):
    """A file of the ledger, and its POSIX path in the snapshot."""

    name: str
    source: Path


class _PathState(NamedTuple):
    """What shows whether a file or a folder was changed."""

    path: str
    modified_ns: int
    changed_ns: int
    size: int


class _CleanCopy(NamedTuple):
    """A copy of the snapshot, and the state of all that it held when it was made."""

    root: Path
    states: list[_PathState]

    def is_untouched(self) -> bool:
        return self.root.is_dir() and _states_under(self.root) == self.states


def take_snapshot(ctx: Context, storage: Scratch, *, without: str | Path) -> Location:
    """Copy the ledger's records and the files that they depend on, and nothing else.

    :param without: A file to leave out, even if a record depends on it.
    """
    snapshot = storage.new_ledger()
    left_out = os.path.realpath(without)
    for file in (*_record_files(ctx), *_supporting_files(ctx), *_outbox_files(ctx)):
        if file.source.is_file() and os.path.realpath(file.source) != left_out:
            destination = snapshot.root / file.name
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.source, destination)
    return snapshot


def _record_files(ctx: Context) -> Iterator[_FileToCopy]:
    ctx.index.need_all_guides()
    ctx.index.need(*DOCUMENTS)
    listings = [*map(ctx.index.listing, DOCUMENTS), ctx.index.lister.area("log")]
    for listing in listings:
        for name, stamp in listing.items():
            if stamp.kind != ESCAPES:
                yield _FileToCopy(name, ctx.root / name)


def _supporting_files(ctx: Context) -> Iterator[_FileToCopy]:
    """Yield the settings, the playbook's spec, and the files that decide if knowledge is stale."""
    spec = str(ctx.config.playbook.get("spec", ""))
    names = [CONFIG_FILE, spec, *ctx.config.environment.files]
    for knowledge in ctx.docs.knowledge():
        names.extend(knowledge.anchors)
    for name in names:
        path = Path(os.path.normpath(ctx.root / name))
        # These names come from ledger files, which must not lead out of the root or into .git.
        if path.is_relative_to(ctx.root) and ctx.location.holds(path.resolve()):
            yield _FileToCopy(path.relative_to(ctx.root).as_posix(), path)


def _outbox_files(ctx: Context) -> Iterator[_FileToCopy]:
    """Yield the records that are not yet synced. A snapshot has no outbox, so they join its log."""
    for path in map(Path, ctx.index.lister.area("outbox")):
        yield _FileToCopy(f"{ctx.config.folders.log}/outbox/{path.name}", path)


class SnapshotCopies:
    """Lends out clean copies of a snapshot.

    One that comes back untouched is lent again, since a large ledger is slow to copy.
    """

    def __init__(self, storage: Scratch, snapshot: Location) -> None:
        self._storage = storage
        self._snapshot = snapshot
        self._spare: _CleanCopy | None = None

    @contextmanager
    def lend(self) -> Iterator[Path]:
        """Give the root of a copy that no earlier borrower has changed."""
        copy = self._spare or self._new_copy()
        self._spare = None
        # A borrower that runs akinator in the copy leaves an index here, outside the copy.
        state_folder = locate(copy.root).state
        try:
            yield copy.root
        finally:
            # Where temporary storage lies in a git repository, that folder is not ours to remove.
            if not locate(self._snapshot.root).top:
                shutil.rmtree(state_folder, ignore_errors=True)
            if copy.is_untouched():
                self._spare = copy
            else:
                shutil.rmtree(copy.root, ignore_errors=True)

    def _new_copy(self) -> _CleanCopy:
        root = self._storage.new_ledger().root
        shutil.copytree(self._snapshot.root, root, dirs_exist_ok=True)
        # File times are coarse. With all of them long past, a write shows however soon it comes.
        for path in root.rglob("*"):
            os.utime(path, (0, 0))
        return _CleanCopy(root, _states_under(root))


def _states_under(root: Path) -> list[_PathState]:
    states = []
    for folder, subfolders, files in os.walk(root):
        for name in subfolders + files:
            path = os.path.join(folder, name)
            status = os.lstat(path)
            states.append(_PathState(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    return states
