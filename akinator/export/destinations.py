"""Where an export really lands once links are followed, and where it must not."""

import os
import posixpath

from msgspec import structs

from akinator.export.checkout import AGENTS_MD, SharedFiles, is_within
from akinator.export.loading import TOOLS
from akinator.model.errors import Refusal
from akinator.sources.protocol import ExportFormat
from akinator.store.context import Context


def real_path(ctx: Context, files: SharedFiles, path: str) -> str:
    """Return where a path leads, or raise Refusal if export cannot see or touch what is there."""
    ctx.location.inside(path)
    real = files.real(path)
    ctx.location.inside(real)
    for hidden in ctx.git.outside_checkout():
        # A hidden link may be a folder on the way.
        if is_within(hidden, real) or is_within(real, hidden):
            remedy = "Add it with `git sparse-checkout add`, or export from a full checkout."
            raise Refusal("it lies outside this sparse checkout", remedy, file=hidden)
    return real


def block_file(ctx: Context, files: SharedFiles) -> str:
    """Return the file that holds the block: `AGENTS.md`, or the one that it links to."""
    real = real_path(ctx, files, AGENTS_MD)
    if real == AGENTS_MD:
        return real
    remedy = "Point the link at another file, or put a file in its place."
    if not (ctx.root / real).is_file():
        raise Refusal(f"it links to {real}, which is no file", remedy, file=AGENTS_MD)
    if ledger_folder_around(ctx, files, real):
        cause = f"it links to {real}, which is a record of the ledger"
        raise Refusal(cause, remedy, file=AGENTS_MD)
    return real


def ledger_folder_around(ctx: Context, files: SharedFiles, path: str) -> str:
    """Return the ledger's folder that holds a real path, or "" if none does."""
    for folder in (*structs.astuple(ctx.config.folders), *ctx.config.named_adrs):
        if is_within(path, files.real(folder)):
            return folder
    return ""


def other_tools_folder_around(files: SharedFiles, tool: ExportFormat) -> str:
    """Return the folder of another tool that links join this tool's with, and that goes first.

    A second set of files there would be loaded too. A real folder goes before a link to it.
    """
    in_order = sorted(TOOLS.values(), key=lambda each: files.real(each.folder) != each.folder)
    for other in in_order[: in_order.index(tool)]:
        # A tool loads the whole of the folder that export's own lies in.
        loaded_folder = posixpath.dirname(other.folder)
        is_inside = is_within(files.real(tool.folder), files.real(loaded_folder))
        if is_inside and _share_files(tool, other):
            return loaded_folder
    return ""


def _share_files(one: ExportFormat, other: ExportFormat) -> bool:
    return one.suffix.endswith(other.suffix) or other.suffix.endswith(one.suffix)


def present_files(ctx: Context, files: SharedFiles, folder: str, suffix: str) -> dict[str, str]:
    """Return the text of each such file in a folder. A link is never export's, so it has none."""
    if not (ctx.root / folder).is_dir():
        return {}
    texts = {}
    for name in sorted(os.listdir(ctx.root / folder)):
        file = f"{folder}/{name}"
        if name.endswith(suffix):
            texts[file] = files.text(file) if files.real(file) == file else ""
    return texts
