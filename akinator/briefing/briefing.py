"""The briefing: what a piece of work is told, and the start that records exactly that.

The methods of `Ledger` describe the parameters, apart from one that an agent's hook passes.
`loaded` says which rules the agent reads from their own files, so that they are not given twice.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import cast

from msgspec import structs

from akinator.briefing import page
from akinator.briefing.composing import Briefing, Composed, compose
from akinator.briefing.matching import BestLessons, select_for_new_work, select_matches
from akinator.briefing.selection import Selection, Work, in_scope, select, without_scope
from akinator.formats import new_text
from akinator.knowledge import environment
from akinator.model import limits
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.gaps import describe_gaps, find_gaps
from akinator.store.index import RULES
from akinator.store.queries.starts import Starts

Loaded = Callable[[Rule], bool]
_MOST_GAP_WARNINGS = 3  # the footer counts them all


def start(
    ctx: Context,
    work: str,
    *,
    paths: Sequence[str] = (),
    category: str = "",
    about: str = "",
    env: Mapping[str, str] = {},
    run: str = "",
    refs: Sequence[str] = (),
    budget: int = limits.BRIEFING_CHARACTERS,
    resume: bool = False,
    scoped: bool = True,
) -> Briefing:
    """Record a start and return its briefing."""
    name = new_text.one_line(work, "the work's name")
    task = _work(ctx, name, about, paths, category, env)
    entry = ctx.entry(
        "act",
        cls="start",
        what=name,
        why=about,
        refs=ctx.records.find_ids(refs),
        category=task.category,
        env=task.env,
        run=run.strip(),
    )
    if resume:
        return _resume(ctx, _tied_to_first_start(ctx, entry), task, budget)
    return _begin(ctx, entry, task, _select(ctx, task, scoped=scoped), budget).briefing


def start_conversation(
    ctx: Context, work: str, paths: Sequence[str], *, budget: int, loaded: Loaded
) -> Composed:
    """Record the start of a conversation, and return its briefing with the records' digests.

    Lessons wait for a prompt that matches them, unless there are only a handful. Without paths,
    records that have a scope wait for `extend`.
    """
    name = new_text.one_line(work, "the work's name")
    task = structs.replace(_work(ctx, name, "", paths, "", {}), task="to come")
    entry = ctx.entry("act", cls="start", what=name, env=task.env)
    return _begin(ctx, entry, task, _select(ctx, task, scoped=bool(paths), loaded=loaded), budget)


def _begin(ctx: Context, entry: Entry, task: Work, selection: Selection, budget: int) -> Composed:
    """Give a selection under a new start, and log that start."""
    warnings = _cautions(ctx, entry, task)
    unread = _note_unread(ctx, selection, task.paths)
    head = page.head(f"Briefing for {entry.what}", entry.id, [*warnings, *unread], budget)
    earlier_starts = _starts_in_run(ctx, entry)
    composed = compose(ctx, entry.id, head, selection, budget, earlier_starts=earlier_starts)
    ctx.write.append(structs.replace(entry, **composed.log_fields()))
    return composed._replace(briefing=structs.replace(composed.briefing, warnings=warnings))


def _resume(ctx: Context, entry: Entry, task: Work, budget: int) -> Briefing:
    """Log a start that continues another, and return only its warnings."""
    warnings = _cautions(ctx, entry, task)
    head = page.head(f"Resumed {entry.what}", entry.id, warnings, budget)
    ctx.write.append(entry)
    return Briefing(entry.id, [], 0, head.rstrip(), warnings)


def _cautions(ctx: Context, entry: Entry, task: Work) -> list[str]:
    # Imported on use: the hook extends a start far more often than it makes one.
    from akinator.briefing.cautions import cautions

    return cautions(ctx, entry.what, entry.run, task.env)


def preview(
    ctx: Context,
    work: str,
    *,
    paths: Sequence[str] = (),
    category: str = "",
    about: str = "",
    env: Mapping[str, str] = {},
    budget: int = limits.BRIEFING_CHARACTERS,
    scoped: bool = True,
) -> Briefing:
    """Return the briefing that a start would choose, with nothing withheld and nothing logged."""
    name = new_text.one_line(work, "the work's name")
    task = _work(ctx, name, about, paths, category, env)
    selection = _select(ctx, task, scoped=scoped)
    unread = _note_unread(ctx, selection, task.paths)
    head = page.head(f"Briefing for {name}", "", unread, budget)
    return compose(ctx, "", head, selection, budget).briefing


def again(
    ctx: Context,
    start_id: str,
    *,
    budget: int = limits.BRIEFING_CHARACTERS,
    loaded: Loaded | None = None,
) -> Briefing:
    """Return once more what a start was given and is still in force. Nothing is logged."""
    entry = _find_start(ctx, start_id)
    stored = ctx.records.stored(entry.knowledge)
    rules = []
    knowledge = []
    for record in map(stored.get, entry.knowledge):
        if isinstance(record, Rule) and record.binds_people:
            rules.append(record)
        elif isinstance(record, Knowledge) and record.in_force:
            knowledge.append(record)
    task = Work(f"{entry.what} {entry.why}", (), entry.category, entry.env).for_chosen_lessons()
    selection = select(ctx, task, _not_loaded(rules, loaded), knowledge)
    unread = _note_unread(ctx, selection, task.paths)
    head = page.head(f"Briefing for {entry.what}", entry.id, unread, budget)
    return compose(ctx, entry.id, head, selection, budget).briefing


def extend(
    ctx: Context,
    start_id: str,
    paths: Sequence[str],
    *,
    budget: int = limits.BRIEFING_CHARACTERS,
    loaded: Loaded | None = None,
) -> Briefing:
    """Add to a start the records that are scoped to these paths and are new to it.

    The briefing's text is empty if there are none.
    """
    entry = _find_start(ctx, start_id)
    if not paths:
        return Briefing(entry.id, [], 0, "")
    task = Work("", tuple(map(ctx.location.relative, paths)), entry.category, entry.env)
    settled_ids = {*entry.knowledge, *entry.trial}
    rules, knowledge = in_scope(ctx, task.paths, unscoped_among=settled_ids)
    unsettled_rules = [rule for rule in rules if rule.scope and rule.id not in settled_ids]
    new_rules = _not_loaded(unsettled_rules, loaded)
    new_knowledge = [each for each in knowledge if each.scope and each.id not in settled_ids]
    if not new_rules and not new_knowledge:
        return Briefing(entry.id, [], 0, "")

    title = f"Also in force for {', '.join(task.paths)}"
    settled = [record for record in knowledge if record.id in settled_ids]
    return _add(ctx, entry, title, select(ctx, task, new_rules, new_knowledge), settled, budget)


def add_lessons(
    ctx: Context, entry: Entry, lessons: Sequence[Knowledge], title: str, *, more: int, budget: int
) -> Briefing:
    """Add to a start those of some lessons that it was neither given nor drawn for.

    The briefing's text is empty if none is given.

    :param more: How many others matched less well.
    """
    settled_ids = {*entry.knowledge, *entry.trial}
    new_lessons = [lesson for lesson in lessons if lesson.id not in settled_ids]
    if not new_lessons:
        return Briefing(entry.id, [], 0, "")
    task = Work(category=entry.category, env=entry.env)
    selection = select_matches(ctx, task, BestLessons(new_lessons, more))
    settled = cast(list[Knowledge], ctx.docs.with_ids("knowledge", settled_ids))
    return _add(ctx, entry, title, selection, settled, budget)


def _add(
    ctx: Context,
    entry: Entry,
    title: str,
    selection: Selection,
    settled: Sequence[Knowledge],
    budget: int,
) -> Briefing:
    """Give a selection under a start that exists, and log what was given and drawn for."""
    head = page.head(title, entry.id, [], budget)
    earlier = _starts_of_task(ctx, entry)
    composed = compose(
        ctx, entry.id, head, selection, budget, earlier_starts=earlier, settled=settled
    )
    if composed.digests:
        fields = composed.log_fields()
        # An amendment adds to the other fields, but replaces `data`.
        if fields["data"]:
            fields["data"] = entry.data | fields["data"]
        ctx.write.append(ctx.amendment(entry, **fields), to_outbox=True)
    if not composed.briefing.knowledge:
        return structs.replace(composed.briefing, text="")
    return composed.briefing


def _find_start(ctx: Context, typed: str) -> Entry:
    entry = ctx.records.entry(typed, "act")
    if not entry.is_start:
        raise Refusal(f"{entry.id} is not a start", "Name the id that `akinator start` printed.")
    return entry


def _work(
    ctx: Context, name: str, about: str, paths: Sequence[str], category: str, env: Mapping[str, str]
) -> Work:
    """Return what was typed about a piece of work, with its paths taken from the root."""
    inside = tuple(dict.fromkeys(map(ctx.location.relative, paths)))
    work = Work(name, inside, " ".join(category.split()), environment.current(ctx, env))
    if not about.strip():
        return work
    return structs.replace(work, words=f"{name} {about}", task="described")


def _select(ctx: Context, task: Work, *, scoped: bool, loaded: Loaded | None = None) -> Selection:
    """Select for new work. Without `scoped`, records that have a scope are kept for `extend`."""
    rules, knowledge = in_scope(ctx, task.paths) if scoped else without_scope(ctx)
    return select_for_new_work(ctx, task, _not_loaded(rules, loaded), knowledge)


def _not_loaded(rules: Iterable[Rule], loaded: Loaded | None) -> list[Rule]:
    if loaded is None:
        return list(rules)
    return [rule for rule in rules if not loaded(rule)]


def _note_unread(ctx: Context, selection: Selection, paths: Sequence[str]) -> list[str]:
    """Count what could not be read as left out, and return the warnings that name it."""
    gaps = find_gaps(ctx, (*RULES, "knowledge"), paths)
    # The gaps take in the half-read records that the selection has counted.
    selection.left_out[page.UNREADABLE] = len(gaps)
    return describe_gaps(gaps)[:_MOST_GAP_WARNINGS]


def _starts_in_run(ctx: Context, entry: Entry) -> list[Entry]:
    """Return the logged starts of the same work in the same run, if it is in one."""
    if not entry.run:
        return []
    starts = Starts(ctx.index).of_run(entry.run, entry.what)
    return ctx.log.with_ids(start.id for start in starts)


def _starts_of_task(ctx: Context, entry: Entry) -> list[Entry]:
    """Return a logged start, with those whose draws it shares."""
    if in_run := _starts_in_run(ctx, entry):
        return in_run
    if first_id := entry.data.get("resumes"):
        return [*ctx.log.with_ids([str(first_id)]), entry]
    return [entry]


def _tied_to_first_start(ctx: Context, entry: Entry) -> Entry:
    """Return a start that names the one it continues, so that its outcome counts for that one."""
    starts = Starts(ctx.index)
    earlier = starts.of_run(entry.run, entry.what) if entry.run else starts.of_work(entry.what, 1)
    if not earlier:
        return entry
    last = earlier[-1]
    category = entry.category or last.category
    return structs.replace(entry, run=last.run, category=category, data={"resumes": last.first_id})
