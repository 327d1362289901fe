"""What was seen, and how things turned out."""

import math
from collections.abc import Mapping, Sequence

from akinator.formats.new_text import choice, exact_text, free_text, require_utf8
from akinator.model.choices import OutcomeResult
from akinator.model.entries import RESULTS, Entry
from akinator.model.errors import Refusal
from akinator.model.results import Recorded
from akinator.store.context import Context

# The search for a mistyped name is slow, so it has these bounds.
_RECENT_STARTS = 200
_COMPARED_CHARACTERS = 200
# Every whole number below this is exact as a float, which is how most JSON readers hold it.
_COST_LIMIT = 1e15


def observe(ctx: Context, text: str, *, key: str = "", refs: Sequence[str] = ()) -> Recorded:
    """Record something seen. Observations that share a key can become a recurring signal."""
    detail = free_text(text, "the observation")
    about = ctx.records.find_ids(refs)
    seen = ctx.entry("observation", kind="note", detail=detail, key=new_key(ctx, key), refs=about)
    ctx.write.append(seen)
    return Recorded(seen.id)


def new_key(ctx: Context, typed: str) -> str:
    """Return a typed key trimmed, or raise Refusal if it holds a secret."""
    key = require_utf8(typed).strip()
    # A failure's id is a key too, even if the hash at its end looks like a secret.
    if key.startswith("failure/") and ctx.records.stored([key]):
        return key
    return exact_text(key, "the key")


def outcome(
    ctx: Context,
    records: Sequence[str],
    *,
    result: OutcomeResult,
    note: str = "",
    cost: Mapping[str, float | str] = {},
) -> Recorded:
    """Record how starts, acts, decisions or problems turned out."""
    targets = judged(ctx, records)
    entry = outcome_entry(ctx, [target.id for target in targets], result, note, cost)
    # A start is in the outbox, and its outcome goes where it is.
    ctx.write.append(entry, to_outbox=any(target.is_start for target in targets))
    return Recorded(entry.id)


def judged(ctx: Context, records: Sequence[str]) -> list[Entry]:
    """Return the records that an outcome would judge. A work's name means its latest start."""
    if not records:
        raise Refusal(
            "an outcome judges at least one record", "Name a start, act, decision or problem."
        )
    names = [_id_for(ctx, require_utf8(name)) for name in records]
    try:
        found = ctx.records.find_all(names, "act", "decision", "problem")
    except Refusal as refusal:
        raise _mistyped_work(ctx, names) or refusal from None
    return [record for record in found if isinstance(record, Entry)]


def _id_for(ctx: Context, name: str) -> str:
    """Return the id of the latest start if this is a work's name, and otherwise the name."""
    if ctx.log.get(name):
        return name
    if starts := ctx.log.select("act", "start", key=name.removeprefix("work/"), last=1):
        return starts[0].id
    return name


def _mistyped_work(ctx: Context, names: Sequence[str]) -> Refusal | None:
    """Return a refusal that offers the nearest works, if an unknown name is close to any."""
    from difflib import get_close_matches

    works = {start.what for start in ctx.log.select("act", "start", last=_RECENT_STARTS)}
    for name in names:
        if ctx.log.get(name):
            continue
        if nearest := get_close_matches(name[:_COMPARED_CHARACTERS], works):
            return Refusal(f"no work is called {name!r}", f"Nearest: {', '.join(nearest)}.")
    return None


def outcome_entry(
    ctx: Context,
    targets: Sequence[str],
    result: OutcomeResult,
    note: str = "",
    cost: Mapping[str, float | str] = {},
) -> Entry:
    """Return a checked outcome for these ids, without writing it."""
    return ctx.entry(
        "observation",
        kind="outcome",
        result=choice(result, RESULTS, "result"),
        detail=note,
        cost={name: _amount(name, value) for name, value in cost.items()},
        refs=tuple(targets),
    )


def _amount(name: str, value: float | str) -> int | float:
    """Return a cost as a number, whole if it can be, or raise Refusal."""
    try:
        amount = float(value)
    except ValueError:
        amount = math.nan
    if not 0 <= amount < _COST_LIMIT:
        raise Refusal(
            f"the cost {name}={value} is not a plain number of zero or more",
            "Write it like tokens=1200.",
        )
    if amount.is_integer():
        return int(amount)
    return amount
