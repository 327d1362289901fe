"""The ledger as it was where a branch began, opened on a copy of that commit's files."""

import os
import posixpath
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

import msgspec

from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Fault, Refusal
from akinator.store import disk
from akinator.store.context import Context
from akinator.store.index import FAILURES
from akinator.store.listing import TOOL_FOLDERS, ListedArea, Lister, RealFile, guide_kind
from akinator.store.location import Location
from akinator.store.merge_base import MergeBase, TreeEntry
from akinator.store.scanning import Listing
from akinator.store.settings import read_config

# What a copy holds. Paths are bytes here, since a file's name need not be UTF-8.
_Manifest = dict[bytes, TreeEntry]


class Past(Context):
    """A read-only ledger, on a copy of the files of one commit.

    Its log holds only the decisions, which settle what was in force, so nothing else has to be
    indexed. The copy and its index are kept, and the next comparison pays only for the files in
    which its commit differs.
    """

    def __init__(self, present: Context, base: MergeBase, folder: Path) -> None:
        self.base = base
        self.location = Location(folder / "tree", None, folder / "state", folder / "state")
        self._manifest = folder / "copied"
        self._unfetched = set(base.tree) - self._reuse_copy()
        self.location.root.mkdir(exist_ok=True)
        self.fetch([CONFIG_FILE])
        try:
            read_config(self.location)
        except Refusal:
            # The change under review may be the one that mends the settings.
            with suppress(OSError):
                (self.location.root / CONFIG_FILE).unlink()
        super().__init__(self.location, role=present.role, now=present.fixed_time)
        self.index.lister = _PastLister(self)

    @property
    def write(self) -> NoReturn:
        cause = f"the ledger at {self.base.ref} cannot be changed"
        raise Refusal(cause, "Write to the work tree's ledger.")

    def fetch(self, names: Iterable[str]) -> None:
        """Copy these files, all under these folders, and whatever links on the way point to."""
        wanted = set(names)
        folders = tuple(f"{name}/" for name in wanted)
        # A folder on the way to a wanted name may itself be a link.
        wanted |= {parent.as_posix() for name in wanted for parent in Path(name).parents}
        chosen = [path for path in self._unfetched if path in wanted or path.startswith(folders)]
        self._unfetched.difference_update(chosen)
        for path, content in self.base.read(sorted(chosen)):
            # A commit can hold names that no checkout on this system could.
            with suppress(Refusal, FileExistsError, NotADirectoryError):
                self._copy(path, content)

    def keep_copy(self) -> None:
        """Record what the copy holds, so that the next comparison can reuse it."""
        copied = self.base.tree.keys() - self._unfetched
        manifest = {os.fsencode(path): self.base.tree[path] for path in copied}
        disk.replace(self._manifest, msgspec.msgpack.encode(manifest))

    def _copy(self, path: str, content: bytes) -> None:
        copy = self.location.inside(path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if self.base.tree[path].is_link:
            target = os.fsdecode(content)
            self.fetch([posixpath.normpath(posixpath.join(posixpath.dirname(path), target))])
            # Windows may forbid links, and git then checks out none either.
            with suppress(OSError):
                copy.symlink_to(target)
        elif path.endswith(".jsonl"):
            copy.write_bytes(_decisions_only(content))
        else:
            copy.write_bytes(content)

    def _reuse_copy(self) -> set[str]:
        """Remove what the last copy held of another commit, and return the files that remain."""
        try:
            manifest = msgspec.msgpack.decode(self._manifest.read_bytes(), type=_Manifest)
            # It is written again at the end, so a run that is cut short leaves none.
            self._manifest.unlink()
        except (FileNotFoundError, msgspec.DecodeError):
            shutil.rmtree(self.location.root, ignore_errors=True)
            return set()
        kept = set()
        for name, entry in manifest.items():
            path = os.fsdecode(name)
            # Copying a link also fetches its target, and broken settings are removed once copied.
            must_copy_again = entry.is_link or path == CONFIG_FILE
            if self.base.tree.get(path) == entry and not must_copy_again:
                kept.add(path)
            else:
                self._remove_copy(path)
        return kept

    def _remove_copy(self, path: str) -> None:
        if ".." in path.split("/"):
            return
        folder, name = posixpath.split(path)
        with suppress(OSError, Refusal):
            # Only the folder is resolved, so that a link is removed and not its target.
            copy = self.location.inside(folder) / name
            copy.unlink()
            os.removedirs(copy.parent)


class _PastLister(Lister):
    """Copies an area out of git when it is first listed, so an unread log costs nothing."""

    def __init__(self, past: Past) -> None:
        super().__init__(past.location, past.config, past.git)
        self._past = past

    def area(self, area: ListedArea) -> Listing:
        past = self._past
        folders = past.config.folders
        if area == "rules":
            past.fetch([folders.rules, *past.config.named_adrs, *TOOL_FOLDERS])
        elif area == "guides":
            past.fetch([*TOOL_FOLDERS, *filter(guide_kind, past.base.tree)])
        elif area == "knowledge":
            past.fetch([folders.knowledge, *past.config.note_folders])
        elif area != "outbox":
            past.fetch([getattr(folders, area)])
        return super().area(area)

    def imported(self, path: str) -> RealFile | None:
        self._past.fetch([path])
        return super().imported(path)

    def repo_files(self) -> list[str]:
        return sorted(self._past.base.tree)


@contextmanager
def at_ref(ctx: Context, ref: str) -> Iterator[Past]:
    """Open the ledger as it was at the merge base of `ref` and `HEAD`, for one block."""
    base = MergeBase(ctx, ref)
    with _folder_for_copy(ctx) as folder:
        past = Past(ctx, base, folder)
        try:
            yield past
            past.keep_copy()
        except FAILURES:
            # The damaged index may be the copy's, which the caller's retry does not know of.
            shutil.rmtree(past.location.state, ignore_errors=True)
            raise
        finally:
            past.index.close()


@contextmanager
def _folder_for_copy(ctx: Context) -> Iterator[Path]:
    """Hold the folder beside the index, or a temporary one if that is in use or read-only."""
    with ExitStack() as stack:
        try:
            folder = ctx.location.state / "past"
            stack.enter_context(disk.locked(folder / "lock", patient=False))
        except (OSError, Fault):
            temporary = TemporaryDirectory(prefix="akinator-", ignore_cleanup_errors=True)
            folder = Path(stack.enter_context(temporary))
        yield folder.resolve()


def _decisions_only(log: bytes) -> bytes:
    return b"".join(line for line in log.splitlines(keepends=True) if b'"decision"' in line)
