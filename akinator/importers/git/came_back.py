"""Which reverted changes came back: an author said so, or their lines are in `HEAD` again."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.formats.commits.reverts import read_reland
from akinator.formats.commits.statements import blamed_by
from akinator.importers.git.finding import CommitRange
from akinator.importers.git.restored import restored_reverts
from akinator.model.documents import Failure
from akinator.store.context import Context

_RELAND_CUE = re.compile(rb"[Rr][Ee](?i:vert|-?appl|-?land)")


def came_back(ctx: Context, history: CommitRange, reverted: Sequence[Failure]) -> set[str]:
    """Return the ids of those of these failures whose reverted change came back."""
    if not reverted or not history.commits:
        return set()
    relands = list(_relands(history))
    stated = {
        failure.commits.fix
        for failure in reverted
        if any(_brings_back(history, reland, failure) for reland in relands)
    }
    unstated = {failure.commits.fix for failure in reverted} - stated
    restored = restored_reverts(ctx, sorted(filter(None, unstated)))
    returned = stated | history.ancestry.full_ids(restored)
    # A revert on another branch never took its lines out of this one.
    returned |= {fix for fix in restored - returned if _leads_to_head(ctx, fix)}
    return {failure.id for failure in reverted if failure.commits.fix in returned}


def _leads_to_head(ctx: Context, commit: str) -> bool:
    return ctx.git.run("merge-base", "--is-ancestor", commit, "HEAD") is not None


class _Reland(NamedTuple):
    """A commit that says it brings a change back, and the commit that it names for that."""

    commit: str
    named: str


def _relands(history: CommitRange) -> Iterator[_Reland]:
    for commit in history.commits:
        if not _RELAND_CUE.search(commit.raw_message.partition(b"\n")[0]):
            continue
        reland = read_reland(commit.message)
        if reland and (named := history.ancestry.find(blamed_by(reland), commit)):
            yield _Reland(commit.id, named.id)


def _brings_back(history: CommitRange, reland: _Reland, failure: Failure) -> bool:
    """Return whether a re-land names a failure's revert, or the change that this had undone."""
    if reland.named == failure.commits.fix:
        return True
    is_later = history.ancestry.is_before(failure.commits.fix, reland.commit)
    return is_later and reland.named == failure.commits.cause
