"""What the ledger already holds about a new failure: others like it, and rules to suspect."""

from collections.abc import Sequence

from akinator.formats.fingerprint import outline
from akinator.model import ids
from akinator.model.documents import Failure
from akinator.model.results import command, listed
from akinator.search.likeness import likeness
from akinator.search.words import keywords, phrase
from akinator.store.context import Context
from akinator.store.queries.keys import failures_titled, failures_with

_MOST_ALIKE = 3
_MOST_SUSPECTS = 5
# So many titles are compared, however many share a word, so that a batch stays linear.
_MOST_COMPARED = 10


def alike_notes(ctx: Context, new: Failure) -> list[str]:
    """Name the failures with the same commit, or with much the same title."""
    found = [
        *failures_with(ctx.index, "commit", new.commits.fix),
        *failures_with(ctx.index, "commit", new.commits.cause),
        *failures_with(ctx.index, "title-outline", outline(new.title)),
        *_with_alike_titles(ctx, new.title),
    ]
    survivors = ctx.docs.merges.survivors()
    alike = list(dict.fromkeys(survivors.get(failure_id, failure_id) for failure_id in found))
    if not alike:
        return []
    merge = command("failure", "merge", ids.short(alike[0]), ids.short(new.id))
    named = listed(alike, _MOST_ALIKE)
    return [f"It is alike to {named}, and was kept apart. If it is a repeat: {merge}"]


def _with_alike_titles(ctx: Context, title: str) -> list[str]:
    """Return the ids of the failures whose titles share half their words, the nearest first."""
    phrases = [phrase(word) for word in keywords(title)]
    candidates = ctx.docs.with_ids("failure", failures_titled(ctx.index, phrases, _MOST_COMPARED))
    shares = {other.id: likeness(title, other.title) for other in candidates}
    alike = [failure_id for failure_id, share in shares.items() if share]
    return sorted(alike, key=lambda failure_id: -shares[failure_id])


def suspect_notes(ctx: Context, failure_id: str, paths: Sequence[str]) -> list[str]:
    """Name the rules in force that govern a failure's paths. Only a person can blame one."""
    if not paths:
        return []
    rules = [rule for rule in ctx.docs.rules_for(paths) if rule.binds_people]
    # A rule for every file would be a suspect in every failure, so any other displaces it.
    scoped = [rule for rule in rules if rule.scope]
    suspects = [rule.id for rule in scoped or rules]
    if not suspects:
        return []
    blame = command("caused", ids.short(suspects[0]), ids.short(failure_id))
    return [
        f"Suspects, since they govern its paths: {listed(suspects, _MOST_SUSPECTS)}. "
        f"None is recorded as a cause. If one is: {blame}"
    ]
