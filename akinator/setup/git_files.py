"""Making git see the ledger's files, and fold its log in diffs."""

from pathlib import PurePosixPath

from akinator.formats.scope.globs import escape
from akinator.model.config import CONFIG_FILE
from akinator.store import log_home
from akinator.store.context import Context


def unignore(ctx: Context, folder: str) -> list[str]:
    """Let git see the ledger's files in one of its folders, and return notes for people.

    No other file comes to light: an application's own logs in the folder stay ignored.
    """
    is_log = folder == ctx.config.folders.log
    sample = log_home.SAMPLE_FILE if is_log else "record.md"
    hiding = ctx.git.ignore_line(f"{folder}/{sample}")
    if hiding is None:
        return []
    if ctx.git.ignore_line(CONFIG_FILE):
        place = f"{hiding.file}:{hiding.line}"
        return [f"Git ignores this whole ledger ({place}). Move it, or remove that line."]

    own_files = log_home.FILES if is_log else "*.md"
    # An ignore file inside the folder would overrule any line in the root's.
    file = f"{folder}/.gitignore"
    lines = [f"!/{own_files}"]
    if ctx.write.read(file) is None:
        file = ".gitignore"
        lines = _lines_from_root(ctx, folder, own_files)
    _append(ctx, file, ["# akinator's records belong in git.", *lines])
    return [
        f"`{hiding.pattern}` in {hiding.file} hid {folder}/ from git. "
        f"Added an exception for akinator's files to {file}."
    ]


def _lines_from_root(ctx: Context, folder: str, own_files: str) -> list[str]:
    """Return lines for the root's ignore file that reveal these files of a folder and no others.

    Git never looks inside an ignored folder. So each one on the way is revealed, and all that it
    holds is hidden again.
    """
    present = (ctx.write.read(".gitignore") or "").splitlines()
    lines = []
    for parent in reversed(PurePosixPath(folder).parents[:-1]):
        pattern = f"/{escape(str(parent))}/"
        if f"!{pattern}" not in present and ctx.git.ignore_line(str(parent)):
            lines += [f"!{pattern}", f"{pattern}*"]
    pattern = f"/{escape(folder)}/"
    return [*lines, f"!{pattern}", f"{pattern}*", f"!{pattern}{own_files}"]


def mark_log_as_generated(ctx: Context, folder: str) -> list[str]:
    """Have code review fold the log, and return a note if that is new."""
    # A pattern in .gitattributes ends at the first space.
    pattern = folder.replace(" ", "[[:space:]]")
    line = f"{pattern}/** linguist-generated=true"
    if line in (ctx.write.read(".gitattributes") or "").splitlines():
        return []
    _append(ctx, ".gitattributes", [line])
    return ["Marked the log as generated in .gitattributes, so that diffs show the prose."]


def _append(ctx: Context, file: str, lines: list[str]) -> None:
    """Add lines to a file, with the line ends that it has."""
    text = ctx.write.read(file) or ""
    newline = "\r\n" if "\r\n" in text else "\n"
    if text and not text.endswith("\n"):
        text += newline
    ctx.write.put(file, text + newline.join(lines) + newline)
