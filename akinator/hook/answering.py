"""Putting an event's steps to the ledger that they are about."""

import os
from contextlib import chdir

from akinator.agents.hooks.protocol import HookAnswer, HookEvent, Step
from akinator.agents.turn import Told
from akinator.hook.dispatch import Caller, StepHandler, handlers_of
from akinator.ledger import Ledger


def answer(event: HookEvent, tool: str, root: str | None, now: str | None) -> HookAnswer:
    """Return all that the ledger says to an event. A denial ends it, and stands alone."""
    adopt = os.environ.get("AKINATOR_START", "").strip()
    caller = Caller(session=event.session, agent=event.subagent, adopt=adopt, tool=tool)
    texts = []
    notes = []
    for step in event.steps:
        for handler in handlers_of(step, event):
            told = _ask_nearest_ledger(event, step, handler, caller, root, now)
            notes += told.notes
            if told.denial:
                return HookAnswer(denial=told.denial, message="\n".join(notes))
            if told.text:
                texts.append(told.text)
    return HookAnswer("\n\n".join(texts), message="\n".join(notes))


def _ask_nearest_ledger(
    event: HookEvent,
    step: Step,
    handler: StepHandler,
    caller: Caller,
    root: str | None,
    now: str | None,
) -> Told:
    """Return the answer of the first ledger that the step is about."""
    for folder in dict.fromkeys(event.folders):
        with chdir("." if root else folder):
            # What the agent is told already names the files that could not be read.
            ledger = Ledger(root, role="worker", now=now, patient=False, on_gaps=None)
        with ledger, chdir(event.folders[0]):
            told = handler.ask(ledger, step, caller)
        if told is not None:
            return told
    return Told()
