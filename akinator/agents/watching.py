"""Watching the commands that an agent runs. The hook itself runs none of them."""

import os
import re
from collections.abc import Sequence

from akinator.agents.tree_changes import TreeNow
from akinator.agents.turn import Told, Turn, taking_turn
from akinator.agents.watch_state import Watch
from akinator.store.context import Context


def began(ctx: Context, session: str, *, agent: str, adopt: str, tool: str) -> Told:
    """Note the checks that decide a conversation's start, before its agent can edit them."""
    with taking_turn(ctx, session, agent=agent, adopt=adopt, tool=tool) as turn:
        watch_of(turn)
        return turn.told()


def edited(
    ctx: Context, session: str, files: Sequence[str], *, agent: str, adopt: str, tool: str
) -> Told | None:
    """Note that files were edited, or return None if none of them is in the root."""
    paths = ctx.location.those_inside(files)
    if not paths:
        return None
    work = TreeNow(ctx).work_among(paths)
    with taking_turn(ctx, session, agent=agent, adopt=adopt, tool=tool) as turn:
        for mark in watch_of(turn).marks:
            mark.edited = sorted({*mark.edited, *work})
        return turn.told()


def watch_of(turn: Turn) -> Watch:
    """Return what was seen under the conversation's start. A new start begins afresh."""
    state = turn.state
    if state.watch is None or state.watch.start != state.start:
        state.watch = Watch(state.start, list(turn.ctx.config.agents.checks))
        note_telltales(state.watch)
    return state.watch


def note_telltales(watch: Watch) -> None:
    """Keep the words by which the hook can tell, with no import, that a command is of no note."""
    # The longest plain word of a check is in every command that matches it.
    of_checks = [max(re.findall(r"\w+", check), key=len, default="") for check in watch.checks]
    awaited = [words for error in watch.errors for words in error.waiting]
    watch.telltales = sorted({*of_checks, *(os.path.basename(words[0]) for words in awaited)})
