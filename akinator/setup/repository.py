"""Setting a repository up. Every step is safe to repeat, and keeps what is there."""

import posixpath
import re

import msgspec

from akinator.formats.scope.globs import escape
from akinator.model.config import CONFIG_FILE
from akinator.store.context import Context

_SETTINGS = """\
# Decision classes that need the owner's approval.
guarded = []

# Folders of architecture decision records to read as rules.
# adrs = {adrs}
"""
_ADR = re.compile(
    r"(?:^|/)[^/]*(?:\badrs?\b|decision)[^/]*/(?:adr[-_]?)?\d+[-_][^/]*\.md$", re.IGNORECASE
)
_LOG_FILE = f"{'[0-9]' * 8}-*.jsonl"


def init(ctx: Context, *, hooks: bool = False) -> list[str]:
    """Write the settings, make git see the ledger's folders, and fold the log in diffs. Says what it did."""
    ctx.require_supervisor("set a ledger up")
    folders = {
        posixpath.dirname(file) for file in ctx.index.lister.repo_files() if _ADR.search(file)
    }
    adrs = sorted(folders - set(ctx.config.adrs))
    setting = msgspec.json.format(
        msgspec.json.encode([*ctx.config.adrs, *adrs] or ["docs/adr"]), indent=0
    ).decode()
    notes = []
    if ctx.write.read(CONFIG_FILE) is None:
        ctx.write.put(CONFIG_FILE, _SETTINGS.format(adrs=setting))
        notes.append(f"Wrote {CONFIG_FILE}.")
    for name, folder in msgspec.structs.asdict(ctx.config.folders).items():
        ctx.write.make_folder(folder)
        notes += _unignore(ctx, folder, is_log=name == "log")
    generated = f"{ctx.config.folders.log.replace(' ', '[[:space:]]')}/** linguist-generated=true"
    if _add_lines(ctx, ".gitattributes", [generated]):
        notes.append("Marked the log as generated in .gitattributes, so that diffs show the prose.")
    if hooks:
        from akinator.agents.hooks.registry import DEFAULT

        notes += DEFAULT.install(ctx)
    if adrs:
        notes.append(
            f"Found decision records. To read them as rules, put this in {CONFIG_FILE}: adrs = {setting}"
        )
    return notes


def _unignore(ctx: Context, folder: str, *, is_log: bool) -> list[str]:
    """Let git see the ledger's files and no others: an application's own logs in the folder stay ignored."""
    sample = f"{folder}/20000101-record.jsonl" if is_log else f"{folder}/record.md"
    match = ctx.git.ignore_line(sample)
    if match is None:
        return []
    if ctx.git.ignore_line(CONFIG_FILE):
        return [
            f"Git ignores this whole ledger ({match[0]}:{match[1]}). Move it, or remove that line."
        ]
    own = _LOG_FILE if is_log else "*.md"
    lines = [f"!/{own}"]
    file = f"{folder}/.gitignore"
    if ctx.write.read(file) is None:
        file, home = ".gitignore", f"/{escape(folder)}/"
        opened = (ctx.write.read(file) or "").splitlines()
        hidden = [f"/{escape(it)}/" for it in _above(folder) if ctx.git.ignore_line(it)]
        way = [line for it in hidden if f"!{it}" not in opened for line in (f"!{it}", f"{it}*")]
        lines = [*way, f"!{home}", f"{home}*", f"!{home}{own}"]
    _add_lines(ctx, file, ["# akinator's records belong in git.", *lines], force=True)
    return [
        f"`{match[2]}` in {match[0]} hid {folder}/ from git. Added an exception for akinator's files to {file}."
    ]


def _above(folder: str) -> list[str]:
    """The folders that hold one, outermost first. Git never looks inside any of them that it ignores."""
    return [folder[: slash.start()] for slash in re.finditer("/", folder)]


def _add_lines(ctx: Context, file: str, lines: list[str], *, force: bool = False) -> bool:
    before = ctx.write.read(file) or ""
    if not force and set(lines) <= set(before.splitlines()):
        return False
    newline = "\r\n" if "\r\n" in before else "\n"
    gap = newline if before and not before.endswith("\n") else ""
    ctx.write.put(file, before + gap + newline.join(lines) + newline)
    return True
