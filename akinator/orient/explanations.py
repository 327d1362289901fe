"""Which records the ledger has already learned from."""

from akinator.model.documents import ENDED_STATUSES
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS


def taught_by(ctx: Context) -> set[str]:
    """The evidence of unretired knowledge, and the failures that a rule answers or is blamed for."""

    def collect() -> set[str]:
        bonds = ctx.docs.bonds("knowledge", "evidence") + ctx.docs.bonds(
            "rule", "introduced_by", "caused"
        )
        ended = ctx.docs.ids_with_status((*ENDED_STATUSES, "rejected"))
        return {bond.target for bond in bonds if bond.target and bond.source not in ended}

    return ctx.index.cached("taught-by", DOCUMENTS, set[str], collect)
