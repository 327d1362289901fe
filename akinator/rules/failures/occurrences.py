"""How often each failure was seen."""

from akinator.model.documents import Failure
from akinator.model.entries import Entry
from akinator.model.results import Recorded, clipped
from akinator.store.context import Context
from akinator.store.queries.sightings import failure_sightings

DETAIL_CHARACTERS = 2000


def seen(ctx: Context, failure: str, *, note: str = "") -> Recorded:
    """Record a further occurrence. It goes to the log, so two branches never edit one file."""
    found = ctx.records.failure(failure)
    count_note = next_count_note(ctx, found)
    detail = note.strip() or clipped(found.title, DETAIL_CHARACTERS)
    ctx.write.append(occurrence(ctx, found, detail, ()))
    return Recorded(found.id, [count_note])


def occurrence(ctx: Context, failure: Failure, detail: str, refs: tuple[str, ...]) -> Entry:
    """Return the log line for one more occurrence of a failure."""
    return ctx.entry("observation", kind="occurrence", key=failure.id, detail=detail, refs=refs)


def next_count_note(ctx: Context, failure: Failure) -> str:
    """Say how often a failure will have been seen, once one more occurrence is logged."""
    count = counts(ctx, [failure])[failure.id] + 1
    return f"Seen {times(count)} now: {failure.file}."


def times(number: int) -> str:
    """Return `once`, `twice` or `3 times`."""
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def counts(ctx: Context, failures: list[Failure]) -> dict[str, int]:
    """Return how often each failure was seen, together with those that were merged into it."""
    joined = ctx.docs.merges.merged_into(failure.id for failure in failures)
    own = _own_counts(ctx, [*failures, *joined])
    found = {failure.id: own[failure.id] for failure in failures}
    survivors = ctx.docs.merges.survivors()
    fixes = {failure.id: {failure.commits.fix} for failure in failures}
    for failure in joined:
        survivor = survivors[failure.id]
        found[survivor] += own[failure.id]
        # Two records of one commit tell of one occurrence.
        if failure.commits.fix and failure.commits.fix in fixes[survivor]:
            found[survivor] -= 1
        fixes[survivor].add(failure.commits.fix)
    return found


def _own_counts(ctx: Context, failures: list[Failure]) -> dict[str, int]:
    """Return what each failure's file lists, and what the log holds under its id."""
    if not failures:
        return {}
    logged = failure_sightings(ctx.log, [failure.id for failure in failures])
    found = {}
    for failure in failures:
        sightings, is_first_logged = logged.get(failure.id, (0, False))
        found[failure.id] = sightings + len(failure.occurrences)
        if not failure.occurrences and not is_first_logged:
            # A file that was written by hand, or imported, stands for one occurrence itself.
            found[failure.id] += 1
    return found
