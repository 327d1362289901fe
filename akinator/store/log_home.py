"""A folder of its own for the log, where `log/` belongs to an application.

Git ignores `log/` in every Rails project, and people empty it without a thought. Records would not
be safe there even with an exception in `.gitignore`. The choice goes into the settings, so that
every clone and every version reads the same folder.
"""

import re
import tomllib

from akinator.formats.markdown.frontmatter import BYTE_ORDER_MARK, line_end_of
from akinator.model.config import CONFIG_FILE, SPARE_LOG_FOLDER, Folders
from akinator.store.git import Git
from akinator.store.index import Index

SAMPLE_FILE = "20000101-record.jsonl"
FILES = "[0-9]" * 8 + "-*.jsonl"

_USUAL_FOLDER = Folders().log
_SETTING = f'log = "{SPARE_LOG_FOLDER}"  # git ignores {_USUAL_FOLDER}/'
_FOLDERS_HEADER = re.compile(r"(?im)^\ufeff?[ \t]*\[ *folders *\].*\n")

NOTE = (
    f"Git ignores {_USUAL_FOLDER}/, so the ledger's log is in {SPARE_LOG_FOLDER}/. "
    f"Commit that folder together with {CONFIG_FILE}, which names it."
)


def should_move(folders: Folders, git: Git, index: Index) -> bool:
    """Tell whether git ignores the usual folder alone, and no branch has had a record in it."""
    if folders.log != _USUAL_FOLDER or not git.ignore_line(f"{_USUAL_FOLDER}/{SAMPLE_FILE}"):
        return False
    if git.ignore_line(f"{SPARE_LOG_FOLDER}/{SAMPLE_FILE}") or git.ignore_line(CONFIG_FILE):
        return False
    # A sparse checkout may leave out the settings that the repository has.
    if git.read_outside_checkout(CONFIG_FILE) or index.log_files():
        return False
    # The records of another branch would lie unread once it is merged.
    return not git.run("rev-list", "-1", "--all", "--", f"{_USUAL_FOLDER}/{FILES}")


def named_in(settings: str) -> str | None:
    """Return the settings with the folder named, or None if they have chosen another."""
    if _folder_named_in(settings) == SPARE_LOG_FOLDER:
        return settings
    if header := _FOLDERS_HEADER.search(settings):
        line = _SETTING + line_end_of(settings)
        changed = settings[: header.end()] + line + settings[header.end() :]
    else:
        # A table at the end would swallow the next line that someone appends.
        changed = with_lines_on_top(settings, [f"folders.{_SETTING}"])
    # A folder that is named twice makes the settings invalid.
    if _folder_named_in(changed) != SPARE_LOG_FOLDER:
        return None
    return changed


def _folder_named_in(settings: str) -> object:
    """Return the value of `folders.log`, or None if it has none or the settings are invalid."""
    try:
        parsed = tomllib.loads(settings.removeprefix(BYTE_ORDER_MARK))
    except tomllib.TOMLDecodeError:
        return None
    return parsed.get("folders", {}).get("log")


def with_lines_on_top(settings: str, lines: list[str]) -> str:
    """Return the settings with more lines at their top, where they are in no table."""
    rest = settings.removeprefix(BYTE_ORDER_MARK)
    mark = settings.removesuffix(rest)
    line_end = line_end_of(settings)
    return mark + line_end.join([*lines, ""]) + (rest and line_end + rest)
