"""Keep the findings about paths, commands and versions while only code is being edited.

That is the commonest change between two runs, and it can hardly upset them. It does if a manifest
is itself code, as `setup.py` is, or if the code's use of a tool was asked about. So what the
finders consulted is kept with their findings.
"""

import os
from collections.abc import Callable

import msgspec

from akinator.model import ids
from akinator.model.findings import Finding
from akinator.stale.position import work_tree_key
from akinator.stale.repository import Repository
from akinator.stale.symbols.code import is_code
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS
from akinator.store.tree_status import PendingFile

_NAME = "stale-beside-code"


class _KeptFindings(msgspec.Struct, frozen=True):
    """Findings, with the code files that were read for them and the words that were sought."""

    findings: list[Finding]
    code_read: set[bytes]
    words_sought: dict[str, bool]


def across_code_edits(
    ctx: Context, repository: Repository, find: Callable[[], list[Finding]]
) -> list[Finding]:
    """Return `find()`, or the last run's result if no edit since then can have changed it."""
    history = repository.history
    if not history.position.head:
        return find()
    edits = _code_edits(history.pending)
    edited = {os.fsencode(file.path) for file in edits}
    other_changes = [file for file in history.pending if file not in edits]
    new_files = sorted(file.path for file in edits if not file.old_blob)
    key = ids.digest(
        ctx.index.need(*DOCUMENTS),
        work_tree_key(ctx, history.position, other_changes),
        ascii(new_files),
    )

    kept = ctx.index.recall(_NAME, _KeptFindings, key)
    if kept is not None and _still_holds(kept, edited, repository):
        history.keep_unasked()
        return kept.findings

    findings = find()
    code_read = {os.fsencode(path) for path in repository.files_read if is_code(path)}
    # The key would not show that such an edit was undone.
    if edited.isdisjoint(code_read):
        ctx.index.remember(_NAME, _KeptFindings(findings, code_read, repository.words_sought), key)
    return findings


def _code_edits(pending: list[PendingFile]) -> set[PendingFile]:
    """Return the changed code files whose content matters only to a finder that reads them."""
    edits = {file for file in pending if is_code(file.path) and not file.is_removed}
    if any(file.is_removed for file in pending):
        # A new file's content decides whether it is a removed one under another name.
        return {file for file in edits if file.old_blob}
    return edits


def _still_holds(kept: _KeptFindings, edited: set[bytes], repository: Repository) -> bool:
    """Return whether all that the finders learned of the code is as it was."""
    if not edited.isdisjoint(kept.code_read):
        return False
    return all(repository.has_word(word) == found for word, found in kept.words_sought.items())
