"""Which files make up the ledger, each with a stamp that changes when it does."""

import os
import posixpath
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Literal

from akinator.model.config import Config
from akinator.store.git import Git
from akinator.store.location import LAST_LOG, Place

Area = Literal["rules", "guides", "failures", "knowledge", "log", "outbox"]
Stamp = tuple[int, int, int, int, str]  # modified, changed, size, inode, and how to read the file
Listing = dict[str, Stamp]

ESCAPES = "escapes"  # in place of how to read it, for a link that is broken or leaves the root
_GUIDE_NAMES = ("AGENTS.md", "CLAUDE.md")
_ROOT_GUIDES = {".github/copilot-instructions.md": "agents", ".cursorrules": "cursor"}
_NOT_RECORDS = ("readme.md", "index.md")
_ADR_TEMPLATES = ("template.md", "adr-template.md")
_NEVER_SEARCHED = ("node_modules", "__pycache__", "venv", ".venv", ".git")
_NESTABLE = ((".claude/rules", ".md", "claude"), (".cursor/rules", ".mdc", "cursor"))
_OTHER_TOOLS = (*_NESTABLE, (".github/instructions", ".instructions.md", "copilot"))
TOOL_FOLDERS = tuple(folder for folder, _, _ in _OTHER_TOOLS)


def guide_kind(path: str) -> str:
    """How to read a guide, or nothing for any other file.

    Guides are other tools' rule files outside the root's `TOOL_FOLDERS`. Finding them all takes a search of the
    whole repository, so they are an area of their own.
    """
    name = posixpath.basename(path)
    for folder, suffix, kind in _NESTABLE:
        if f"/{folder}/" in path and name.lower().endswith(suffix):
            return "" if name[0] == "." or name.lower() in _NOT_RECORDS else kind
    return "agents" if name in _GUIDE_NAMES else _ROOT_GUIDES.get(path, "")


class Lister:
    def __init__(self, place: Place, config: Config, git: Git) -> None:
        self._place = place
        self._config = config
        self._git = git

    def area(self, area: Area) -> Listing:
        folders = self._config.folders
        match area:
            case "rules":
                adrs = [(folder, ".md", "adr") for folder in self._config.adrs]
                return self._folders(*adrs, (folders.rules, ".md", "ledger"), *_OTHER_TOOLS)
            case "guides":
                return self.guides(self._find_guides())
            case "failures":
                return self._folders((folders.failures, ".md", "failure"))
            case "knowledge":
                return self._folders((folders.knowledge, ".md", "knowledge"))
            case "log":
                return self._folders((folders.log, ".jsonl", "log"))
            case "outbox":
                return self._outbox()

    def guides(self, paths: Iterable[str]) -> Listing:
        """Those of these files that exist. One that only links to another is that other."""
        listing: Listing = {}
        files, links = [], []
        for path in paths:
            if os.path.islink(self._place.root / path):
                links.append(path)
            elif os.path.isfile(self._place.root / path):
                files.append(path)
        for path in files + links:
            self._follow(path, posixpath.basename(path).lower(), guide_kind(path), listing, set())
        return listing

    def guides_above(self, paths: Iterable[str]) -> set[str]:
        """Where a guide that governs one of these paths could be. It takes no search."""
        folders = {
            folder.as_posix() for path in paths for folder in PurePosixPath(path, "x").parents
        }
        named = {
            posixpath.normpath(f"{folder}/{name}")
            for folder in (*folders, ".claude")
            for name in _GUIDE_NAMES
        }
        homes = [
            (f"{folder}/{home}", suffix, kind)
            for folder in folders - {"."}
            for home, suffix, kind in _NESTABLE
        ]
        return {*_ROOT_GUIDES, *named, *filter(guide_kind, self._folders(*homes))}

    def log_marks(self, subfolders: Iterable[str]) -> list[int]:
        """When a file last came or went in the log's folders, and when akinator last appended to one."""
        folders = [self._place.root / folder for folder in (self._config.folders.log, *subfolders)]
        return [
            it.stat().st_mtime_ns if it.exists() else 0
            for it in (*folders, self._place.state / LAST_LOG)
        ]

    def repo_files(self) -> list[str]:
        """Every file that git sees, or without git every file that is not plainly a build product, sorted."""
        files = self._git.files()
        return sorted(self._walk()) if files is None else files

    def _find_guides(self) -> list[str]:
        folders = self._config.folders
        own = (folders.rules, folders.failures, folders.knowledge, folders.log)
        globs = [
            *(f"*{name}" for name in _GUIDE_NAMES),
            *(f"*/{folder}/*" for folder, _, _ in _NESTABLE),
        ]
        files = self._git.find(globs, skip=own)
        paths = sorted(self._walk(own)) if files is None else files
        read_elsewhere = tuple(
            f"{folder}/" for folder in (*own, *self._config.adrs, ".claude/rules")
        )
        found = [path for path in paths if guide_kind(path) and not path.startswith(read_elsewhere)]
        return list(dict.fromkeys([*found, *_ROOT_GUIDES]))

    def _walk(self, skip: tuple[str, ...] = ()) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self._place.root):
            prefix = f"{Path(folder).relative_to(self._place.root).as_posix()}/".removeprefix("./")
            subfolders[:] = [
                name
                for name in subfolders
                if name not in _NEVER_SEARCHED and prefix + name not in skip
            ]
            yield from (prefix + name for name in names)

    def _outbox(self) -> Listing:
        listing: Listing = {}
        if self._place.outbox:
            self._scan(str(self._place.outbox), ".jsonl", "log", listing, set())
        return listing

    def _folders(self, *sources: tuple[str, str, str]) -> Listing:
        listing: Listing = {}
        visited: set[str] = set()
        for folder, suffix, kind in sources:
            if os.path.lexists(self._place.root / folder):
                self._follow(folder, suffix, kind, listing, visited)
        return listing

    def _follow(
        self, path: str, suffix: str, kind: str, listing: Listing, visited: set[str]
    ) -> None:
        """List a path that may be, or pass through, a symlink."""
        real = Path(os.path.realpath(self._place.root / path))
        if not self._place.holds(real) or not os.path.exists(real):
            listing[path] = (0, 0, 0, 0, ESCAPES)
        elif real.is_dir():
            if str(real) not in visited:
                self._scan(path, suffix, kind, listing, visited)
        elif (
            path.lower().endswith(suffix)
            and real.relative_to(self._place.root).as_posix() not in listing
        ):
            status = real.stat()
            if stat.S_ISREG(status.st_mode):
                listing[path] = (
                    status.st_mtime_ns,
                    status.st_ctime_ns,
                    status.st_size,
                    status.st_ino,
                    kind,
                )

    def _scan(
        self, folder: str, suffix: str, kind: str, listing: Listing, visited: set[str]
    ) -> None:
        """The hot loop: every command runs it over every file of the areas that it reads."""
        visited.add(os.path.realpath(self._place.root / folder))
        skipped = _NOT_RECORDS + _ADR_TEMPLATES if kind == "adr" else _NOT_RECORDS
        prefix = f"{folder}/"
        later = []
        for entry in _entries(self._place.root / folder):
            name = entry.name.lower()
            if name[0] == "." or name in skipped:
                continue
            if not entry.is_file(follow_symlinks=False):
                later.append((entry.is_symlink(), entry.name))
            elif name.endswith(suffix):
                try:
                    status = entry.stat()
                except FileNotFoundError:
                    continue
                stamp = (
                    status.st_mtime_ns,
                    status.st_ctime_ns,
                    status.st_size,
                    status.st_ino,
                    kind,
                )
                listing[prefix + entry.name] = stamp
        for _, name in sorted(later):
            self._follow(prefix + name, suffix, kind, listing, visited)


def _entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    """A folder's entries. Where the system allows, through a descriptor, which spares each `stat` a path walk."""
    if not folder.is_dir():
        return
    if os.scandir not in os.supports_fd:
        yield from os.scandir(folder)
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield from os.scandir(descriptor)
    finally:
        os.close(descriptor)
