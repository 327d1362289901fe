"""How often each failure was seen, and the rules that caused it."""

from msgspec import Struct

from akinator.model import ids
from akinator.model.documents import Commits, Failure
from akinator.model.entries import Entry
from akinator.model.results import Recorded, clipped, command
from akinator.rules.failure_marks import has_come_back
from akinator.store.context import Context
from akinator.store.queries.sightings import failure_sightings

DETAIL_CHARACTERS = 2000


class FailureRow(Struct, frozen=True):
    """A failure, how often it was seen, and the rules that caused it or that it introduced."""

    id: str
    title: str
    count: int
    file: str
    caused_by: list[str]
    introduced: list[str]
    commits: Commits = Commits()
    date: str = ""
    paths: list[str] = []
    came_back: bool = False
    # The ids of the failures that were merged into it.
    merged: list[str] = []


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
    joined = ctx.docs.merged_into(failure.id for failure in failures)
    own = _own_counts(ctx, [*failures, *joined])
    found = {failure.id: own[failure.id] for failure in failures}
    survivors = ctx.docs.survivors()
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


def failures(ctx: Context) -> list[FailureRow]:
    """Return every failure, with the rules on either side of it."""
    found = ctx.docs.unmerged_failures()
    count_of = counts(ctx, found)
    rows = {failure.id: _row(ctx, failure, count_of[failure.id]) for failure in found}
    for merged_id, survivor in ctx.docs.survivors().items():
        rows[survivor].merged.append(merged_id)
    links = ctx.docs.links("rule", "caused", "introduced_by")
    for bond in sorted(links, key=lambda bond: ids.natural(bond.source)):
        if bond.target not in rows:
            continue
        row = rows[bond.target]
        rules = row.caused_by if bond.field == "caused" else row.introduced
        # A rule may name a failure twice, under its own id and a merged one.
        if bond.source not in rules[-1:]:
            rules.append(bond.source)
    return list(rows.values())


def _row(ctx: Context, failure: Failure, count: int) -> FailureRow:
    return FailureRow(
        id=failure.id,
        title=failure.title,
        count=count,
        file=failure.file,
        caused_by=[],
        introduced=[],
        commits=failure.commits,
        date=failure.date,
        paths=list(failure.paths),
        came_back=has_come_back(ctx, failure),
    )


def caused(ctx: Context, rule: str, failure: str, *, undo: bool = False) -> Recorded:
    """Note in a rule's frontmatter that it caused a failure, or take that back."""
    from akinator.rules.links import unlink

    ctx.require_supervisor("say that a rule caused a failure")
    found = ctx.records.rule(rule)
    if not undo:
        return blame(ctx, rule, ctx.records.failure(failure).id)
    if found.named_line:
        return Recorded(found.id, ["That line is not adopted, so it lists no failure."])
    # An id that names no failure any more can be taken back too.
    failure_id = ids.qualified("failure", failure)
    if failure_id not in found.refs("caused"):
        failure_id = ctx.records.failure(failure).id
    if unlink(ctx, found, "caused", failure_id):
        return Recorded(found.id, [f"{found.file} no longer lists {failure_id}."])
    return Recorded(found.id, [f"{found.file} did not list {failure_id}."])


def blame(ctx: Context, rule: str, failure_id: str) -> Recorded:
    """Add a failure to a rule's `caused`."""
    from akinator.rules.adoption import adopting
    from akinator.rules.links import link

    ctx.require_supervisor("say that a rule caused a failure")
    [found], notes = adopting(ctx, [rule])
    verb = "now lists" if link(ctx, found, "caused", failure_id) else "already lists"
    brief = command("evolve", ids.short(found.id))
    notes.append(f"{found.file} {verb} {failure_id}. See both sides: {brief}")
    return Recorded(found.id, notes)
