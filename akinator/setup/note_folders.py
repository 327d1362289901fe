"""Finding the folders in which a repository already keeps its lessons, and turning them on."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from akinator.model.config import CONFIG_FILE
from akinator.store import worktree
from akinator.store.areas import area_of
from akinator.store.context import Context
from akinator.store.log_home import with_lines_on_top
from akinator.store.scanning import is_record_name

_FOLDER = re.compile(
    r"(?i)(?:[^/]+/){0,3}?\.?(?:learnings|lessons(?:[-_ ]learn(?:ed|t))?|solutions|gotchas)(?=/)"
)
_NOT_THE_PROJECTS_OWN = re.compile(
    r"(?i)(?:^|/)(?:tests?|testdata|fixtures|examples?|templates?|vendor|node_modules)/"
)
# Elsewhere, a folder of solutions holds the answers to exercises, or pages about products.
_SOLUTIONS_AMONG_DOCS = re.compile(r"(?i)(?:^|/)(?:docs?|\.[\w-]+|knowledge[\w-]*)/")
# Such as `03-loops.md` or `lesson-3/loops.md`, but not a name that begins with a date.
_CHAPTER = re.compile(r"(?i)/(?:(?:lesson|chapter|week|day|unit|module)[-_ ]?\d|\d{1,3}\D)")
_TELLS_OF_TROUBLE = re.compile(
    rb"(?im)^[#* ]+(?:the )?(?:symptoms?|root cause|cause|fix|what happened|what went wrong)\b"
)
_FILES_SAMPLED = 10
_COMMENT = "# Folders of notes that are read in place, as accepted lessons. Write [] to read none."


def turn_on(ctx: Context, files: Sequence[str]) -> list[str]:
    """Name the folders of notes in the settings, unless those have decided. Return what was done.

    :param files: All the files of the repository.
    """
    settings = ctx.write.read(CONFIG_FILE) or ""
    is_misplaced = any(stray.meant == "lessons" for stray in ctx.config.strays)
    if ctx.config.lessons is not None or is_misplaced:
        return []
    folders = [folder for folder, held in _by_folder(files) if _holds_notes(ctx, folder, held)]
    if not folders:
        return []
    # A JSON list of strings is also a TOML one.
    lines = [_COMMENT, f"lessons = {json.dumps(folders, ensure_ascii=False)}"]
    ctx.write.put(CONFIG_FILE, with_lines_on_top(settings, lines))
    return [f"The notes in {', '.join(folders)} are now read as lessons."]


def _by_folder(files: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Return each folder that is named like one of notes, with its files."""
    held = defaultdict(list)
    for file in files:
        folder = _FOLDER.match(file)
        if folder and is_record_name(posixpath.basename(file).lower()):
            held[folder[0]].append(file)
    return sorted(held.items())


def _holds_notes(ctx: Context, folder: str, files: list[str]) -> bool:
    """Return whether a folder's files are notes, and not a course, code or another record."""
    if _NOT_THE_PROJECTS_OWN.search(folder) or ":" in folder:
        return False
    if folder.lower().endswith("solutions") and not _SOLUTIONS_AMONG_DOCS.search(folder):
        return False
    pages = [file for file in files if file.lower().endswith(".md")]
    pages = [page for page in pages if area_of(ctx.config, page) is None]
    if 2 * len(pages) < len(files):
        return False
    chapters = [page for page in pages if _CHAPTER.search(page.removeprefix(folder))]
    if 2 * len(chapters) <= len(pages):
        return True
    # Notes may be numbered too.
    sample = pages[:_FILES_SAMPLED]
    troubled = [page for page in sample if _TELLS_OF_TROUBLE.search(worktree.read(ctx, page))]
    return 2 * len(troubled) >= len(sample)
