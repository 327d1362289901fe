"""Which records the ledger has already learned from."""

from akinator.model.documents import ENDED_STATUSES
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS


def learned_from(ctx: Context) -> set[str]:
    """Return the evidence of knowledge, and the failures that a rule answers or is blamed for."""
    return ctx.index.cached("learned-from", DOCUMENTS, set[str], lambda: _collect(ctx))


def _collect(ctx: Context) -> set[str]:
    links = [
        *ctx.docs.links("knowledge", "evidence"),
        *ctx.docs.links("rule", "introduced_by", "caused"),
    ]
    # What was retired or turned down explains nothing, so its evidence is owed a lesson again.
    ended = ctx.docs.ids_with_status((*ENDED_STATUSES, "rejected"))
    return {bond.target for bond in links if bond.target and bond.source not in ended}
