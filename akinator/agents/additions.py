"""Giving an agent more records after its briefing, and adding them to the start in the log."""

from collections.abc import Sequence

from akinator.agents.context_text import Excerpt, in_words
from akinator.briefing import briefing
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.model.results import clipped
from akinator.store.context import Context

# With less room than this, a record waits for the next answer and comes whole.
LEAST_ROOM = 1000
_LONGEST_PATHS = 200


def add_to_start(
    ctx: Context, start: Entry, paths: Sequence[str], due: Sequence[Rule | Knowledge], room: int
) -> Excerpt:
    """Return the text for some files, and the ids that it settles.

    A record is settled once it is given, withheld by a trial, or found not to be for this work.
    """
    carried: list[Rule | Knowledge] = []
    general_rules: list[Rule] = []
    new_ids: list[str] = []
    settled: list[str] = []
    for record in due:
        if record.id in start.knowledge:
            carried.append(record)
        elif record.id in start.trial:
            settled.append(record.id)
        elif isinstance(record, Rule) and not record.scope:
            general_rules.append(record)
        else:
            new_ids.append(record.id)

    text = ""
    if new_ids and room >= LEAST_ROOM:
        excerpt = _extend(ctx, start, paths, new_ids, room)
        text += excerpt.text
        settled += excerpt.record_ids
    if carried and room - len(text) >= LEAST_ROOM:
        excerpt = _retell(ctx, start, paths, carried, room - len(text))
        text += excerpt.text
        settled += excerpt.record_ids
    if general_rules and room - len(text) >= LEAST_ROOM:
        excerpt = _catch_up(ctx, start, general_rules, room - len(text))
        text += excerpt.text
        settled += excerpt.record_ids
    return Excerpt(text, settled)


def act_for(ctx: Context, start: Entry) -> None:
    """Sign what is added to a start with that start's own name, if it has the same role."""
    if start.role == ctx.role:
        # Asking git for the name again would take a tenth of the hook's time.
        ctx.by = start.by


def _extend(
    ctx: Context, start: Entry, paths: Sequence[str], new_ids: list[str], room: int
) -> Excerpt:
    """Give and log the scoped records that the start does not carry yet."""
    act_for(ctx, start)
    made = briefing.extend(
        ctx,
        start.id,
        [str(ctx.root / path) for path in paths],
        budget=room,
        loaded=lambda rule: rule.id not in new_ids,
    )
    if made.knowledge and made.omitted:
        # The rest stay due, for the next access.
        return Excerpt(made.text, made.knowledge)
    return Excerpt(made.text, new_ids)


def _retell(
    ctx: Context, start: Entry, paths: Sequence[str], records: list[Rule | Knowledge], room: int
) -> Excerpt:
    """Give what the start carries again: to a subagent, after a compaction, or once reworded."""
    named = clipped(", ".join(paths), _LONGEST_PATHS)
    return under_heading(f"In force for {named}", ctx, start, records, room)


def _catch_up(ctx: Context, start: Entry, rules: list[Rule], room: int) -> Excerpt:
    """Give and log unscoped rules that the briefing had no room for, or that came after it."""
    excerpt = under_heading("Also in force everywhere", ctx, start, rules, room)
    if excerpt.text:
        digests = {rule.id: rule.digest for rule in rules if rule.id in excerpt.record_ids}
        amendment = ctx.amendment(start, knowledge=tuple(excerpt.record_ids), digests=digests)
        ctx.write.append(amendment, to_outbox=True)
    return excerpt


def under_heading(
    title: str, ctx: Context, start: Entry, records: Sequence[Rule | Knowledge], room: int
) -> Excerpt:
    """Return records under a heading. If none can be given, all are settled without a word."""
    heading = f"\n\n# {title} (start {start.id})\n"
    excerpt = in_words(ctx, records, room - len(heading), start)
    if not excerpt.record_ids:
        return Excerpt("", [record.id for record in records])
    return Excerpt(heading + excerpt.text, excerpt.record_ids)
