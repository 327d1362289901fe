"""The stale statements as they are now."""

from akinator.model.findings import Finding
from akinator.store.context import Context


def stale_statements(ctx: Context) -> list[Finding]:
    """Return the findings, those that are only possible among them."""
    from akinator.stale.finders import find_stale

    return find_stale(ctx)
