"""Log lines that a change edited or removed."""

import posixpath
import shlex
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.checks.loss import Loss, as_finding, loss
from akinator.model.findings import Finding
from akinator.model.results import command, counted

if TYPE_CHECKING:
    from akinator.checks.changes import Changes, ReadLine

LOG_REWRITTEN = Code(
    name="log-rewritten",
    severity="error",
    summary="A log line was edited or removed",
    help="Only with `--since`: a log line was edited or removed, as `git revert` does. Restore "
    "it, or account for it with `akinator correct`. Moving it to another log file is fine.",
)

_IDS_NAMED = 5


def find(inspection: Inspection) -> Iterator[Finding]:
    if inspection.changes:
        yield from map(as_finding, rewritten_log_files(inspection.changes))


def rewritten_log_files(changes: "Changes") -> Iterator[Loss]:
    """Yield one loss for each file, since a revert takes a whole file away."""
    if not changes.removed:
        return
    withdrawn = changes.ctx.log.withdrawn()
    lost_by_file = defaultdict(list)
    for removed in changes.removed:
        if removed.entry.id not in withdrawn:
            lost_by_file[removed.line.file].append(removed)
    added_ids_by_file = defaultdict(set)
    for added in changes.added:
        added_ids_by_file[added.line.file].add(added.entry.id)
    for file, lost in lost_by_file.items():
        yield _loss(changes, lost, added_ids_by_file[file])


def _loss(changes: "Changes", lost: list["ReadLine"], added_ids: set[str]) -> Loss:
    """Return the loss of some lines from one file, in which `added_ids` have new lines."""
    first = lost[0]
    lost_ids = list(dict.fromkeys(removed.entry.id for removed in lost))
    named = ", ".join(lost_ids[:_IDS_NAMED])
    if len(lost_ids) > _IDS_NAMED:
        named += ", …"
    verb = "edited" if added_ids.intersection(lost_ids) else "removed"
    cause = (
        f"This change {verb} {counted(len(lost), 'log line')} ({named}). "
        f"If you meant to, run `{command('correct', first.entry.id, '--why', 'TEXT')}`."
    )
    if added_ids.difference(lost_ids):
        # Restoring the file would lose its new records. A copy is safe: equal lines count once.
        restore = _copy_command(changes, first.line.file)
    else:
        restore = changes.restore_command(first.line.file)
    return loss(LOG_REWRITTEN, "error", first.line.file, first.line.number, cause, restore)


def _copy_command(changes: "Changes", file: str) -> str:
    commit = changes.past.base.short_commit
    copy = f"{changes.ctx.config.folders.log}/{commit}-{posixpath.basename(file)}"
    show = shlex.join(("git", "show", f"{commit}:./{file}"))
    return f"{show} > {shlex.quote(copy)}"


CHECK = Check(find, [LOG_REWRITTEN], knows_what_is_new=True)
