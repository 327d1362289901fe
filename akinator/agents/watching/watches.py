"""The `Watch` of a conversation: beginning one with each start, and noting edits in it."""

import os
import re
from collections.abc import Sequence

from akinator.agents.turn import Speaker, Told, Turn, taking_turn
from akinator.agents.watch_state import Watch
from akinator.agents.watching.tree_changes import TreeNow
from akinator.store.context import Context


def began(ctx: Context, speaker: Speaker) -> Told:
    """Note the checks that decide a conversation's start, before its agent can edit them."""
    with taking_turn(ctx, speaker) as turn:
        watch_of(turn)
        return turn.told()


def edited(ctx: Context, speaker: Speaker, files: Sequence[str]) -> Told | None:
    """Note that files were edited, or return None if none of them is in the root."""
    paths = ctx.location.those_inside(files)
    if not paths:
        return None
    work = TreeNow(ctx).work_among(paths)
    with taking_turn(ctx, speaker) as turn:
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
    programs = {os.path.basename(words[0]) for error in watch.errors for words in error.waiting}
    watch.telltales = [*map(_plain_words, watch.checks), *([each] for each in sorted(programs))]


def _plain_words(check: str) -> list[str]:
    """Return words that are in every line that runs a check."""
    # Imported on use: a conversation without checks starts 1.5 ms sooner.
    from akinator.formats.shell_line import read_line

    words = [word for command in read_line(check).commands for word in command.words]
    return re.findall(r"\w+", " ".join(words))
