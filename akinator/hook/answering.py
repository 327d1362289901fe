"""Putting an event's steps to the ledgers that they are about."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager

from akinator.agents.hooks.protocol import CodingAgent, HookAnswer, HookEvent
from akinator.agents.turn import Told
from akinator.hook import delivery
from akinator.hook.handler import Caller, HandlerCall
from akinator.ledger import Ledger
from akinator.model.errors import LedgerError
from akinator.model.results import clipped

_LONGEST_TROUBLE = 600


def answer(
    event: HookEvent, calls: list[HandlerCall], agent: CodingAgent, now: str | None
) -> HookAnswer:
    """Return all that the ledgers say to an event. A denial ends it, and stands alone."""
    texts = []
    notes = []
    for told in _ask_all(event, calls, agent, now):
        notes += told.notes
        if told.denial:
            return HookAnswer(denial=told.denial, message=_message(notes))
        if told.text:
            texts.append(told.text)
    try:
        context = delivery.context_now(event, texts, agent.context_budget)
    except (LedgerError, OSError):
        # Nothing can be held for later, so the agent gets what fits.
        context = clipped("\n\n".join(texts), agent.context_budget) if event.takes_context else ""
    return HookAnswer(context, message=_message(notes))


def _ask_all(
    event: HookEvent, calls: list[HandlerCall], agent: CodingAgent, now: str | None
) -> Iterator[Told]:
    """Yield each handler's answer from each ledger. Trouble with one does not hide the others."""
    adopt = os.environ.get("AKINATOR_START", "").strip()
    caller = Caller(session=event.session, agent=event.subagent, adopt=adopt, tool=agent.name)
    ledgers: dict[str, Ledger] = {}
    with ExitStack() as stack:
        stack.enter_context(chdir(next(filter(os.path.isdir, event.folders), ".")))
        for root, handler, step in calls:
            try:
                if root not in ledgers:
                    ledgers[root] = stack.enter_context(_opened(root, now))
                yield handler.ask(ledgers[root], step, caller) or Told()
            except Exception as error:
                yield _trouble(event, error)


@contextmanager
def _opened(root: str, now: str | None) -> Iterator[Ledger]:
    # What the agent is told already names the files that could not be read.
    ledger = Ledger(root, role="worker", now=now, patient=False, on_gaps=None)
    with ledger, ledger.one_event():
        yield ledger


def _trouble(event: HookEvent, error: Exception) -> Told:
    """Return words on a failure for the agent and its user, unless they have had them."""
    cause = str(error) if isinstance(error, LedgerError | OSError) else repr(error)
    cause = clipped(cause, _LONGEST_TROUBLE)
    if not delivery.is_news(event, cause):
        return Told()
    warning = f"Warning: akinator could not answer, so rules may apply that you lack. {cause}"
    return Told(warning if event.takes_context else "", [f"nothing was given: {cause}"])


def _message(notes: list[str]) -> str:
    return "\n".join(f"akinator hook: {_printable(note)}" for note in dict.fromkeys(notes))


def _printable(text: str) -> str:
    """Return a text that may quote a file, with no control character left to reach a terminal."""
    return text if text.isprintable() else ascii(text)
