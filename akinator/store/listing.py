"""Which files make up the ledger, each with a stamp that changes when it does."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Literal

from akinator.model.config import Config
from akinator.sources.protocol import RuleFolder
from akinator.sources.registry import BY_NAME, SOURCES
from akinator.store.git import Git
from akinator.store.location import LAST_LOG, Place
from akinator.store.scanning import Listing, Scan, is_record_name

# The parts of the ledger that are listed and indexed apart. "guides" are the rule files that may
# lie anywhere: `AGENTS.md` and its like, and nested folders such as `web/.cursor/rules`. Finding
# them all takes a search of the whole repository, which most commands can spare.
Area = Literal["rules", "guides", "failures", "knowledge", "log", "outbox"]

_OWN_LOG_FILE = re.compile(r"/\d{8}-[0-9a-f]{12}\.jsonl$")
_NEVER_SEARCHED = ("node_modules", "__pycache__", "venv", ".venv", ".git")
_GUIDES = [guide for source in SOURCES for guide in source.guides]
_ROOT_GUIDES = [guide.path for guide in _GUIDES if not guide.nests]
_NESTING_GUIDES = [guide.path for guide in _GUIDES if guide.nests]
_NESTING_FOLDERS = {
    folder: source.name for source in SOURCES for folder in source.folders if folder.nests
}
TOOL_FOLDERS = tuple(folder.path for source in SOURCES for folder in source.folders)


def guide_kind(path: str) -> str:
    """Return the name of the source that reads a file of the guides area, or nothing."""
    name = posixpath.basename(path).lower()
    for folder, kind in _NESTING_FOLDERS.items():
        if f"/{folder.path}/" in path and name.endswith(folder.suffix):
            return kind if is_record_name(name) else ""
    for source in SOURCES:
        if source.is_guide(path):
            return source.name
    return ""


def guide_home(path: str) -> str:
    """Return the folder that a file of the guides area speaks for. The root is the empty text."""
    return BY_NAME[guide_kind(path)].home(path)


def area_of(config: Config, path: str) -> Area | None:
    """Return the area that would list a file, if it were there."""
    name = posixpath.basename(path).lower()
    folders: dict[RuleFolder, Area] = {
        folder: "rules" for source in SOURCES for folder in source.rule_folders(config)
    }
    folders[RuleFolder(config.folders.failures)] = "failures"
    folders[RuleFolder(config.folders.knowledge)] = "knowledge"
    folders[RuleFolder(config.folders.log, ".jsonl")] = "log"
    for folder, area in folders.items():
        if folder.holds(path) and is_record_name(name) and path not in _guides_in(folder):
            return area
    return "guides" if guide_kind(path) else None


class Lister:
    """Lists the files of each area. It reads none of them."""

    def __init__(self, place: Place, config: Config, git: Git) -> None:
        self._place = place
        self._config = config
        self._git = git

    def area(self, area: Area) -> Listing:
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
                return self._folder(folders.knowledge, ".md", "knowledge")
            case "log":
                return self._log()
            case "outbox":
                return self._outbox()

    def guides(self, paths: Iterable[str]) -> Listing:
        """Return those of these guides that exist, less any that is read under another name."""
        scan = Scan(self._place)
        for path in paths:
            scan.add_file(path, guide_kind(path))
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

    def guides_above(self, paths: Iterable[str]) -> set[str]:
        """Return where a guide that governs one of these paths could be. It takes no search."""
        folders = {"."}
        for path in paths:
            # The path itself may be a folder.
            folders.update(parent.as_posix() for parent in PurePosixPath(path, "x").parents)
        candidates = set(_ROOT_GUIDES)
        for folder in folders:
            candidates.update(posixpath.normpath(f"{folder}/{name}") for name in _NESTING_GUIDES)
        nested = Scan(self._place)
        for folder in folders - {"."}:
            for rule_folder, kind in _NESTING_FOLDERS.items():
                nested.add_folder(f"{folder}/{rule_folder.path}", rule_folder.suffix, kind)
        return candidates | set(filter(guide_kind, nested.files))

    def log_marks(self, subfolders: Iterable[str]) -> list[int]:
        """Return when a file last came or went in the log's folders, and when one last grew."""
        paths = [self._place.root / folder for folder in (self._config.folders.log, *subfolders)]
        paths.append(self._place.state / LAST_LOG)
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
        scan = Scan(self._place)
        for source in SOURCES:
            for folder in source.rule_folders(self._config):
                scan.add_folder(folder.path, folder.suffix, source.name)
                for guide in _guides_in(folder):
                    scan.files.pop(guide, None)
        return scan

    def _without_guides(self, scan: Scan) -> Listing:
        """Return each rule file once, less a tool's link to a guide of the root."""
        listing = scan.distinct(prefer=_is_record)
        for path, real in scan.targets.items():
            if path not in listing or _is_record(listing[path].kind):
                continue
            if guide_kind(real) and not guide_home(real):
                del listing[path]
        return listing

    def _folder(self, folder: str, suffix: str, kind: str) -> Listing:
        scan = Scan(self._place)
        scan.add_folder(folder, suffix, kind)
        return scan.distinct()

    def _log(self) -> Listing:
        """Return the log's files, less an application's own, which git ignores."""
        listing = self._folder(self._config.folders.log, ".jsonl", "log")
        # Git is asked only about names that akinator did not make, so usually not at all.
        others = [path for path in listing if not _OWN_LOG_FILE.search(path)]
        for path in self._git.ignored(others):
            del listing[path]
        return listing

    def _outbox(self) -> Listing:
        scan = Scan(self._place)
        if self._place.outbox:
            scan.add_own_folder(self._place.outbox, ".jsonl", "log")
        return scan.files

    def _find_guides(self) -> list[str]:
        """Search the whole repository for the paths of guides."""
        own = self._config.folders.all()
        globs = [f"*{path}" for path in _NESTING_GUIDES]
        globs += [f"*/{folder.path}/*" for folder in _NESTING_FOLDERS]
        paths = self._git.find(globs, skip=own)
        if paths is None:
            paths = sorted(self._walk(own))
        found = [path for path in paths if area_of(self._config, path) == "guides"]
        found = [path for path in found if not path.startswith(tuple(f"{name}/" for name in own))]
        return list(dict.fromkeys([*found, *_ROOT_GUIDES]))

    def _walk(self, skip: tuple[str, ...] = ()) -> Iterator[str]:
        """Yield the files under the root, for a ledger that is not in a git repository."""
        for folder, subfolders, names in os.walk(self._place.root):
            prefix = f"{Path(folder).relative_to(self._place.root).as_posix()}/".removeprefix("./")
            subfolders[:] = [
                name
                for name in subfolders
                if name not in _NEVER_SEARCHED and prefix + name not in skip
            ]
            yield from (prefix + name for name in names)


def _guides_in(folder: RuleFolder) -> list[str]:
    """Return the paths in a folder of rules at which a file is a guide instead."""
    if not folder.for_people:
        return []
    return [f"{folder.path}/{name}" for name in _NESTING_GUIDES]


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
