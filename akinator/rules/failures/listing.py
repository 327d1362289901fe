"""The list of failures, with the rules on either side of each."""

from msgspec import Struct

from akinator.model import ids
from akinator.model.documents import Commits, Failure
from akinator.rules.failures.marks import has_come_back
from akinator.rules.failures.occurrences import counts
from akinator.store.context import Context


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


def failures(ctx: Context) -> list[FailureRow]:
    """Return every failure, with the rules on either side of it."""
    found = ctx.docs.merges.unmerged()
    count_of = counts(ctx, found)
    rows = {failure.id: _row(ctx, failure, count_of[failure.id]) for failure in found}
    for merged_id, survivor in ctx.docs.merges.survivors().items():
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
