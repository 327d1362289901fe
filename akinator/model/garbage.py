"""The garbage collector's setting for akinator's own processes."""

import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def collect_seldom() -> None:
    """Collect less often, since imports and records make many objects and few cycles."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
