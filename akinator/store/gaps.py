"""What could not be read, so that "none" is never said about files that nobody looked at."""

import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from akinator.model.config import CONFIG_FILE, SPARE_LOG_FOLDER, Config, Folders
from akinator.model.results import counted
from akinator.sources.registry import SOURCES
from akinator.store import worktree
from akinator.store.areas import Area, area_of, guide_home, guide_kind
from akinator.store.context import Context
from akinator.store.listing import OWN_LOG_FILE
from akinator.store.schema import as_json
from akinator.store.settings import describe_stray

_FILES_NAMED = 3
_NOT_THE_CALLER = ("akinator.", "contextlib")
_SPARSE = "This is a sparse checkout. Add the folder with `git sparse-checkout add`."
_MISSING = f"The folder is named in {CONFIG_FILE}, and does not exist. Correct it, or create it."
_SUBMODULE = "The submodule is not checked out. Run `git submodule update --init`."
_NO_GIT = "Git was not found, so it is unknown which files are ignored. Install it."
_NO_HISTORY = (
    "Git failed to give some of the history, so stale statements may be missed. "
    "If this is a partial clone, make a full one. If not, run `git fsck`."
)

_OTHER_FORMAT = (
    "Only Markdown records are read. Convert it to `.md`, or move it out of the folder of ADRs."
)

# A name, in lower case, of what may be a decision record in a format that is not read.
_IN_OTHER_FORMAT = (
    r"(?!\.|readme\.|index\.|.*template).*\.(?:adoc|asciidoc|rst|org|textile|mdx|markdown)"
    r"|(?:adr\W?)?\d.*\.txt"
)

_OTHER_LOG_FOLDER = {Folders().log: SPARE_LOG_FOLDER, SPARE_LOG_FOLDER: Folders().log}

# The areas whose files a setting chooses.
_AREAS_BY_SETTING: dict[str, tuple[Area, ...]] = {
    "adrs": ("rules",),
    "lessons": ("knowledge",),
    "folders": ("rules", "failures", "knowledge", "log"),
    "folders.rules": ("rules",),
    "folders.failures": ("failures",),
    "folders.knowledge": ("knowledge",),
    "folders.log": ("log",),
}

# A Markdown file is unread if it gave no record, or one whose status or scope is unknown, or if an
# unclosed block hides its end. A log file is unread only if it could not be opened, since a torn
# line hides no other line.
# `min(severity)` makes SQLite pick an error's message over a warning's.
_UNREADABLE = """
    SELECT path, message, min(severity) FROM findings CROSS JOIN files ON n = findings.file
    LEFT JOIN docs ON docs.file = n
    WHERE area IN (SELECT value FROM json_each(?)) AND CASE
        WHEN area IN ('log', 'outbox') THEN code IN ('unreadable', 'outside-root')
        ELSE docs.id IS NULL OR docs.status = 'invalid' OR code = 'unclosed-block' END
    GROUP BY path ORDER BY path"""


class Gap(msgspec.Struct, frozen=True):
    """A file, a folder or history that could not be read. The message has cause and remedy."""

    kind: Literal[
        "unreadable",
        "other-format",
        "sparse",
        "submodule",
        "missing-folder",
        "setting",
        "no-git",
        "history",
    ]
    file: str
    message: str


class PartialViewWarning(UserWarning):
    """An answer was given although part of the ledger could not be read. `gaps` says which."""

    def __init__(self, gaps: Sequence[Gap]) -> None:
        super().__init__(" ".join(describe_gaps(gaps)))
        self.gaps = list(gaps)

    def __reduce__(self) -> tuple[type["PartialViewWarning"], tuple[list[Gap]]]:
        # By default it would be rebuilt from its message, and not from its gaps.
        return type(self), (self.gaps,)


def warn_of_gaps(gaps: list[Gap]) -> None:
    """Issue a `PartialViewWarning`, which is what a `Ledger` does unless told otherwise."""
    warnings.warn(PartialViewWarning(gaps), stacklevel=_level_of_caller())


def _level_of_caller() -> int:
    """Return the `stacklevel` at which `warn_of_gaps` names the code that called the ledger."""
    # `skip_file_prefixes` does this from Python 3.12 on.
    level = 1
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_NOT_THE_CALLER):
        frame = frame.f_back
        level += 1
    return level


def find_gaps(ctx: Context, areas: Sequence[Area], paths: Sequence[str] = ()) -> list[Gap]:
    """Return what could not be read in these areas. An empty list means that the view is whole.

    :param paths: If given, leave out the guides that cannot govern any of these paths.
    """
    if paths and "guides" in areas:
        ctx.index.need_guides_near(paths)
    gaps = [
        *unreadable(ctx, areas),
        *in_other_formats(ctx, areas),
        *outside_checkout(ctx, areas),
        *missing_folders(ctx, areas),
        *_stray_settings(ctx.config, areas),
        *stray_log_files(ctx, areas),
        *missing_history(ctx),
    ]
    if ctx.git.was_not_found:
        gaps.append(Gap("no-git", ".git", _NO_GIT))
    if not paths:
        return gaps
    return [gap for gap in gaps if _could_govern(gap.file, paths)]


def gaps_behind_answer(ctx: Context) -> list[Gap]:
    """Return what could not be read of all that the current operation has consulted."""
    areas = ctx.index.areas_read
    if not areas:
        return []
    return find_gaps(ctx, areas, ctx.index.paths_asked)


def describe_gaps(gaps: Sequence[Gap]) -> list[str]:
    """Return a line for each cause, which names the first few files that it hid."""
    files_by_message: dict[str, list[str]] = {}
    for gap in gaps:
        files_by_message.setdefault(gap.message, []).append(gap.file)
    lines = []
    for message, files in files_by_message.items():
        named = ", ".join(files[:_FILES_NAMED])
        if len(files) > _FILES_NAMED:
            named += f" and {counted(len(files) - _FILES_NAMED, 'other file')}"
        lines.append(f"Could not read {named}. {message[0].upper()}{message[1:]}")
    return lines


def outside_checkout(ctx: Context, areas: Sequence[Area]) -> Iterator[Gap]:
    """Yield the files of these areas that a sparse checkout leaves out, and empty submodules."""
    for path in ctx.git.outside_checkout():
        # Git marks a file in the same way when it is only told to overlook local edits to it.
        if area_of(ctx.config, path) in areas and not os.path.lexists(ctx.root / path):
            yield Gap("sparse", path, _SPARSE)
    for submodule in worktree.submodules(ctx):
        if _overlaps_area(ctx.config, submodule, areas) and _is_empty(ctx.root / submodule):
            yield Gap("submodule", submodule, _SUBMODULE)


def missing_history(ctx: Context) -> Iterator[Gap]:
    """Yield a gap if git has failed to give the current operation some of the past."""
    if ctx.git.lacked_history:
        yield Gap("history", ".git", _NO_HISTORY)


def missing_folders(ctx: Context, areas: Sequence[Area]) -> Iterator[Gap]:
    """Yield the folders of these areas that the settings name and the repository lacks."""
    for folder, area in _chosen_folders(ctx.config).items():
        if area not in areas or os.path.isdir(ctx.root / folder):
            continue
        if not any(path.startswith(f"{folder}/") for path in ctx.git.outside_checkout()):
            yield Gap("missing-folder", folder, _MISSING)


def in_other_formats(ctx: Context, areas: Sequence[Area]) -> Iterator[Gap]:
    """Yield the decision records that are not Markdown, and have no twin that is."""
    if "rules" not in areas:
        return
    for adr_folder in ctx.config.named_adrs:
        if not ctx.location.holds(Path(os.path.realpath(ctx.root / adr_folder))):
            continue
        for folder, subfolders, names in os.walk(ctx.root / adr_folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for name in sorted(name for name in names if not name.endswith(".md")):
                file = Path(folder, name)
                if re.fullmatch(_IN_OTHER_FORMAT, name.lower()) and f"{file.stem}.md" not in names:
                    yield Gap("other-format", file.relative_to(ctx.root).as_posix(), _OTHER_FORMAT)


def unreadable(ctx: Context, areas: Sequence[Area]) -> Iterator[Gap]:
    """Yield the files of these areas that were listed, and could not be read in full."""
    ctx.index.need(*areas)
    for path, message, _ in ctx.index.query(_UNREADABLE, as_json(areas)):
        # The patterns are slow to compile, and nearly every ledger has no such file.
        from akinator.formats.secrets import redact

        # A parser's message may quote the value that it could not read.
        yield Gap("unreadable", path, redact(message))


def _stray_settings(config: Config, areas: Sequence[Area]) -> Iterator[Gap]:
    """Yield the misspelled or misplaced settings that were meant to name folders of these areas."""
    for stray in config.strays:
        if any(area in areas for area in _AREAS_BY_SETTING.get(stray.meant, ())):
            yield Gap("setting", CONFIG_FILE, describe_stray(stray))


def stray_log_files(ctx: Context, areas: Sequence[Area]) -> Iterator[Gap]:
    """Yield the records in whichever of the log's two default folders the settings do not name.

    A clone of an older version writes to the one, and losing the setting hides the other.
    """
    named = ctx.config.folders.log
    if "log" not in areas or named not in _OTHER_LOG_FOLDER:
        return
    other = _OTHER_LOG_FOLDER[named]
    message = f"The log is read from {named}/ alone. Move the file there, or set `folders.log`."
    for name in _names_in(ctx.root / other):
        if OWN_LOG_FILE.search(f"/{name}") and not os.path.exists(ctx.root / named / name):
            yield Gap("setting", f"{other}/{name}", message)


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _overlaps_area(config: Config, path: str, areas: Sequence[Area]) -> bool:
    """Return whether a folder holds, or lies within, a folder of one of these areas."""
    folders = _own_folders(config.folders)
    folders.update(dict.fromkeys(config.note_folders, "knowledge"))
    for source in SOURCES:
        for rule_folder in source.rule_folders(config):
            folders[rule_folder.path] = "rules"
    return any(area in areas and _are_nested(path, folder) for folder, area in folders.items())


def _is_empty(folder: Path) -> bool:
    return os.path.isdir(folder) and not os.listdir(folder)


def _own_folders(folders: Folders) -> dict[str, Area]:
    return {
        folders.rules: "rules",
        folders.failures: "failures",
        folders.knowledge: "knowledge",
        folders.log: "log",
    }


def _chosen_folders(config: Config) -> dict[str, Area]:
    """Return the folders that the settings name. A default one may well not exist yet."""
    defaults = _own_folders(Folders())
    chosen: dict[str, Area] = dict.fromkeys(config.named_adrs, "rules")
    chosen.update(dict.fromkeys(config.note_folders, "knowledge"))
    for folder, area in _own_folders(config.folders).items():
        if defaults.get(folder) != area:
            chosen[folder] = area
    return chosen


def _could_govern(file: str, paths: Sequence[str]) -> bool:
    """Return False only for a guide whose folder is neither above nor below any of the paths."""
    home = guide_home(file) if guide_kind(file) else ""
    if not home or "." in paths:
        return True
    return any(_are_nested(path, home) for path in paths)


def _are_nested(one: str, other: str) -> bool:
    """Return whether two paths are the same, or either lies below the other."""
    return f"{one}/".startswith(f"{other}/") or f"{other}/".startswith(f"{one}/")
