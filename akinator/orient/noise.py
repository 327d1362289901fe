"""Rulings that something is not worth a lesson."""

from collections.abc import Sequence

from akinator.formats.new_text import free_text
from akinator.model.documents import Failure
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command
from akinator.rules.failures.occurrences import counts
from akinator.store.context import Context
from akinator.store.records import Record

NOISE = "orient-noise"


def mark(ctx: Context, records: Sequence[str], *, why: str) -> Recorded:
    """Rule observations, failures or resolved problems to be noise, as far as seen today."""
    ctx.require_supervisor("rule anything to be noise")
    found = ctx.records.find_all(records, "observation", "failure", "problem")
    if not found:
        raise Refusal("nothing was named", "Name an observation, a failure or a resolved problem.")
    # The ruling holds counts, not times, so that it covers nothing later whatever the clocks say.
    seen = {record.id: _progress(ctx, record) for record in found}
    reason = free_text(why, "the reason")
    ruling = ctx.ruling(NOISE, "Ruled as noise", list(seen), why=reason, data={"seen": seen})
    ctx.write.append(ruling)
    return Recorded(ruling.id)


def noise_command(record_id: str) -> str:
    """Return the command that rules a record to be noise."""
    return command("orient-noise", record_id, "--why", "Not worth a lesson")


def progress_when_ruled(ruling: Entry, target: str) -> int | None:
    """Return how far a record had come at a ruling, or None if the ruling does not say."""
    seen = ruling.data.get("seen")
    if not isinstance(seen, dict):
        return None
    progress = seen.get(target)
    return progress if isinstance(progress, int) else None


def _progress(ctx: Context, record: Record) -> int:
    """Return how often a failure or key has been seen, or how often a problem has changed."""
    if isinstance(record, Failure):
        return counts(ctx, [record])[record.id]
    assert isinstance(record, Entry)
    if record.type == "observation":
        if not record.key:
            return 1
        return ctx.log.count("observation", key=record.key)
    if record.status != "resolved":
        status = record.status or "open"
        raise Refusal(f"{record.id} is {status}, so it cannot be noise", "Resolve it first.")
    return record.seq
