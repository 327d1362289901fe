"""A scope that was typed as a shell would read it governs nothing, and nobody would notice."""

import posixpath
from collections.abc import Iterator, Sequence

from akinator.formats import new_text as fresh
from akinator.formats.scope import globs
from akinator.model import ids
from akinator.model.errors import Refusal
from akinator.model.results import command
from akinator.store import worktree
from akinator.store.context import Context


def notes(ctx: Context, record_id: str, scope: Sequence[str]) -> list[str]:
    """What was probably meant by each glob that matches no file. One for files yet to be written draws no note."""
    guesses = {
        glob: found
        for glob in scope
        if (found := [it for it in _readings(ctx, glob) if it != glob])
    }
    if not guesses:
        return []
    empty = globs.unmatched(
        {*guesses, *(it for found in guesses.values() for it in found)}, worktree.files(ctx)
    )
    meant = {
        glob: it
        for glob in guesses
        if glob in empty
        for it in reversed(guesses[glob])
        if it not in empty
    }
    if not meant:
        return []
    mended = [meant.get(glob, glob) for glob in scope]
    is_rule = record_id.startswith("rule/")
    mend = (
        command("rule", "set", ids.short(record_id), "--scope", *mended)
        if is_rule
        else ", ".join(mended)
    )
    return [
        f"No file matches {', '.join(meant)}: a scope starts at the ledger's root. You may have meant: {mend}"
    ]


def _readings(ctx: Context, glob: str) -> Iterator[str]:
    """From the current folder, as an absolute path, and at any depth."""
    root = ctx.root.as_posix().lstrip("/")
    readings = [
        posixpath.join(globs.escape(ctx.place.relative(".")), glob),
        glob.removeprefix(f"{root}/"),
    ]
    for reading in readings + ([] if "/" in glob else [f"**/{glob}"]):
        try:
            yield from fresh.scope([reading])
        except Refusal:
            continue
