"""Whether a list describes what the repository has, so that each of its entries must be there."""

from collections.abc import Sequence

_FEWEST_REAL = 2


def is_inventory(are_real: Sequence[bool]) -> bool:
    """Return whether several entries, and most of them, are or once were in the repository."""
    real = sum(are_real)
    return real >= _FEWEST_REAL and real > len(are_real) / 2
