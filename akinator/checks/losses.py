"""Nothing is deleted: what a change took away, and the command that brings it back."""

import posixpath
import shlex
from collections import defaultdict
from collections.abc import Iterator

from akinator.checks.changes import Changes
from akinator.model.documents import Rule
from akinator.model.findings import Finding
from akinator.model.results import command, counted
from akinator.store import worktree

_INSTEAD = {
    "rule": "Retire or supersede it instead.",
    "knowledge": "Retire it instead.",
    "failure": "Keep it.",
}


def findings(changes: Changes) -> Iterator[Finding]:
    yield from _deleted_records(changes)
    yield from _rewritten_log(changes)


def _restore(changes: Changes, file: str) -> str:
    return shlex.join(("git", "restore", f"--source={changes.past.base.commit[:12]}", "--", file))


def _deleted_records(changes: Changes) -> Iterator[Finding]:
    for old, new in changes.records:
        if old and not new and not worktree.exists(changes.ctx, old.file):
            is_another_tools = isinstance(old, Rule) and old.source not in ("ledger", "adr")
            message = f"{old.id} was deleted. {_INSTEAD[old.type]} To restore it: {_restore(changes, old.file)}"
            yield Finding(
                "deleted-record", "warning" if is_another_tools else "error", old.file, 1, message
            )


def _rewritten_log(changes: Changes) -> Iterator[Finding]:
    """One finding a file, since a revert takes a whole file away."""
    withdrawn = changes.ctx.log.withdrawn() if changes.removed else set()
    lost = defaultdict(list)
    for line, entry in changes.removed:
        if entry.id not in withdrawn:
            lost[line.file].append((line.number, entry.id))
    written = defaultdict(set)
    for line, entry in changes.added:
        written[line.file].add(entry.id)
    for file, lines in lost.items():
        records = dict.fromkeys(record_id for _, record_id in lines)
        named = ", ".join([*records][:5]) + (", …" if len(records) > 5 else "")
        verb = "edited" if written[file] & records.keys() else "removed"
        accept = command("correct", lines[0][1], "--why", "TEXT")
        restore = (
            _copy_back(changes, file) if written[file] - records.keys() else _restore(changes, file)
        )
        message = f"This change {verb} {counted(len(lines), 'log line')} ({named}). If you meant to, run `{accept}`."
        yield Finding(
            "log-rewritten", "error", file, lines[0][0], f"{message} To restore it: {restore}"
        )


def _copy_back(changes: Changes, file: str) -> str:
    """Restoring a file that also has new records would lose them. A copy is safe: an identical line counts once."""
    commit = changes.past.base.commit[:12]
    copy = f"{changes.ctx.config.folders.log}/{commit}-{posixpath.basename(file)}"
    return f"{shlex.join(('git', 'show', f'{commit}:./{file}'))} > {shlex.quote(copy)}"
