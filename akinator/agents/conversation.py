"""What an agent is told as its conversation opens and as it touches files.

It hears of each record once, and the log holds all that it heard. The hook runs this on every file
access, so a call with nothing to give reads no log and imports no briefing.
"""

import os
from collections.abc import Sequence

from akinator.agents import memory
from akinator.agents.context_text import warning_of
from akinator.agents.hooks.protocol import Moment
from akinator.agents.memory import MAIN_AGENT
from akinator.agents.scope_table import worth_giving
from akinator.agents.scope_table_upkeep import has_table, keep_table_complete, keep_table_current
from akinator.agents.turn import Speaker, Told, Turn, taking_turn
from akinator.model.choices import OpeningReason
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.store.context import Context
from akinator.store.gaps import find_gaps
from akinator.store.index import RULES


def opened(ctx: Context, speaker: Speaker, *, source: OpeningReason = "startup") -> Told:
    """Return the briefing, under a new start or the one to adopt.

    After a compaction it is repeated. A resumed or forked conversation still has it.
    """
    if source in ("resume", "fork"):
        return Told()
    memory.forget_old(ctx.location)
    # A briefing searches for guides, and may find some that no later look near a file would.
    keep_table_complete(ctx)
    with taking_turn(ctx, speaker) as turn:
        state = turn.state
        agent = speaker.agent
        if source == "clear":
            state.start = ""
            state.known = {}
            state.warned = {}
        if source == "startup" and turn.tool.hears_twice and state.start and agent in state.known:
            return Told()
        start = turn.read_start()
        if start is None:
            turn.begin()
        elif not turn.is_briefing_current():
            turn.brief_again(start)
        # All else that this agent was told is gone from its context.
        state.known[agent] = dict(state.briefed)
        state.warned.pop(agent, None)
        state.held.pop(agent, None)
        if agent == MAIN_AGENT:
            return turn.told(state.briefing)
        return turn.told(_briefing_for_subagent(turn))


def _briefing_for_subagent(turn: Turn) -> str:
    """Return the briefing, with the rules for all files that only the main agent loads itself."""
    rules = [rule for rule in turn.ctx.docs.rules_without_scope() if rule.binds_agents]
    unheard = [rule for rule in rules if not turn.has_heard(rule) and not rule.is_background]
    due = [rule for rule in unheard if not turn.loads_itself(rule, "opening")]
    return _with_added(turn, f"{turn.state.briefing}\n\n", turn.read_start(), [], due)


def touched(
    ctx: Context, speaker: Speaker, files: Sequence[str], *, is_read: bool = False
) -> Told | None:
    """Return what governs some files and is new to an agent, or None if none is in the root."""
    paths = ctx.location.those_inside(files)
    if not paths:
        return None
    ctx.index.need_guides_near(paths)
    with taking_turn(ctx, speaker) as turn:
        told = turn.told(_touch(turn, paths, is_read=is_read))
    # A call that had something to give is no sign of a stale table, and checking one means
    # stamping every record again.
    if not told.text or not has_table(ctx):
        keep_table_current(ctx)
    return told


def _touch(turn: Turn, paths: Sequence[str], *, is_read: bool) -> str:
    """Return what is due for these files, beginning with a briefing if there was none."""
    all_exist = all(os.path.isfile(turn.ctx.root / path) for path in paths)
    moment: Moment = "read" if is_read else "change"
    due = []
    for record in _unheard(turn, paths):
        if not (isinstance(record, Rule) and turn.loads_itself(record, moment)):
            due.append(record)
        # Reading a file that is not there loads none of its rules.
        elif all_exist or not record.scope:
            turn.remember([record])
    text = _new_warning(turn, paths)
    if not due:
        return text

    start = turn.read_start()
    if start is None:
        start = turn.begin(paths, moment)
        # The briefing has its own warning of unread files.
        text = f"{turn.state.briefing}\n\n"
        due = [record for record in due if not turn.has_heard(record)]
    return _with_added(turn, text, start, paths, due)


def _with_added(
    turn: Turn,
    text: str,
    start: Entry | None,
    paths: Sequence[str],
    due: Sequence[Rule | Knowledge],
) -> str:
    """Return a text with as many due records after it as fit. They are added to the start."""
    if start is None or not due:
        return text
    from akinator.agents.additions import add_to_start

    room = turn.tool.context_budget - len(text)
    added = add_to_start(turn.ctx, start, paths, due, room)
    turn.remember(record for record in due if record.id in added.record_ids)
    return text + added.text.lstrip()


def _unheard(turn: Turn, paths: Sequence[str]) -> list[Rule | Knowledge]:
    """Return what governs the paths, and that the agent has not heard in its present words.

    `ScopeTable.has_news` must be true whenever this finds anything.
    """
    docs = turn.ctx.docs
    rules = worth_giving([rule for rule in docs.rules_for(paths) if rule.binds_agents])
    # Of the lessons without a scope, the briefing has chosen those that bear on the work.
    chosen = turn.state.given if turn.state.start else None
    lessons = docs.knowledge_for(paths, unscoped_among=chosen)
    records: list[Rule | Knowledge] = [*rules, *(each for each in lessons if each.in_force)]
    return [record for record in records if not turn.has_heard(record)]


def _new_warning(turn: Turn, paths: Sequence[str]) -> str:
    """Return a warning of the unread rule files that this agent has not been told of."""
    gaps = find_gaps(turn.ctx, RULES, paths)
    warned = turn.state.warned.get(turn.agent, [])
    new_gaps = [gap for gap in gaps if gap.file not in warned]
    if new_gaps:
        turn.state.warned[turn.agent] = [*warned, *(gap.file for gap in new_gaps)]
    return warning_of(new_gaps)
