"""Which lessons new work is given: those that match its task, or all if there are a handful."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from akinator.briefing.page import noun_for
from akinator.briefing.selection import (
    OTHER_CATEGORY,
    Selection,
    Work,
    eligible,
    is_binding,
    select,
)
from akinator.model.documents import Knowledge, Rule
from akinator.search.relevance import relevant
from akinator.store.context import Context

HANDFUL = 5  # so many lessons are given unasked, and no more are given for one task


class BestLessons(NamedTuple):
    """The lessons that match a task best, in order, and how many more match it."""

    lessons: list[Knowledge]
    more: int = 0


def matching_lessons(ctx: Context, work: Work, knowledge: Sequence[Knowledge]) -> BestLessons:
    """Return what the work's words are about, whatever its scope, if the work may be given it."""
    candidates = eligible(ctx, work.for_chosen_lessons(), knowledge).knowledge
    by_id = {record.id: record for record in candidates}
    found = relevant(ctx.index, work.words, ["knowledge"], by_id)
    return BestLessons([by_id[match.id] for match in found[:HANDFUL]], len(found[HANDFUL:]))


def select_matches(ctx: Context, work: Work, matches: BestLessons) -> Selection:
    """Return a selection of nothing but the matches."""
    selection = select(ctx, work.for_chosen_lessons(), [], matches.lessons)
    _put_matches_first(selection, matches)
    selection.left_out["matching less well"] = matches.more
    return selection


def select_for_new_work(
    ctx: Context, work: Work, rules: list[Rule], in_scope: list[Knowledge]
) -> Selection:
    """Return the rules, with the knowledge that is meant for the work or that matches it."""
    # Without paths, every scope is in reach, and decoding 10,000 lessons twice would cost 25 ms.
    knowledge = ctx.docs.knowledge() if work.paths else in_scope
    matches = BestLessons([])
    if work.task != "to come":
        sought = [record for record in knowledge if _must_match(record, work)]
        matches = matching_lessons(ctx, work, sought)
    matched_ids = {record.id for record in matches.lessons}
    applying = eligible(ctx, work, in_scope)
    if not work.category:
        # These are given after all, so they are not counted as left out.
        in_categories = {record.id for record in in_scope if record.category}
        applying.left_out[OTHER_CATEGORY] -= len(in_categories & matched_ids)

    general = [record for record in applying.knowledge if not _is_meant_for(record, work)]
    unmatched_ids = set()
    if len(general) > HANDFUL:
        unmatched_ids = {record.id for record in general if _must_match(record, work)} - matched_ids
    kept = {record.id: record for record in applying.knowledge if record.id not in unmatched_ids}
    kept.update((record.id, record) for record in matches.lessons)

    selection = select(ctx, work.for_chosen_lessons(), rules, list(kept.values()))
    _put_matches_first(selection, matches)
    selection.left_out.update(applying.left_out)
    selection.left_out.update(_unmatched(work, len(unmatched_ids)))
    if work.paths:
        seen_ids = matched_ids.union(record.id for record in in_scope)
        elsewhere = sum(record.in_force and record.id not in seen_ids for record in knowledge)
        selection.left_out[f"{noun_for(elsewhere, 'lesson')} for other paths"] = elsewhere
    return selection


def _must_match(record: Knowledge, work: Work) -> bool:
    """Whether the floor applies. A name alone says too little to hold back the ledger's own."""
    return record.is_note or work.task != "named"


def _is_meant_for(record: Knowledge, work: Work) -> bool:
    """Whether an eligible record is given whatever the task's words are."""
    names_path = bool(record.scope and work.paths)
    return is_binding(record) or names_path or bool(record.category)


def _put_matches_first(selection: Selection, matches: BestLessons) -> None:
    """Move the matches to just behind what binds. What is in doubt stays last."""
    if not matches.lessons:
        return
    places = {record.id: place for place, record in enumerate(matches.lessons)}
    selection.knowledge.sort(key=lambda record: places.get(record.id, HANDFUL))
    selection.knowledge.sort(key=lambda record: record.id in selection.doubts)
    selection.knowledge.sort(key=is_binding, reverse=True)


def _unmatched(work: Work, count: int) -> Counter[str]:
    reason = "kept until a prompt matches" if work.task == "to come" else "less related to the task"
    return Counter({f"{noun_for(count, 'lesson')} {reason}": count})
