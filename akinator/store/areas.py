"""Which part of the ledger a file belongs to, going by its path alone."""

import posixpath
from functools import cache
from typing import Literal

from akinator.model.config import Config, Folders
from akinator.sources.protocol import RuleFolder
from akinator.sources.registry import BY_NAME, SOURCES
from akinator.store.scanning import is_record_name

# The parts of the ledger that are listed and indexed apart. "guides" are the rule files that may
# lie anywhere: `AGENTS.md` and its like, nested folders such as `web/.cursor/rules`, and ADRs that
# the settings do not name. Finding them all takes a search of the whole repository, which most
# commands can spare.
ListedArea = Literal["rules", "guides", "failures", "knowledge", "log", "outbox"]
# "imports" are the files that rule files pull in, which only reading those can tell.
Area = Literal[ListedArea, "imports"]

_GUIDES = [guide for source in SOURCES for guide in source.guides]
ROOT_GUIDES = [guide.path for guide in _GUIDES if not guide.nests]
NESTING_GUIDES = [guide.path for guide in _GUIDES if guide.nests]
NESTING_FOLDERS = {
    folder: source.name for source in SOURCES for folder in source.folders if folder.nests
}
_GUIDE_NAMES = {posixpath.basename(guide.path) for guide in _GUIDES}
_NESTING_NAMES = [path for path in NESTING_GUIDES if "/" not in path]
SKILL_NAME = "SKILL.md"
# These find no rule. They find what the summary of what was read has to mention.
GLOBS_FOR_SUMMARY = [
    f"*{SKILL_NAME}",
    *(f":(icase){name}" for name in _NESTING_NAMES),
    *(f"*{name.removesuffix('md')}MD" for name in _NESTING_NAMES),
]
_TEMPLATE_NAMES = ("template.md", "lesson-template.md", "solution-template.md")
SEARCHING_SOURCES = [source for source in SOURCES if source.search_globs]
TOOL_FOLDERS = {folder.path for source in SOURCES for folder in source.folders}


def guide_kind(path: str) -> str:
    """Return the name of the source that reads a file of the guides area, or nothing."""
    name = posixpath.basename(path).lower()
    for folder, kind in NESTING_FOLDERS.items():
        if f"/{folder.path}/" in path and name.endswith(folder.suffix):
            return kind if is_record_name(name) else ""
    if posixpath.basename(path) in _GUIDE_NAMES:
        for source in SOURCES:
            if source.is_guide(path):
                return source.name
    for source in SEARCHING_SOURCES:
        if source.finds(path) and (is_record_name(name) or "/" not in path):
            return source.name
    return ""


def usual_spelling(path: str) -> str:
    """Return the guide that a file would be but for its letter case, or nothing.

    Below the root, `docs/claude.md` is a page about that product, so only the suffix may differ.
    """
    folder, name = posixpath.split(path)
    for usual in _NESTING_NAMES:
        is_meant = not folder or name.startswith(usual.removesuffix("md"))
        if name != usual and name.lower() == usual.lower() and is_meant:
            return posixpath.join(folder, usual)
    return ""


def searched_kind(config: Config, path: str) -> str:
    """Return what `guide_kind` does, or nothing if the settings turn that source off."""
    kind = guide_kind(path)
    if kind and BY_NAME[kind].is_searched_for(config):
        return kind
    return ""


def guide_home(path: str) -> str:
    """Return the folder that a file of the guides area speaks for. The root is the empty text."""
    return BY_NAME[guide_kind(path)].home(path)


def area_of(config: Config, path: str) -> Area | None:
    """Return the area that would list a file, if it were there."""
    name = posixpath.basename(path).lower()
    for folder, area in _areas_by_folder(config.folders, config.adrs).items():
        if folder.holds(path) and is_record_name(name) and path not in guides_in(folder):
            return area
    if searched_kind(config, path):
        return "guides"
    return "knowledge" if is_note(config, path) else None


def is_note(config: Config, path: str) -> bool:
    """Return whether a file lies in a folder of notes, and is no other kind of record."""
    name = posixpath.basename(path)
    if not any(RuleFolder(folder).holds(path) for folder in config.note_folders):
        return False
    if name in _GUIDE_NAMES or not is_record_name(name.lower()) or _is_template(name):
        return False
    return not any(folder.holds(path) for folder in _areas_by_folder(config.folders, config.adrs))


def _is_template(name: str) -> bool:
    return name.lower().lstrip("0_-") in _TEMPLATE_NAMES


@cache
def _areas_by_folder(own: Folders, adrs: tuple[str, ...] | None) -> dict[RuleFolder, Area]:
    config = Config(folders=own, adrs=adrs)
    folders: dict[RuleFolder, Area] = {
        folder: "rules" for source in SOURCES for folder in source.rule_folders(config)
    }
    folders[RuleFolder(own.failures)] = "failures"
    folders[RuleFolder(own.knowledge)] = "knowledge"
    folders[RuleFolder(own.log, ".jsonl")] = "log"
    return folders


def guides_in(folder: RuleFolder) -> list[str]:
    """Return the paths in a folder of rules at which a file is a guide instead."""
    if not folder.for_people:
        return []
    return [f"{folder.path}/{name}" for name in NESTING_GUIDES]
