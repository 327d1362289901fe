"""Keep the stale statements in the index until a page, a file or `HEAD` changes."""

import os

from akinator.model import ids
from akinator.model.findings import Finding
from akinator.stale.history import GitHistory
from akinator.store.context import Context
from akinator.store.disk import stamp
from akinator.store.index import DOCUMENTS


def stale_statements(ctx: Context) -> list[Finding]:
    """Return the findings as they are now, those that are only possible among them."""
    history = GitHistory(ctx)

    def find() -> list[Finding]:
        # Most runs find the result in the index, and need not load the finders.
        from akinator.stale.finders import find_stale

        return find_stale(ctx, history)

    if not history.position.head:
        return find()
    ctx.index.need_all_guides()
    depends_on = ids.digest(*history.position, *_pending_stamps(ctx, history))
    return ctx.index.cached("stale", DOCUMENTS, list[Finding], find, depends_on)


def _pending_stamps(ctx: Context, history: GitHistory) -> list[str]:
    """Return a mark for each file that differs from `HEAD`, which changes when the file does."""
    log = os.path.join(ctx.root, ctx.config.folders.log, "")
    paths = [os.path.join(ctx.root, file.path) for file in history.pending]
    # Nearly every command appends to the log, of which no statement speaks.
    return [ascii((path, stamp(path))) for path in paths if not path.startswith(log)]
