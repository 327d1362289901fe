"""`init`. Every step is safe to repeat, and keeps what is there."""

import json
import posixpath
import re
from collections.abc import Iterable, Sequence

from msgspec import structs

from akinator.model.config import CONFIG_FILE
from akinator.setup import agent_hooks, git_files, note_folders, offered_checks
from akinator.sources.found_adrs import FoundDecisionRecords
from akinator.store import log_home
from akinator.store.areas import area_of
from akinator.store.context import Context

_SETTINGS = """\
# Decision classes that need the owner's approval.
guarded = []

# Architecture decision records in the usual places are read as rules. Name folders to read those
# alone, or write [] to read none.
# adrs = {adrs}

# The commands whose runs give a coding agent's work its outcome. `*` stands for any text.
# [agents]
# checks = {checks}
"""
_USUAL_ADR_FOLDER = "docs/adr"
# A numbered Markdown file in a folder that has "adr" or "decision" in its name.
_ADR_FILE = re.compile(
    r"(?:^|/)[^/]*(?:\badrs?\b|decision)[^/]*/(?:adr[-_]?)?\d+[-_][^/]*\.md$", re.IGNORECASE
)


def init(ctx: Context, *, hooks: bool = False, agents: Sequence[str] = ()) -> list[str]:
    """Write the settings, make the ledger's folders, tell git of them, and return what was done."""
    ctx.require_supervisor("set a ledger up")
    files = ctx.index.lister.repo_files()
    found_adrs = _folders_of(filter(FoundDecisionRecords().finds, files))
    unread_adrs = _unread_adr_folders(ctx, files)
    adr_folders = [*(ctx.config.adrs or found_adrs), *unread_adrs] or [_USUAL_ADR_FOLDER]
    # A JSON list of strings is also a TOML one.
    adr_setting = json.dumps(adr_folders, ensure_ascii=False)
    checks = offered_checks.found_in_manifests(ctx)

    notes = []
    if ctx.write.read(CONFIG_FILE) is None:
        ctx.write.put(CONFIG_FILE, _SETTINGS.format(adrs=adr_setting, checks=json.dumps(checks)))
        notes.append(f"Wrote {CONFIG_FILE}.")
    notes += note_folders.turn_on(ctx, files)
    folders = ctx.config.folders
    if moved_log := ctx.write.move_ignored_log():
        folders = structs.replace(folders, log=moved_log)
        notes.append(log_home.NOTE)
    for folder in folders.all():
        ctx.write.stage_folder(folder)
        notes += git_files.unignore(ctx, folder)
    notes += git_files.mark_log_as_generated(ctx, folders.log)
    if hooks or agents:
        notes += agent_hooks.install(ctx, agents)
    if checks and not ctx.config.agents.checks:
        notes.append(
            "To let the tests that an agent runs decide its outcome, "
            f"put this under [agents] in {CONFIG_FILE}: checks = {json.dumps(checks)}"
        )
    if unread_adrs:
        notes.append(
            "Found decision records that are not read. To read them as rules, "
            f"put this in {CONFIG_FILE}: adrs = {adr_setting}"
        )
    return notes


def _unread_adr_folders(ctx: Context, files: list[str]) -> list[str]:
    """Return the folders that seem to hold decision records, and that are not read."""
    if ctx.config.adrs == ():
        return []
    candidates = filter(_ADR_FILE.search, files)
    return _folders_of(file for file in candidates if area_of(ctx.config, file) is None)


def _folders_of(files: Iterable[str]) -> list[str]:
    return sorted(set(map(posixpath.dirname, files)))
