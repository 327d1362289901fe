"""The briefing: what a piece of work is told, and the start that records exactly that."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct, structs

from akinator.briefing import page
from akinator.briefing.fitting import fit
from akinator.briefing.selection import UNREADABLE, Selection, Work, in_scope, select
from akinator.formats import new_text as fresh
from akinator.knowledge import environment
from akinator.model import ids, limits
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.model.results import clipped
from akinator.store.context import Context
from akinator.store.queries.starts import Starts
from akinator.store.queries.unreadable import unreadable_files
from akinator.trials.draws import ALL, Draws, draw

BUDGET = limits.BRIEFING_CHARACTERS
LEAST_BUDGET = 100
Loaded = Callable[[Rule], bool]  # whether the agent loads a rule's file by itself


class Briefing(Struct, frozen=True):
    """`knowledge` is every id that `text` gives. `omitted` counts what applied but was left out, trials apart."""

    id: str
    knowledge: list[str]
    omitted: int
    text: str
    warnings: list[str] = []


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
    budget: int = BUDGET,
    resume: bool = False,
    loaded: Loaded | None = None,
    scoped: bool = True,
) -> Briefing:
    """Record a start and give its briefing. Without `scoped`, records that have a scope are kept for `extend`."""
    from akinator.briefing.cautions import cautions

    name, run = fresh.one_line(work, "the work's name"), run.strip()
    task = _work(ctx, f"{name} {about}", paths, category, env)
    fields: dict[str, Any] = {"category": task.category, "env": task.env, "run": run, "why": about}
    entry = ctx.entry("act", cls="start", what=name, refs=ctx.records.find_ids(refs), **fields)
    if resume:
        entry = _resuming(ctx, entry)
    warnings = cautions(ctx, name, entry.run, task.env)
    head = _head(f"{'Resumed' if resume else 'Briefing for'} {name}", entry.id, warnings, budget)
    if resume:
        ctx.write.append(entry)
        return Briefing(entry.id, [], 0, head.rstrip(), warnings)
    briefing, given = _compose(
        ctx, entry.id, head, _selected(ctx, task, loaded, scoped), budget, _retried(ctx, entry)
    )
    ctx.write.append(structs.replace(entry, **given))
    return structs.replace(briefing, warnings=warnings)


def preview(
    ctx: Context,
    work: str,
    *,
    paths: Sequence[str] = (),
    category: str = "",
    about: str = "",
    env: Mapping[str, str] = {},
    budget: int = BUDGET,
    loaded: Loaded | None = None,
    scoped: bool = True,
) -> Briefing:
    """The briefing that a start would choose, with nothing withheld and nothing logged."""
    name = fresh.one_line(work, "the work's name")
    selection = _selected(ctx, _work(ctx, f"{name} {about}", paths, category, env), loaded, scoped)
    return _compose(ctx, "", _head(f"Briefing for {name}", "", [], budget), selection, budget)[0]


def again(
    ctx: Context, start_id: str, *, budget: int = BUDGET, loaded: Loaded | None = None
) -> Briefing:
    """What a start was given and is still in force, once more. Nothing is logged."""
    entry = _start(ctx, start_id)
    stored = ctx.records.stored(entry.knowledge)
    given = [stored[it] for it in entry.knowledge if it in stored]
    rules = [
        it
        for it in given
        if isinstance(it, Rule) and it.binds_people and not (loaded and loaded(it))
    ]
    knowledge = [it for it in given if isinstance(it, Knowledge) and it.in_force]
    selection = select(
        ctx, Work(f"{entry.what} {entry.why}", (), entry.category, entry.env), rules, knowledge
    )
    return _compose(
        ctx, entry.id, _head(f"Briefing for {entry.what}", entry.id, [], budget), selection, budget
    )[0]


def extend(
    ctx: Context,
    start_id: str,
    paths: Sequence[str],
    *,
    budget: int = BUDGET,
    loaded: Loaded | None = None,
) -> Briefing:
    """Add to a start the records that are scoped to these paths and new to it. The text is empty if there are none."""
    entry = _start(ctx, start_id)
    task = Work("", tuple(map(ctx.place.relative, paths)), entry.category, entry.env)
    rules, knowledge = in_scope(ctx, task.paths) if paths else ([], [])
    settled = {*entry.knowledge, *entry.trial}
    rules = [
        it for it in rules if it.scope and it.id not in settled and not (loaded and loaded(it))
    ]
    new = [it for it in knowledge if it.scope and it.id not in settled]
    if not (rules or new):
        return Briefing(entry.id, [], 0, "")
    head = _head(f"Also in force for {', '.join(task.paths)}", entry.id, [], budget)
    held = [it for it in knowledge if it.id in settled]
    earlier = _retried(ctx, entry) or [*ctx.log.with_ids([str(entry.data.get("resumes"))]), entry]
    briefing, given = _compose(
        ctx, entry.id, head, select(ctx, task, rules, new), budget, earlier, held
    )
    if given["digests"]:
        given["data"] = given["data"] and entry.data | given["data"]
        ctx.write.append(ctx.amendment(entry, **given), to_outbox=True)
    return briefing if briefing.knowledge else Briefing(entry.id, [], briefing.omitted, "")


def _start(ctx: Context, typed: str) -> Entry:
    entry = ctx.records.entry(typed, "act")
    if not entry.is_start:
        raise Refusal(f"{entry.id} is not a start", "Name the id that `akinator start` printed.")
    return entry


def _work(
    ctx: Context, words: str, paths: Sequence[str], category: str, env: Mapping[str, str]
) -> Work:
    inside = tuple(dict.fromkeys(map(ctx.place.relative, paths)))
    return Work(words, inside, " ".join(category.split()), environment.current(ctx, env))


def _selected(ctx: Context, task: Work, loaded: Loaded | None, scoped: bool) -> Selection:
    rules, knowledge = in_scope(ctx, task.paths)
    rules = [it for it in rules if (scoped or not it.scope) and not (loaded and loaded(it))]
    selection = select(ctx, task, rules, [it for it in knowledge if scoped or not it.scope])
    selection.left_out[UNREADABLE] += unreadable_files(ctx.index)
    return selection


def _retried(ctx: Context, entry: Entry) -> list[Entry]:
    """The starts of the same work in the same run."""
    return (
        ctx.log.with_ids(it.id for it in Starts(ctx.index).of_run(entry.run, entry.what))
        if entry.run
        else []
    )


def _resuming(ctx: Context, entry: Entry) -> Entry:
    """Tie a start to the one that it continues, so that its outcome counts for what that one was given."""
    starts = Starts(ctx.index)
    earlier = (
        starts.of_run(entry.run, entry.what)
        if entry.run
        else starts.of_work(entry.what, 1)
    )
    if not earlier:
        return entry
    last = earlier[-1]
    first = last.data.resumes or last.id
    return structs.replace(
        entry, run=last.run, category=entry.category or last.category, data={"resumes": first}
    )


def _head(title: str, start_id: str, warnings: Sequence[str], budget: int) -> str:
    if budget < LEAST_BUDGET:
        raise Refusal(
            f"a budget of {budget} characters is too small for a briefing",
            f"Give {LEAST_BUDGET} or more.",
        )
    head = f"# {clipped(title, min(120, budget // 3))}{start_id and f' (start {start_id})'}\n"
    for warning in warnings:
        if len(longer := f"{head}\nWarning: {warning}\n") <= budget // 2:
            head = longer
    return head


def _compose(
    ctx: Context,
    start_id: str,
    head: str,
    selection: Selection,
    budget: int,
    earlier: Sequence[Entry] | None = None,
    held: Sequence[Knowledge] = (),
) -> tuple[Briefing, dict[str, Any]]:
    """The briefing, and the fields that record it. Trials apply unless `earlier` is None."""
    printed, left_out, footer = fit(selection, budget - len(head), held)
    chosen = [item.record for item, _ in printed]
    lessons = [it for it in chosen if isinstance(it, Knowledge)]
    draws = Draws() if earlier is None else draw(ctx, lessons, earlier)
    body = page.body(
        [(item.heading, text) for item, text in printed if item.record.id not in draws.withheld]
    )
    lessons.sort(key=lambda it: (it.id not in selection.doubts, it.created), reverse=True)
    rule_ids = sorted((it.id for it in chosen if isinstance(it, Rule)), key=ids.natural)
    given = [*rule_ids, *(it.id for it in lessons if it.id not in draws.withheld)]
    fields = {
        "knowledge": tuple(given),
        "digests": {it.id: it.digest for it in chosen if it.digest},
        "trial": draws.trial,
        "data": {"trial": ALL} if draws.is_whole else {},
    }
    text = head + (body + footer or "\nThere is nothing to pass on.\n")
    return Briefing(start_id, given, left_out.total(), text.rstrip()), fields
