"""Joining two records of one failure.

Only one field of one file changes. Rules, lessons and the log keep the ids that they wrote, and
the store leads each of those to the failure that remains.
"""

from akinator.model.errors import Refusal
from akinator.model.results import Recorded
from akinator.rules.failures.occurrences import counts, times
from akinator.store.context import Context


def merge(ctx: Context, kept: str, other: str) -> Recorded:
    """Make `other` a part of `kept`. The id of either then names `kept`."""
    ctx.require_supervisor("merge failures")
    survivor = ctx.records.failure(kept)
    joining = ctx.records.failure(other)
    if survivor.id == joining.id:
        raise Refusal(f"both names mean {survivor.id} already", "Name two different failures.")
    ctx.write.set_field(joining, "merged_into", survivor.id)
    seen = times(counts(ctx, [survivor])[survivor.id])
    notes = [
        f"{joining.id} now leads to {survivor.id}, seen {seen} in all.",
        f"To undo that, take `merged_into` out of {joining.file}.",
    ]
    return Recorded(survivor.id, notes)
