"""The lessons that an agent is given for its user's prompt.

The prompt is only ever compared with the index, in memory. No part of it is stored.
"""

from collections.abc import Sequence

from akinator.agents.additions import LEAST_ROOM, act_for, under_heading
from akinator.agents.turn import Speaker, Told, Turn, taking_turn
from akinator.briefing import briefing
from akinator.briefing.matching import matching_lessons
from akinator.briefing.selection import Work
from akinator.knowledge import environment
from akinator.model import limits
from akinator.model.documents import Knowledge
from akinator.model.entries import Entry
from akinator.store.context import Context

_TITLE = "Lessons that may bear on this request"


def prompted(ctx: Context, speaker: Speaker, text: str) -> Told:
    """Return the few lessons that match a prompt and are new to the agent, or nothing."""
    knowledge = ctx.docs.knowledge()
    if not knowledge:
        return Told()
    with taking_turn(ctx, speaker) as turn:
        start = turn.read_start()
        work = Work(text, env=environment.current(ctx, {}))
        if start is not None:
            work = Work(text, category=start.category, env=start.env)
        # Lessons that were given or withheld keep their places among the few. Otherwise a coin
        # would decide which other lessons are given.
        lessons, more = matching_lessons(ctx, work, knowledge)
        if not lessons:
            return turn.told()

        start, opening = turn.begin_if_new()
        given = give_lessons(turn, start, lessons, _TITLE, more=more, taken=len(opening))
        return turn.told(opening + given)


def give_lessons(
    turn: Turn,
    start: Entry,
    lessons: Sequence[Knowledge],
    title: str,
    *,
    more: int = 0,
    taken: int = 0,
) -> str:
    """Return the lessons that the agent has not heard and no trial withholds, and record them.

    :param more: How many others matched less well.
    :param taken: The characters that the agent's answer holds already.
    """
    ctx = turn.ctx
    room = min(limits.BRIEFING_CHARACTERS, turn.tool.context_budget - taken)
    if room < LEAST_ROOM:
        return ""
    unheard = [lesson for lesson in lessons if not turn.has_heard(lesson)]
    act_for(ctx, start)
    added = briefing.add_lessons(ctx, start, unheard, title, more=more, budget=room)
    text = added.text
    given_ids = set(added.knowledge)

    # The start may carry a lesson that a subagent never heard, or that a compaction took away.
    carried = [lesson for lesson in unheard if lesson.id in start.knowledge]
    if carried and room - len(text) >= LEAST_ROOM:
        excerpt = under_heading(title, ctx, start, carried, room - len(text))
        text += excerpt.text
        given_ids.update(excerpt.record_ids)
    turn.remember(lesson for lesson in unheard if lesson.id in given_ids)
    return text.strip()
