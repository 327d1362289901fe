"""Keep the stale statements in the index until a page, a file or `HEAD` changes."""

from akinator.model import ids
from akinator.model.findings import Finding
from akinator.stale.history import GitHistory
from akinator.stale.position import work_tree_key
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS


def stale_statements(ctx: Context) -> list[Finding]:
    """Return the findings as they are now, those that are only possible among them."""
    history = GitHistory(ctx)

    def find() -> list[Finding]:
        # Most runs find the result in the index, and need not load the finders.
        from akinator.stale.finders import find_stale

        return find_stale(ctx, history)

    if not history.is_state_known:
        return find()
    ctx.index.need_all_guides()
    work_tree = work_tree_key(ctx, history.position, history.pending)
    key = ids.digest(ctx.index.need(*DOCUMENTS), work_tree)
    return history.derive_once("stale", key, list[Finding], find)
