"""Noticing a scope that is probably not what its author meant.

A scope starts at the ledger's root. One that was typed from the current folder governs nothing,
and nobody would notice. Nor would they notice one that misses the place of its own failure.
"""

import posixpath
from collections.abc import Sequence
from contextlib import suppress

from akinator.formats import new_text
from akinator.formats.scope import globs
from akinator.model import ids
from akinator.model.documents import Failure
from akinator.model.errors import Refusal
from akinator.model.results import command
from akinator.store import worktree
from akinator.store.context import Context


def notes(ctx: Context, record_id: str, scope: Sequence[str]) -> list[str]:
    """Return a note on what was probably meant, if a glob matches no file and a variant does.

    A glob for files that are yet to be written draws no note.
    """
    meant = _corrections(ctx, scope)
    if not meant:
        return []
    mended = [meant.get(glob, glob) for glob in scope]
    if record_id.startswith("rule/"):
        remedy = command("rule", "set", ids.short(record_id), "--scope", *mended)
    else:
        remedy = ", ".join(mended)
    return [
        f"No file matches {', '.join(meant)}: a scope starts at the ledger's root. "
        f"You may have meant: {remedy}"
    ]


def notes_on_origin(scope: Sequence[str], origin: Failure | None) -> list[str]:
    """Return a note if a rule's scope has none of the files of the failure that it answers."""
    if origin is None or not origin.paths:
        return []
    if any(globs.matches(scope, path) for path in origin.paths):
        return []
    return [f"Its scope has none of the files of {origin.id}, such as {origin.paths[0]}."]


def _corrections(ctx: Context, scope: Sequence[str]) -> dict[str, str]:
    """Map each glob that matches no file to the first of its variants that matches one."""
    variants = {glob: _variants(ctx, glob) for glob in scope}
    tried = set()
    for glob, others in variants.items():
        if others:
            tried.update([glob, *others])
    # Listing the work tree is the slow part, and most scopes have no variant.
    if not tried:
        return {}
    unmatched = globs.unmatched(tried, worktree.files(ctx))
    corrections = {}
    for glob, others in variants.items():
        matching = [other for other in others if other not in unmatched]
        if glob in unmatched and matching:
            corrections[glob] = matching[0]
    return corrections


def _variants(ctx: Context, glob: str) -> list[str]:
    """Return a glob as read from the current folder, as an absolute path, and at any depth."""
    root = ctx.root.as_posix().lstrip("/")
    readings = [
        posixpath.join(globs.escape(ctx.location.relative(".")), glob),
        glob.removeprefix(f"{root}/"),
    ]
    if "/" not in glob:
        readings.append(f"**/{glob}")
    variants: list[str] = []
    for reading in readings:
        # A guess that is no valid scope is no guess.
        with suppress(Refusal):
            variants += new_text.scope([reading])
    return [variant for variant in variants if variant != glob]
