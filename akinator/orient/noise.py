"""Rulings that something is not worth a lesson."""

from collections.abc import Sequence

from akinator.formats.new_text import free_text
from akinator.model.documents import Failure
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.model.results import Recorded
from akinator.rules.failures import counts
from akinator.store.context import Context
from akinator.store.records import Record

NOISE = "orient-noise"


def mark(ctx: Context, records: Sequence[str], *, why: str) -> Recorded:
    """Rule observations, failures or resolved problems to be noise, as far as they have been seen."""
    ctx.require_supervisor("rule anything to be noise")
    found = ctx.records.find_all(records, "observation", "failure", "problem")
    if not found:
        raise Refusal("nothing was named", "Name an observation, a failure or a resolved problem.")
    seen = {record.id: _seen(ctx, record) for record in found}
    ruling = ctx.ruling(
        NOISE, "Ruled as noise", list(seen), why=free_text(why, "--why"), data={"seen": seen}
    )
    ctx.write.append(ruling)
    return Recorded(ruling.id)


def _seen(ctx: Context, record: Record) -> int:
    """How far a record has come, so that the ruling covers nothing later whatever the clocks say."""
    if isinstance(record, Failure):
        return counts(ctx, [record])[record.id]
    assert isinstance(record, Entry)
    if record.type == "observation":
        return ctx.log.count("observation", key=record.key) if record.key else 1
    if record.status != "resolved":
        raise Refusal(
            f"{record.id} is {record.status or 'open'}, so it cannot be noise", "Resolve it first."
        )
    return record.seq


def reach(ruling: Entry, target: str) -> int | None:
    """How much of a target a ruling had seen, if it says."""
    seen = ruling.data.get("seen")
    return seen[target] if isinstance(seen, dict) and isinstance(seen.get(target), int) else None
