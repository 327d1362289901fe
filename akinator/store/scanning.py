"""Walking folders for files and their stamps, following links only while they stay in the root."""

import os
import posixpath
import stat
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from akinator.sources.links import is_stand_in
from akinator.store.finding import entries_of
from akinator.store.location import Location

# In place of a file's kind, for a link that is broken or leaves the root.
ESCAPES = "escapes"

_NOT_RECORDS = ("readme.md", "index.md")
_LONGEST_PATH = 4096


class Stamp(Struct, frozen=True, array_like=True, gc=False):
    """What changes when a file does, and how to read the file. Times are in nanoseconds."""

    modified: int
    changed: int
    size: int
    inode: int
    kind: str


Listing = dict[str, Stamp]

_ESCAPING_LINK = Stamp(0, 0, 0, 0, ESCAPES)


def is_record_name(name: str) -> bool:
    """Return whether a file's name, in lower case, could be that of a record."""
    return name[0] != "." and name not in _NOT_RECORDS


class Scan:
    """The files found so far, by their paths from the root. The first to find a path keeps it."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self.files: Listing = {}
        # The real path of each file that was reached through a link.
        self.targets: dict[str, str] = {}
        self._real_folders: dict[str, bool] = {}

    def real_path(self, path: str) -> str:
        """Return where a listed file really lies, from the root."""
        return self.targets.get(path, path)

    def distinct(self, prefer: Callable[[str], bool] = bool) -> Listing:
        """Return the files, with only one name for each that links give several.

        :param prefer: Whether a kind of file goes before the others. Among equals, the real file
            goes before its links, and then the first found.
        """
        if not self.targets:
            return self.files

        def rank(path: str) -> tuple[bool, bool]:
            return not prefer(self.files[path].kind), path in self.targets

        chosen: dict[str, str] = {}
        for path in sorted(self.files, key=rank):
            chosen.setdefault(self.real_path(path), path)
        return {path: self.files[path] for path in chosen.values()}

    def add_file(self, path: str, kind: str) -> None:
        """Add a file, which may be a link, if it exists."""
        try:
            status = os.lstat(f"{self._location.root}/{path}")
        except (OSError, ValueError):
            self._add_if_walled_off(path, kind)
            return
        # Resolving a path costs several times as much, and ADRs lie by the hundred in one folder.
        if stat.S_ISREG(status.st_mode) and self._is_real_folder(posixpath.dirname(path)):
            self.files.setdefault(path, _stamp(status, kind))
            return
        real = self._resolve(path)
        if real:
            self._add_resolved(path, real, kind)

    def add_folder(self, folder: str, suffix: str, kind: str) -> None:
        """Add the files with a suffix that lie under a folder, if it exists."""
        if not os.path.isdir(self._location.root / folder):
            self._add_if_walled_off(folder, kind)
            self._add_stand_in(folder, kind)
            return
        visited: set[Path] = set()
        pending = deque([folder])
        links: deque[str] = deque()
        # Links wait until all real folders are done, so that a folder is found by its own name.
        while pending or links:
            path = (pending or links).popleft()
            real = self._resolve(path)
            if real is None or real in visited:
                continue
            if real.is_dir():
                visited.add(real)
                for name in sorted(self._add_entries(path, real, suffix, kind)):
                    queue = links if os.path.islink(real / name) else pending
                    queue.append(f"{path}/{name}")
            elif path.lower().endswith(suffix):
                self._add_resolved(path, real, kind)

    def drop_folder(self, folder: str) -> None:
        """Forget the files that were found under a folder."""
        if os.path.lexists(f"{self._location.root}/{folder}"):
            for path in [path for path in self.files if f"{path}/".startswith(f"{folder}/")]:
                del self.files[path]

    def add_own_folder(self, folder: Path, suffix: str, kind: str) -> None:
        """Add the files of one of akinator's own folders, by their absolute paths."""
        if folder.is_dir():
            self.files.update(_read_folder(folder, f"{folder}/", suffix, kind).files)

    def _is_real_folder(self, folder: str) -> bool:
        """Return whether a folder lies in the root, with no link on the way to it."""
        if folder not in self._real_folders:
            location = self._location.root / folder
            is_real = Path(os.path.realpath(location)) == location
            self._real_folders[folder] = is_real and self._location.holds(location)
        return self._real_folders[folder]

    def _add_if_walled_off(self, path: str, kind: str) -> None:
        """List a path below a folder that may not be entered, so that it is reported as unread."""
        try:
            os.lstat(self._location.root / path)
        except PermissionError:
            self.files.setdefault(path, Stamp(0, 0, 0, 0, kind))
        except (OSError, ValueError):
            return

    def _add_stand_in(self, folder: str, kind: str) -> None:
        """List the link that stands for a missing folder, so that it is reported.

        The link is broken, or git checked it out as text. It may also be a folder further up.
        """
        for path in (folder, posixpath.dirname(folder)):
            location = os.path.join(self._location.root, path)
            if os.path.islink(location) and path == folder:
                self._resolve(path)
            elif os.path.isfile(location) and is_stand_in(path, _start_of(location)):
                self.add_file(path, kind)

    def _resolve(self, path: str) -> Path | None:
        """Return a path's real place. One that is broken or outside the root is listed as such."""
        real = Path(os.path.realpath(self._location.root / path))
        if self._location.holds(real) and os.path.exists(real):
            return real
        self.files.setdefault(path, _ESCAPING_LINK)
        return None

    def _add_resolved(self, path: str, real: Path, kind: str) -> None:
        status = real.stat()
        if not stat.S_ISREG(status.st_mode) or path in self.files:
            return
        self.files[path] = _stamp(status, kind)
        target = real.relative_to(self._location.root).as_posix()
        if target != path:
            self.targets[path] = target

    def _add_entries(self, path: str, real: Path, suffix: str, kind: str) -> list[str]:
        """Add a folder's plain files, and return the names of its subfolders and links."""
        try:
            content = _read_folder(real, f"{path}/", suffix, kind)
        except PermissionError:
            # Listed like a file, it is reported as unreadable and hides nothing else.
            self.files.setdefault(path, _stamp(real.stat(), kind))
            return []
        for known in content.files.keys() & self.files.keys():
            del content.files[known]
        self.files.update(content.files)
        if real != self._location.root / path:
            for file in content.files:
                target = real / file.removeprefix(f"{path}/")
                self.targets[file] = target.relative_to(self._location.root).as_posix()
        return content.others


def _start_of(file: str) -> str:
    """Return as much of a file as a link's target can take, or nothing if it cannot be read."""
    try:
        with open(file, encoding="utf-8", errors="replace") as stream:
            return stream.read(_LONGEST_PATH)
    except OSError:
        return ""


class _FolderContent(NamedTuple):
    files: Listing
    others: list[str]


def _read_folder(folder: Path, prefix: str, suffix: str, kind: str) -> _FolderContent:
    """Stamp a folder's plain files. Every command runs this loop over every file that it reads."""
    files: Listing = {}
    others = []
    for entry in entries_of(folder):
        name = entry.name.lower()
        if not is_record_name(name):
            continue
        if not entry.is_file(follow_symlinks=False):
            others.append(entry.name)
        elif name.endswith(suffix):
            try:
                files[prefix + entry.name] = _stamp(entry.stat(), kind)
            except FileNotFoundError:
                # Another process has just removed it.
                continue
    return _FolderContent(files, others)


def _stamp(status: os.stat_result, kind: str) -> Stamp:
    return Stamp(status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino, kind)
