"""The ledger as it was where a branch began, opened on a copy of that commit's files."""

import os
import posixpath
import shutil
from collections.abc import Iterable, Iterator, Set
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

import msgspec

from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Fault, Refusal
from akinator.store import disk, reuse
from akinator.store.areas import TOOL_FOLDERS, ListedArea, guide_kind
from akinator.store.connection import FAILURES
from akinator.store.context import Context
from akinator.store.listing import Lister, RealFile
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
    which its commit differs. A record that has not changed since is taken from the present's
    index, and its file is copied only when `fetch` is asked for it.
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
        self.index.lister = _PastLister(self, present)

    @property
    def write(self) -> NoReturn:
        cause = f"the ledger at {self.base.ref} cannot be changed"
        raise Refusal(cause, "Write to the work tree's ledger.")

    def fetch(self, names: Iterable[str], skip: Set[str] = frozenset()) -> None:
        """Copy these files, all under these folders, and whatever links on the way point to.

        :param skip: Files among them that are not needed.
        """
        wanted = set(names)
        folders = tuple(f"{name}/" for name in wanted)
        # A folder on the way to a wanted name may itself be a link.
        wanted |= {parent.as_posix() for name in wanted for parent in Path(name).parents}
        needed = self._unfetched - skip
        chosen = [path for path in needed if path in wanted or path.startswith(folders)]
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

    def __init__(self, past: Past, present: Context) -> None:
        super().__init__(past.location, past.config, past.git)
        self._past = past
        self._present = present
        self._changed = set(past.base.changed)

    def area(self, area: ListedArea) -> Listing:
        past = self._past
        folders = past.config.folders
        reuse.seed(past.index, self._present.index)
        if area == "outbox":
            return super().area(area)
        if area == "guides":
            past.fetch([*TOOL_FOLDERS, *filter(guide_kind, past.base.tree)])
            return super().area(area)
        own_folder: str = getattr(folders, area)
        if area == "log":
            self._fetch_folder(own_folder, skip=self._idle_log_files())
            return super().area(area)
        shared = self._shared(area, own_folder)
        self._fetch_folder(own_folder, skip=shared.keys())
        if area == "rules":
            past.fetch([*past.config.named_adrs, *TOOL_FOLDERS], skip=shared.keys())
        elif area == "knowledge":
            past.fetch(past.config.note_folders, skip=shared.keys())
        return shared | super().area(area)

    def _fetch_folder(self, folder: str, skip: Set[str]) -> None:
        self._past.fetch([folder], skip)
        if skip:
            # A folder that is not there would be taken for a mistake in the settings.
            self._past.location.inside(folder).mkdir(parents=True, exist_ok=True)

    def _shared(self, area: ListedArea, folder: str) -> Listing:
        """Return the files of the ledger's own folder that need not be copied to be indexed."""
        if not self._is_read_alike:
            return {}

        def is_unchanged(path: str) -> bool:
            # A guide in that folder is looked for on the disk again, by the guides' area.
            is_own = path.startswith(f"{folder}/") and not guide_kind(path)
            return is_own and self._is_unchanged(path)

        return reuse.shared_files(self._past.index, self._present.index, area, is_unchanged)

    def _idle_log_files(self) -> set[str]:
        if not self._is_read_alike:
            return set()
        return set(filter(self._is_unchanged, reuse.log_files_without_rulings(self._present)))

    def _is_unchanged(self, path: str) -> bool:
        return path in self._past.base.tree and path not in self._changed

    @cached_property
    def _is_read_alike(self) -> bool:
        """Whether a file is the same record then and now, which settings and links can upset."""
        then = self._past.config
        now = self._present.config
        if (then.folders, then.adrs) != (now.folders, now.adrs):
            return False
        links = [path for path, entry in self._past.base.tree.items() if entry.is_link]
        return not any(map(self._touches_own_folder, links))

    def _touches_own_folder(self, link: str) -> bool:
        """Return whether a link lies in one of the ledger's folders, or leads to or into one."""
        if link in self._changed:
            return True
        root = self._present.root
        ends = (root / link, Path(os.path.realpath(root / link)))
        folders = [root / folder for folder in self._past.config.folders.all()]
        return any(
            end.is_relative_to(folder) or folder.is_relative_to(end)
            for end, folder in product(ends, folders)
        )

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
