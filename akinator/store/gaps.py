"""What could not be read, so that "none" is never said about files that nobody looked at."""

from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from akinator.model.config import CONFIG_FILE, Config, Folders
from akinator.model.results import counted
from akinator.store.context import Context
from akinator.store.documents import as_json
from akinator.store.listing import Area, area_of, guide_home, guide_kind

_FILES_NAMED = 3
_SPARSE = "It lies outside this sparse checkout. Add its folder with `git sparse-checkout add`."

# A Markdown file is unread if it gave no record, or one whose status or scope is unknown.
# A log file is unread only if it could not be opened: a torn line hides no other line.
_UNREADABLE = """
    SELECT path, message, min(severity) FROM findings CROSS JOIN files ON n = findings.file
    LEFT JOIN docs ON docs.file = n
    WHERE area IN (SELECT value FROM json_each(?)) AND CASE
        WHEN area IN ('log', 'outbox') THEN code IN ('unreadable', 'outside-root')
        ELSE docs.id IS NULL OR docs.status = 'invalid' END
    GROUP BY path ORDER BY path"""


class Gap(msgspec.Struct, frozen=True):
    """A file or folder of the ledger that was not read. The message gives cause and remedy."""

    kind: Literal["unreadable", "sparse", "missing-folder"]
    file: str
    message: str


def find_gaps(ctx: Context, areas: Sequence[Area], paths: Sequence[str] = ()) -> list[Gap]:
    """Return what could not be read in these areas. An empty list means that the view is whole.

    :param paths: If given, leave out the guides that cannot govern any of these paths.
    """
    if paths and "guides" in areas:
        ctx.index.need_guides_near(paths)
    gaps = [*_unreadable(ctx, areas), *outside_checkout(ctx, areas), *missing_folders(ctx, areas)]
    if not paths:
        return gaps
    return [gap for gap in gaps if _could_govern(gap.file, paths)]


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


def _unreadable(ctx: Context, areas: Sequence[Area]) -> Iterator[Gap]:
    ctx.index.need(*areas)
    for path, message, _ in ctx.index.query(_UNREADABLE, as_json(areas)):
        # A reader's message may quote the value that it could not read.
        from akinator.formats.secrets import redact

        yield Gap("unreadable", path, redact(message))


def outside_checkout(ctx: Context, areas: Sequence[Area]) -> Iterator[Gap]:
    """Yield the files of these areas that a sparse checkout leaves out."""
    for path in ctx.git.outside_checkout():
        if path == CONFIG_FILE or area_of(ctx.config, path) in areas:
            yield Gap("sparse", path, _SPARSE)


def missing_folders(ctx: Context, areas: Sequence[Area]) -> Iterator[Gap]:
    """Yield the folders of these areas that the settings name and the repository lacks."""
    message = f"{CONFIG_FILE} names this folder, and it does not exist. Correct it, or create it."
    for folder, area in _chosen_folders(ctx.config).items():
        if area not in areas or (ctx.root / folder).is_dir():
            continue
        if not any(path.startswith(f"{folder}/") for path in ctx.git.outside_checkout()):
            yield Gap("missing-folder", folder, message)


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
    chosen: dict[str, Area] = dict.fromkeys(config.adrs, "rules")
    for folder, area in _own_folders(config.folders).items():
        if defaults.get(folder) != area:
            chosen[folder] = area
    return chosen


def _could_govern(file: str, paths: Sequence[str]) -> bool:
    """Return False only for a guide whose folder is neither above nor below any of the paths."""
    if not guide_kind(file):
        return True
    home = f"/{guide_home(file)}".rstrip("/") + "/"
    wanted = [f"/{path}/" for path in paths]
    return any(path.startswith(home) or home.startswith(path) or path == "/./" for path in wanted)
