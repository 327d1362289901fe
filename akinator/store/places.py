"""Where on disk a change to the rules or the knowledge would show."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from akinator.model.config import CONFIG_FILE
from akinator.sources.registry import SOURCES
from akinator.store import areas
from akinator.store.context import Context
from akinator.store.index import RULES


class RecordPlaces(NamedTuple):
    """Paths from the root. While none of them changes, neither does a rule or a lesson."""

    paths: list[str]  # files and folders, which need not exist
    folders: list[str]  # those whose entries count too
    guide_names: list[str]  # under which any other folder could come to hold rules


def places_of_records(ctx: Context) -> RecordPlaces:
    """Return the places of the rules and the knowledge, after a search for all guides."""
    index = ctx.index
    index.need_all_guides()
    index.need(*RULES)
    config = ctx.config
    guides = index.listing("guides")
    guide_names = _guide_names(ctx)

    paths = {CONFIG_FILE, *areas.ROOT_GUIDES, *guides, *index.listing("imports")}
    if index.imports:
        paths.update(index.imports.targets)
    trees = {config.folders.knowledge, *config.note_folders}
    trees.update(folder.path for source in SOURCES for folder in source.rule_folders(config))
    trees.update(_present_above(ctx, [*guides, *index.lister.searched], guide_names))
    for source in areas.SEARCHING_SOURCES:
        trees.update(posixpath.dirname(guide) for guide in guides if source.finds(guide))

    folders = set(_folders_within(ctx, trees))
    return RecordPlaces(sorted(paths | trees | folders), sorted(folders), guide_names)


def _guide_names(ctx: Context) -> list[str]:
    names = [*areas.NESTING_GUIDES, *(folder.path for folder in areas.NESTING_FOLDERS)]
    for source in areas.SEARCHING_SOURCES:
        if source.is_searched_for(ctx.config):
            names += source.usual_folders
    return names


def _present_above(ctx: Context, files: Iterable[str], names: list[str]) -> Iterator[str]:
    """Yield what has one of the names, in the root or in a folder above one of the files."""
    folders = {folder for file in files for folder in PurePosixPath(file).parents}
    for folder in folders | {PurePosixPath()}:
        for name in names:
            if os.path.lexists(f"{ctx.root}/{folder}/{name}"):
                yield str(folder / name)


def _folders_within(ctx: Context, trees: Iterable[str]) -> Iterator[str]:
    """Yield each folder in or below the trees once, following links that stay in the root."""
    visited = set()
    for tree in sorted(trees):
        for folder, subfolders, _ in os.walk(ctx.root / tree, followlinks=True):
            real = Path(os.path.realpath(folder))
            if real in visited or not ctx.location.holds(real):
                subfolders.clear()
                continue
            visited.add(real)
            yield Path(folder).relative_to(ctx.root).as_posix()
