"""A short index of lessons in `AGENTS.md`, for agents without hooks."""

from typing import NamedTuple

from akinator.export import budget, rule_text
from akinator.export.checkout import SharedFiles
from akinator.formats.secrets import redact
from akinator.knowledge.environment import spelled
from akinator.knowledge.validity import Validity
from akinator.model.documents import Knowledge
from akinator.model.results import clipped, counted
from akinator.store.context import Context
from akinator.trials.draws import ALL, can_be_withheld, running

_MOST_BYTES = 4096  # every conversation pays for them
_FRAME_BYTES = 400  # for the heading, the two sentences and a formatter's comment
_LONGEST_STATEMENT = 140
_OPENING = (
    "### Lessons\n\nBefore a task, read the files that bear on it. "
    '`akinator search "WORDS"` finds them by a task or an error.'
)


class LessonIndex(NamedTuple):
    """The index's text, which is empty if it lists nothing, and notes on what it lacks."""

    text: str
    notes: list[str]


def lesson_index(ctx: Context, files: SharedFiles, room: int) -> LessonIndex:
    """Return an index of at most `room` bytes: constraints and bans, and then the newest."""
    lessons = _shared(ctx, files)
    if not lessons:
        return LessonIndex("", [])
    notes = []
    # An agent that loads the index would be given what a trial means to withhold.
    on_trial = running(ctx)
    listable = [lesson for lesson in lessons if not _is_tried(lesson, on_trial)]
    if tried := len(lessons) - len(listable):
        notes.append(f"The index leaves out {counted(tried, 'lesson')} on trial.")
    listable.sort(key=lambda lesson: (not can_be_withheld(lesson), lesson.created), reverse=True)

    items = _fitting(listable, min(room, _MOST_BYTES) - _FRAME_BYTES)
    unlisted = counted(len(listable) - len(items), "lesson")
    if len(items) < len(listable):
        notes.append(f"The index has no room for {unlisted}.")
    if not items:
        return LessonIndex("", notes)
    parts = [_OPENING, rule_text.as_list(items)]
    if len(items) < len(listable):
        parts.append(f"Not listed for lack of room: {unlisted}.")
    return LessonIndex("\n\n".join(parts), notes)


def _shared(ctx: Context, files: SharedFiles) -> list[Knowledge]:
    """Return the knowledge in force that every clone has."""
    validity = Validity(ctx)
    in_force = [lesson for lesson in ctx.docs.knowledge() if lesson.in_force]
    current = [lesson for lesson in in_force if not validity.has_expired(lesson)]
    personal = files.personal(lesson.file for lesson in current)
    return [lesson for lesson in current if lesson.file not in personal]


def _is_tried(lesson: Knowledge, on_trial: dict[str, list[str]]) -> bool:
    return can_be_withheld(lesson) and (ALL in on_trial or lesson.id in on_trial)


def _fitting(lessons: list[Knowledge], room: int) -> list[str]:
    """Return the items of the first lessons, as many as there is room for."""
    items = []
    for lesson in lessons:
        item = _item(lesson)
        room -= budget.size(f"{item}\n")
        if room < 0:
            break
        items.append(item)
    return items


def _item(lesson: Knowledge) -> str:
    statement = clipped(redact(lesson.statement), _LONGEST_STATEMENT)
    if lesson.kind == "ban":
        # Bare, the approach that fails would read as advice.
        statement = f"Known to fail: {statement}"
    if lesson.env:
        statement = f"Only in {redact(spelled(lesson.env))}: {statement}"
    return rule_text.index_item(statement, lesson.file)
