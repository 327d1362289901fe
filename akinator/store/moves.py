"""Finding the outbox that a ledger left behind when its folder was moved.

State is filed under the root's path, so after a move the old outbox belongs to no ledger.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from akinator.model.config import CONFIG_FILE, Folders
from akinator.model.ids import derived_name
from akinator.store import copies, disk, outbox, proposals
from akinator.store.finding import state_name
from akinator.store.git import Git, split_names
from akinator.store.location import Location, state_folders_in
from akinator.store.workspace import Workspace

_HOME_FILE = "home.json"
_FIELDS_OF_A_RENAME = 3  # its score, the old path and the new path


class _Home(msgspec.Struct, frozen=True):
    """Where a state folder's ledger was last seen. A move keeps its settings' inode and time."""

    root: str
    settings_inode: int = 0
    settings_modified: int = 0
    came_from: str = ""  # the root before the move, once that is certain
    settings_digest: str = ""  # all that a copy keeps

    def has_settings_of(self, other: "_Home") -> bool:
        if not self.settings_inode or self.settings_inode != other.settings_inode:
            return False
        return self.settings_modified == other.settings_modified


class Moves:
    """The state folders that this ledger used under earlier paths."""

    def __init__(self, location: Location, git: Git, folders: Folders) -> None:
        self._location = location
        self._git = git
        self._folders: tuple[str, ...] = msgspec.structs.astuple(folders)

    def is_unnoted(self) -> bool:
        """Return whether the ledger is new at this path, or its settings file is."""
        top = self._location.top
        return top is not None and self._home(top) != _read_home(self._location.shared)

    def left_behind(self) -> dict[Path, str]:
        """Return each such folder that holds records this one lacks, with the root it was for."""
        top, git_dir = self._location.top, self._location.common_git_dir
        if top is None or git_dir is None:
            return {}
        homes = {
            folder: _read_home(folder)
            for folder in state_folders_in(git_dir)
            if folder != self._location.shared and self._has_news(folder)
        }
        orphans = {
            folder: home
            for folder, home in homes.items()
            if home is None or not self._is_ledger(top / home.root)
        }
        if not orphans:
            return {}

        # Git pairs identical files by guess, so the file's own identity is asked first.
        here = self._home(top)
        for folder, home in orphans.items():
            if home and home.has_settings_of(here):
                return {folder: home.root}
        roots = [here.came_from] if here.came_from else self._former_roots(here.root)
        roots = roots or self._copied_from(here, orphans)
        former = {git_dir / state_name(root): root for root in roots}
        return {
            folder: root
            for folder, root in former.items()
            if folder in orphans and not self._is_ledger(top / root)
        }

    def adopt(self, workspace: Workspace) -> None:
        """Bring in what was left behind, and note where the ledger is. The caller has the lock."""
        if self._location.top is None:
            return
        here = self._home(self._location.top)
        for folder, root in self.left_behind().items():
            home = _read_home(folder)
            if home and home.has_settings_of(here):
                here = msgspec.structs.replace(here, came_from=root)
            # A branch from before the move still reports outcomes on the starts there.
            is_still_used = any(self._is_ledger(top / root) for top in work_trees(self._git))
            with disk.locked(folder / "lock"):
                copies.adopt(workspace, folder)
                for path in _record_files(folder):
                    workspace.store(
                        self._location.shared / path.relative_to(folder), path.read_bytes()
                    )
                    if not is_still_used or path.parent.name == proposals.FOLDER:
                        path.unlink()
        if here != _read_home(self._location.shared):
            # Without this note, a move is still found through git.
            with suppress(OSError):
                (self._location.shared / _HOME_FILE).write_bytes(msgspec.json.encode(here))

    def _copied_from(self, here: _Home, orphans: dict[Path, _Home | None]) -> list[str]:
        """Return the one root from which this ledger was copied, if git has yet to hear of it."""
        if not here.settings_digest or not self._git.is_untracked(CONFIG_FILE):
            return []
        made = (self._location.root / CONFIG_FILE).stat().st_ctime_ns
        roots = []
        for home in filter(None, orphans.values()):
            # A ledger that is older than the other is its neighbour, and not its copy.
            if home.settings_modified > made:
                continue
            if home.settings_digest == here.settings_digest and self._was_just_removed(home.root):
                roots.append(home.root)
        return roots if len(roots) == 1 else []

    def _was_just_removed(self, root: str) -> bool:
        """Return whether a ledger is missing by an uncommitted change, and not on this branch."""
        settings = PurePosixPath(root, CONFIG_FILE)
        if self._git.contents([f"HEAD:{settings}"]) != [None]:
            return True
        if self._git.run("log", "-1", "--all", "--format=%h", "--", f":(top,literal){settings}"):
            return False
        return not any(self._is_ledger(tree / root) for tree in work_trees(self._git))

    def _has_news(self, folder: Path) -> bool:
        return any(
            disk.read(path) != disk.read(self._location.shared / path.relative_to(folder))
            for path in _record_files(folder)
        )

    def _home(self, top: Path) -> _Home:
        root = self._location.root.relative_to(top).as_posix()
        settings = disk.stamp(self._location.root / CONFIG_FILE)
        noted = _read_home(self._location.shared) or _Home(root)
        if settings is None:
            return noted
        content = disk.read(self._location.root / CONFIG_FILE) or b""
        digest = derived_name(content.decode(errors="replace"))
        return _Home(root, settings.inode, settings.modified, noted.came_from, digest)

    def _is_ledger(self, root: Path) -> bool:
        if (root / CONFIG_FILE).exists():
            return True
        return any(any((root / folder).glob("*")) for folder in self._folders)

    def _former_roots(self, root: str) -> list[str]:
        """Return the roots that git says this one's files came from, through every move."""
        origins: dict[str, Counter[str]] = defaultdict(Counter)
        for old_path, new_path in self._renames():
            old_root = self._root_of(old_path)
            new_root = self._root_of(new_path)
            if old_root and new_root and old_root != new_root:
                origins[new_root][old_root] += 1
        former = []
        while root in origins:
            [(root, _)] = origins.pop(root).most_common(1)
            former.append(root)
        return former

    def _renames(self) -> Iterator[tuple[str, str]]:
        """Yield the old and new path of each ledger file that was renamed, staged or committed."""
        options = ("-z", "-M", "--diff-filter=R", "--name-status", "--no-relative")
        names = (CONFIG_FILE, *(f"{folder}/*" for folder in self._folders))
        paths = [f":(top,glob)**/{name}" for name in names]
        staged = self._git.run("diff", "--cached", *options, "--", *paths)
        history = ("--format=", "--no-show-signature", "--ignore-missing", "HEAD")
        committed = self._git.run("log", *options, *history, "--", *paths)
        fields = split_names((staged or b"") + (committed or b""))
        return zip(fields[1::_FIELDS_OF_A_RENAME], fields[2::_FIELDS_OF_A_RENAME], strict=False)

    def _root_of(self, file: str) -> str:
        """Return the root of the ledger that a file is in, or "" for any other file."""
        path = PurePosixPath(file)
        if path.name == CONFIG_FILE:
            return path.parent.as_posix()
        for folder in self._folders:
            if path.parent.match(folder):
                return path.parents[len(PurePosixPath(folder).parts)].as_posix()
        return ""


def work_trees(git: Git) -> list[Path]:
    """Return the top level of each work tree of the clone."""
    listed = os.fsdecode(git.run("worktree", "list", "--porcelain") or b"")
    lines = [line for line in listed.splitlines() if line.startswith("worktree ")]
    return [Path(line.removeprefix("worktree ")) for line in lines]


def _record_files(state_folder: Path) -> list[Path]:
    return [*outbox.files_in(state_folder), *state_folder.glob(f"{proposals.FOLDER}/*.json")]


def _read_home(state_folder: Path) -> _Home | None:
    try:
        return msgspec.json.decode((state_folder / _HOME_FILE).read_bytes(), type=_Home)
    except (OSError, msgspec.DecodeError):
        return None
