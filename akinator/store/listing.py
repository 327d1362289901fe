"""Which files make up the ledger, each with a stamp that changes when it does."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from akinator.model.config import Config
from akinator.sources.imported import ImportedFiles
from akinator.sources.registry import BY_NAME, SOURCES
from akinator.store.areas import (
    GLOBS_FOR_SUMMARY,
    NESTING_FOLDERS,
    NESTING_GUIDES,
    ROOT_GUIDES,
    SEARCHING_SOURCES,
    TOOL_FOLDERS,
    ListedArea,
    area_of,
    guide_home,
    guide_kind,
    guides_in,
    is_note,
    searched_kind,
)
from akinator.store.git import Git
from akinator.store.location import LAST_LOG, Location
from akinator.store.scanning import Listing, Scan, Stamp

OWN_LOG_FILE = re.compile(r"/\d{8}-[0-9a-f]{12}\.jsonl$")
_NEVER_SEARCHED = ("node_modules", "__pycache__", "venv", ".venv", ".git")


class RealFile(NamedTuple):
    """A file under the path that its links lead to."""

    path: str
    stamp: Stamp


class Lister:
    """Lists the files of each area. It reads none of them."""

    def __init__(self, location: Location, config: Config, git: Git) -> None:
        self._location = location
        self._config = config
        self._git = git
        self.searched: list[str] = []  # all that the last search for guides met
        self._searching = [source for source in SEARCHING_SOURCES if source.is_searched_for(config)]

    def area(self, area: ListedArea) -> Listing:
        """Return the files of an area, each once, however many links lead to it."""
        folders = self._config.folders
        match area:
            case "rules":
                return self._rules()
            case "guides":
                return self.guides(self._find_guides())
            case "failures":
                return self._folder(folders.failures, ".md", "failure")
            case "knowledge":
                return self._knowledge()
            case "log":
                return self._log()
            case "outbox":
                return self._outbox()

    def guides(self, paths: Iterable[str]) -> Listing:
        """Return those of these guides that exist, less any that is read under another name."""
        scan = Scan(self._location)
        own = tuple(f"{folder}/" for folder in self._config.folders.all())
        for path in paths:
            kind = searched_kind(self._config, path)
            if kind and not path.startswith(own):
                scan.add_file(path, kind)
        if not scan.targets:
            return scan.files
        rules = self._scan_rules()
        rule_files = {rules.real_path(path) for path in self._without_guides(rules)}
        # A guide goes before those in the folders below it, and the real file before its links.
        ranked = sorted(
            scan.files, key=lambda path: (len(guide_home(path)), path in scan.targets, path)
        )
        homes: dict[str, list[str]] = {}
        for path in ranked:
            real = scan.real_path(path)
            home = guide_home(path)
            is_rule = real in rule_files and not home
            if is_rule or _is_covered(path, home, homes.setdefault(real, [])):
                del scan.files[path]
            else:
                homes[real].append(home)
        return scan.files

    def guides_above(self, paths: Iterable[str], known: Collection[str]) -> set[str]:
        """Return where a guide that governs one of these paths could be. It takes no search.

        :param known: The guides that the last search found. More may have come beside them.
        """
        folders = {"."}
        for path in paths:
            # The path itself may be a folder.
            folders.update(parent.as_posix() for parent in PurePosixPath(path, "x").parents)
        candidates = set(ROOT_GUIDES)
        for folder in folders:
            candidates.update(posixpath.normpath(f"{folder}/{name}") for name in NESTING_GUIDES)
        nested = Scan(self._location)
        for folder in folders - {"."}:
            for rule_folder, kind in NESTING_FOLDERS.items():
                nested.add_folder(f"{folder}/{rule_folder.path}", rule_folder.suffix, kind)
        for source in self._searching:
            places = {posixpath.dirname(path) for path in known if source.finds(path)}
            for folder, usual in product(folders, source.usual_folders):
                places.add(posixpath.normpath(f"{folder}/{usual}"))
            for location in places:
                candidates.update(filter(source.finds, self._files_in(location)))
        return candidates | set(filter(guide_kind, nested.files))

    def imported(self, path: str) -> RealFile | None:
        """Return the file at a path that an import names, or None if there is none."""
        scan = Scan(self._location)
        scan.add_file(path, ImportedFiles.name)
        if path not in scan.files:
            return None
        return RealFile(scan.real_path(path), scan.files[path])

    def may_import(self, path: str) -> bool:
        """Return False for another kind of record, and for the file of a dependency."""
        if any(name in _NEVER_SEARCHED for name in path.split("/")):
            return False
        return area_of(self._config, path) is None

    def log_marks(self, subfolders: Iterable[str]) -> list[int]:
        """Return when a file last came or went in the log's folders, and when one last grew."""
        paths = [self._location.root / folder for folder in (self._config.folders.log, *subfolders)]
        paths.append(self._location.state / LAST_LOG)
        return [_modified(path) for path in paths]

    def repo_files(self) -> list[str]:
        """Return every file that git sees, sorted. Without git, all but plain build products."""
        files = self._git.files()
        if files is None:
            return sorted(self._walk())
        return files

    def _rules(self) -> Listing:
        return self._without_guides(self._scan_rules())

    def _scan_rules(self) -> Scan:
        scan = Scan(self._location)
        for source in SOURCES:
            for folder in source.rule_folders(self._config):
                scan.add_folder(folder.path, folder.suffix, source.name)
                for guide in guides_in(folder):
                    scan.files.pop(guide, None)
                for name in folder.leaves_out:
                    scan.drop_folder(f"{folder.path}/{name}")
        return scan

    def _without_guides(self, scan: Scan) -> Listing:
        """Return each rule file once, less a tool's link to a guide of the root."""
        listing = scan.distinct(prefer=_is_record)
        for path, real in scan.targets.items():
            if path not in listing or _is_record(listing[path].kind):
                continue
            if searched_kind(self._config, real) and not guide_home(real):
                del listing[path]
        return listing

    def _folder(self, folder: str, suffix: str, kind: str) -> Listing:
        scan = Scan(self._location)
        scan.add_folder(folder, suffix, kind)
        return scan.distinct()

    def _knowledge(self) -> Listing:
        """Return the ledger's own knowledge, and the notes that the settings name."""
        scan = Scan(self._location)
        scan.add_folder(self._config.folders.knowledge, ".md", "knowledge")
        own = set(scan.files)
        for folder in self._config.note_folders:
            scan.add_folder(folder, ".md", "note")
        for path in scan.files.keys() - own:
            # What has another suffix is a folder or link that could not be read, and is reported.
            if path.lower().endswith(".md") and not is_note(self._config, path):
                del scan.files[path]
        return scan.distinct()

    def _log(self) -> Listing:
        """Return the log's files, less an application's own, which git ignores."""
        listing = self._folder(self._config.folders.log, ".jsonl", "log")
        # Git is asked only about names that akinator did not make, so usually not at all.
        others = [path for path in listing if not OWN_LOG_FILE.search(path)]
        for path in self._git.ignored(others):
            del listing[path]
        return listing

    def _outbox(self) -> Listing:
        scan = Scan(self._location)
        if self._location.outbox:
            scan.add_own_folder(self._location.outbox, ".jsonl", "log")
        return scan.files

    def _find_guides(self) -> list[str]:
        """Search the whole repository for the paths of guides."""
        own = self._config.folders.all()
        globs = [f"*{path}" for path in NESTING_GUIDES]
        globs += [f"*/{folder.path}/*" for folder in NESTING_FOLDERS]
        globs += [glob for source in SEARCHING_SOURCES for glob in source.search_globs]
        # These are listed without a search. It shows what else lies among their rules.
        globs += [f"{folder}/*" for folder in sorted(TOOL_FOLDERS)]
        globs += GLOBS_FOR_SUMMARY
        paths = self._git.find(globs, skip=own)
        if paths is None:
            paths = sorted(self._walk(own))
        self.searched = paths
        found = [path for path in filter(guide_kind, paths) if self._is_in_guides_area(path)]
        return list(dict.fromkeys([*found, *ROOT_GUIDES]))

    def _files_in(self, folder: str) -> list[str]:
        try:
            names = os.listdir(f"{self._location.root}/{folder}")
        except OSError:
            return []
        return [posixpath.join(folder, name) for name in names]

    def _is_in_guides_area(self, path: str) -> bool:
        return area_of(self._config, path) == "guides"

    def _walk(self, skip: tuple[str, ...] = ()) -> Iterator[str]:
        """Yield the files under the root, for a ledger that is not in a git repository."""
        for folder, subfolders, names in os.walk(self._location.root):
            prefix = f"{Path(folder).relative_to(self._location.root).as_posix()}/".removeprefix(
                "./"
            )
            subfolders[:] = [
                name
                for name in subfolders
                if name not in _NEVER_SEARCHED and prefix + name not in skip
            ]
            yield from (prefix + name for name in names)


def _is_record(kind: str) -> bool:
    return kind in BY_NAME and BY_NAME[kind].is_record


def _is_covered(path: str, home: str, listed_homes: list[str]) -> bool:
    """Return whether the same file is already listed for this folder, or for one above it."""
    if home in listed_homes:
        return True
    # The globs of a nested rule folder start at its own home, so a file above says something else.
    if not BY_NAME[guide_kind(path)].is_guide(path):
        return False
    return any(not listed or home.startswith(f"{listed}/") for listed in listed_homes)


def _modified(path: Path) -> int:
    if not path.exists():
        return 0
    return path.stat().st_mtime_ns
