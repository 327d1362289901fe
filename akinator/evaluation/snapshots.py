"""Copies of the user's ledger, so that no candidate can change it or see another's changes."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from akinator.evaluation.hashing import hash_of, hash_of_file
from akinator.evaluation.scratch import Scratch
from akinator.model.config import CONFIG_FILE
from akinator.store.context import Context
from akinator.store.history import Past
from akinator.store.index import DOCUMENTS
from akinator.store.location import Location, locate
from akinator.store.merge_base import NamedCommit
from akinator.store.scanning import ESCAPES, Listing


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


class Snapshot:
    """A ledger's records and the files that they depend on, which are copied only when needed."""

    def __init__(self, storage: Scratch, files: Iterable[_FileToCopy], without: Path) -> None:
        """List the files.

        :param without: A file to leave out, even if a record depends on it.
        """
        self._storage = storage
        left_out = os.path.realpath(without)
        self._sources = {
            file.name: file.source
            for file in files
            if file.source.is_file() and not _is_same_file(file.source, left_out)
        }

    @cached_property
    def location(self) -> Location:
        """The copy."""
        copy = self._storage.new_ledger()
        for name, source in self._sources.items():
            destination = copy.root / name
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, destination)
        return copy

    @cached_property
    def hash(self) -> str:
        """A hash of the files' names and bytes."""
        return hash_of({name: hash_of_file(source) for name, source in self._sources.items()})


def take_snapshot(ctx: Context, storage: Scratch, *, without: str | Path) -> Snapshot:
    """Return the ledger as it is, with the records that are not yet synced."""
    log = _listed_files(ctx, ctx.index.lister.area("log"))
    files = (*_record_files(ctx), *log, *_supporting_files(ctx), *_outbox_files(ctx))
    return Snapshot(storage, files, Path(without))


def snapshot_at(
    ctx: Context, commit: NamedCommit, storage: Scratch, *, without: str | Path
) -> Snapshot:
    """Return the ledger as it was committed. Neither the work tree nor git is changed."""
    past = Past(ctx, commit, storage.new_folder())
    with closing(past.index):
        files = [*_record_files(past), *_supporting_files(past)]
    past.fetch(file.name for file in files)
    # `Past` would keep only the log's decisions, and a briefing follows evidence too.
    log_folder = past.config.folders.log
    log_names = [name for name in commit.tree if name.startswith(f"{log_folder}/")]
    for name, content in commit.read(log_names):
        if not commit.tree[name].is_link:
            file = past.location.inside(name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            files.append(_FileToCopy(name, file))
    # The links that were just fetched may lead anywhere.
    inside = [file for file in files if past.location.holds(file.source.resolve())]
    dataset_then = past.root / os.path.relpath(os.path.realpath(without), ctx.root)
    return Snapshot(storage, inside, dataset_then)


def _is_same_file(path: Path, other: str) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


def _record_files(ctx: Context) -> Iterator[_FileToCopy]:
    ctx.index.need_all_guides()
    ctx.index.need(*DOCUMENTS)
    for area in DOCUMENTS:
        yield from _listed_files(ctx, ctx.index.listing(area))


def _listed_files(ctx: Context, listing: Listing) -> Iterator[_FileToCopy]:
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
