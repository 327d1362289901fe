"""Getting words to an agent: once, within its limit, and at an event that can carry them."""

from collections.abc import Sequence
from contextlib import suppress

from akinator.agents import memory
from akinator.agents.hooks.protocol import HookEvent
from akinator.hook.glance import Glance
from akinator.model import ids
from akinator.model.errors import LedgerError
from akinator.store.location import Location, locate

_GAP = "\n\n"
# An agent that never takes what waits must not make it grow for ever.
_MOST_HELD = 10


def context_now(event: HookEvent, texts: Sequence[str], budget: int) -> str:
    """Return what this event carries of the new and the waiting texts, and hold the rest."""
    if event.takes_context and len(texts) <= 1 and not Glance(event).holds_text:
        return "".join(texts)
    if not event.takes_context and not texts:
        return ""
    with memory.remembered(_location(event), event.session) as state:
        # The same text comes twice from a host that runs the hook from two settings files.
        waiting = list(dict.fromkeys([*state.held.pop(event.subagent, []), *texts]))
        given: list[str] = []
        while event.takes_context and waiting:
            if given and len(_GAP.join([*given, waiting[0]])) > budget:
                break
            given.append(waiting.pop(0))
        if waiting:
            state.held[event.subagent] = waiting[-_MOST_HELD:]
    return _GAP.join(given)


def is_news(event: HookEvent, trouble: str) -> bool:
    """Return whether a conversation has yet to hear of a trouble. If in doubt, it has."""
    mark = ids.digest(ascii(trouble))
    with (
        suppress(LedgerError, OSError),
        memory.remembered(_location(event), event.session) as state,
    ):
        if mark in state.reported:
            return False
        # Some agents show nothing of an answer that can carry no context.
        if event.takes_context:
            state.reported.append(mark)
    return True


def _location(event: HookEvent) -> Location:
    home = Glance(event).home
    return locate(home.root if home else None)
