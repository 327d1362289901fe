"""What was seen, and how things turned out."""

import math
from collections.abc import Mapping, Sequence

from akinator.formats.new_text import choice, exact_text, free_text, require_utf8
from akinator.model.entries import RESULTS, Entry
from akinator.model.errors import Refusal
from akinator.model.results import Recorded
from akinator.store.context import Context


def observe(ctx: Context, text: str, *, key: str = "", refs: Sequence[str] = ()) -> Recorded:
    """Record something seen. Observations that share a key can become a recurring signal."""
    detail = free_text(text, "the observation")
    about = ctx.records.find_ids(refs)
    seen = ctx.entry("observation", kind="note", detail=detail, key=new_key(ctx, key), refs=about)
    ctx.write.append(seen)
    return Recorded(seen.id)


def new_key(ctx: Context, typed: str) -> str:
    """A key as typed. A failure's id is one too, even if its hash looks like a secret."""
    key = require_utf8(typed).strip()
    return (
        key
        if key.startswith("failure/") and ctx.records.stored([key])
        else exact_text(key, "the key")
    )


def outcome(
    ctx: Context,
    records: Sequence[str],
    *,
    result: str,
    note: str = "",
    cost: Mapping[str, float | str] = {},
) -> Recorded:
    """Record how starts, acts, decisions or problems turned out. A work's name stands for its latest start."""
    targets = judged(ctx, records)
    entry = outcome_entry(ctx, [it.id for it in targets], result, note, cost)
    ctx.write.append(entry, to_outbox=any(it.is_start for it in targets))
    return Recorded(entry.id)


def judged(ctx: Context, records: Sequence[str]) -> list[Entry]:
    """The records that an outcome would judge."""
    if not records:
        raise Refusal(
            "an outcome judges at least one record", "Name a start, act, decision or problem."
        )
    names = [_start_of(ctx, require_utf8(name)) or name for name in records]
    try:
        found = ctx.records.find_all(names, "act", "decision", "problem")
    except Refusal as refusal:
        raise _mistyped_work(ctx, names) or refusal from None
    return [it for it in found if isinstance(it, Entry)]


def _mistyped_work(ctx: Context, names: Sequence[str]) -> Refusal | None:
    from difflib import get_close_matches

    works = {it.what for it in ctx.log.select("act", "start", last=200)}
    for name in names:
        if not ctx.log.get(name) and (near := get_close_matches(name[:200], works)):
            return Refusal(f"no work is called {name!r}", f"Nearest: {', '.join(near)}.")
    return None


def _start_of(ctx: Context, work: str) -> str | None:
    starts = (
        []
        if ctx.log.get(work)
        else ctx.log.select("act", "start", key=work.removeprefix("work/"), last=1)
    )
    return starts[0].id if starts else None


def outcome_entry(
    ctx: Context,
    targets: Sequence[str],
    result: str,
    note: str = "",
    cost: Mapping[str, float | str] = {},
) -> Entry:
    return ctx.entry(
        "observation",
        kind="outcome",
        result=choice(result, RESULTS, "result"),
        detail=note,
        cost={name: _amount(name, value) for name, value in cost.items()},
        refs=tuple(targets),
    )


def _amount(name: str, value: float | str) -> int | float:
    try:
        amount = float(value)
    except ValueError:
        amount = math.nan
    if not 0 <= amount < 1e15:
        raise Refusal(
            f"the cost {name}={value} is not a plain number of zero or more",
            "Write it like tokens=1200.",
        )
    return int(amount) if amount.is_integer() else amount
