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
from akinator.stale.history import GitHistory
from akinator.stale.position import work_tree_key
from akinator.stale.repository import Repository
from akinator.stale.symbols.code import is_code
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS
from akinator.store.tree_status import PendingFile

_INDEX_ENTRY = "stale-beside-code"


class _KeptFindings(msgspec.Struct, frozen=True):
    """Findings, with the code files that were read for them and the words that were sought."""

    findings: list[Finding]
    # As bytes, since the index cannot store a name that is not UTF-8 as text.
    code_read: set[bytes]
    words_sought: dict[str, bool]


def across_code_edits(
    ctx: Context, repository: Repository, find: Callable[[], list[Finding]]
) -> list[Finding]:
    """Return `find()`, or the last run's result if no edit since then can have changed it."""
    history = repository.history
    if not history.is_state_known:
        return find()
    edits = _code_edits(history.pending)
    edited_paths = {os.fsencode(file.path) for file in edits}
    key = _key_without(edits, ctx, history)

    kept = ctx.index.recall(_INDEX_ENTRY, _KeptFindings, key)
    if kept is not None and _still_holds(kept, edited_paths, repository):
        history.keep_unasked()
        return kept.findings

    findings = find()
    if history.has_failed:
        return findings
    code_read = {os.fsencode(path) for path in repository.files_read if is_code(path)}
    # Findings that rest on an edit are not kept, since the key would not show that it was undone.
    if edited_paths.isdisjoint(code_read):
        kept = _KeptFindings(findings, code_read, repository.words_sought)
        ctx.index.remember(_INDEX_ENTRY, kept, key)
    return findings


def _code_edits(pending: list[PendingFile]) -> set[PendingFile]:
    """Return the changed code files whose content matters only to a finder that reads them."""
    edits = {file for file in pending if is_code(file.path) and not file.is_removed}
    if any(file.is_removed for file in pending):
        # A new file's content decides whether it is a removed one under another name.
        return {file for file in edits if file.old_blob}
    return edits


def _key_without(edits: set[PendingFile], ctx: Context, history: GitHistory) -> str:
    """Return a text that changes with the repository, but not with the content of these files."""
    other_changes = [file for file in history.pending if file not in edits]
    # A statement may name a new file, so that it exists still counts.
    new_files = sorted(file.path for file in edits if not file.old_blob)
    return ids.digest(
        ctx.index.need(*DOCUMENTS),
        work_tree_key(ctx, history.position, other_changes),
        ascii(new_files),
    )


def _still_holds(kept: _KeptFindings, edited_paths: set[bytes], repository: Repository) -> bool:
    """Return whether all that the finders learned of the code is as it was."""
    if not edited_paths.isdisjoint(kept.code_read):
        return False
    return all(repository.has_word(word) == found for word, found in kept.words_sought.items())
