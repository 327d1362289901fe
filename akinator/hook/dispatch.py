"""Which method of `Ledger` answers each step of an agent's work.

This is imported before the hook knows whether there is work, so it imports nothing heavy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from akinator.agents.hooks import protocol
from akinator.hook import screening
from akinator.hook.glance import Glance
from akinator.hook.handler import Caller, HandlerCall, StepHandler

if TYPE_CHECKING:
    from akinator.agents.turn import Told
    from akinator.ledger import Ledger


def _open(ledger: Ledger, step: protocol.Opening, caller: Caller) -> Told:
    return ledger.open_conversation(source=step.reason, **caller)


def _prompt(ledger: Ledger, step: protocol.UserPrompt, caller: Caller) -> Told:
    return ledger.lessons_for_prompt(text=step.text, **caller)


def _touch(ledger: Ledger, step: protocol.FileAccess, caller: Caller) -> Told | None:
    return ledger.touch_file(file=step.files, is_read=step.is_read, **caller)


def _vet(ledger: Ledger, step: protocol.PlannedEdit, caller: Caller) -> Told | None:
    from akinator.agents.edits import changed_text

    for edit in step.edits:
        if text := changed_text(edit):
            told = ledger.vet_edit(edit.file, before=text.before, after=text.after)
            if told.denial:
                return told
    return None


def _review(ledger: Ledger, step: protocol.EndedEdit, caller: Caller) -> Told:
    return ledger.review_edit(caller["session"], step.files)


def _watch(ledger: Ledger, step: protocol.Opening, caller: Caller) -> Told:
    return ledger.watch_conversation(**caller)


def _after_edit(ledger: Ledger, step: protocol.EndedEdit, caller: Caller) -> Told | None:
    return ledger.after_edit(files=step.files, **caller)


def _before_command(ledger: Ledger, step: protocol.PlannedCommand, caller: Caller) -> Told:
    return ledger.before_command(command=step.command, **caller)


def _after_command(ledger: Ledger, step: protocol.EndedCommand, caller: Caller) -> Told:
    return ledger.after_command(
        command=step.command, exit_code=step.exit_code, output=step.output, **caller
    )


def _stop(ledger: Ledger, step: protocol.Stopping, caller: Caller) -> Told:
    return ledger.stop_conversation(**caller)


# A kind of step may have several handlers. They run in this order, and their texts are joined.
HANDLERS = (
    StepHandler(protocol.Opening, _open),
    StepHandler(protocol.UserPrompt, _prompt, screening.has_subject),
    StepHandler(protocol.FileAccess, _touch, screening.may_have_news),
    StepHandler(protocol.PlannedEdit, _vet, screening.may_be_guarded),
    StepHandler(protocol.EndedEdit, _review, screening.may_be_guarded),
    StepHandler(protocol.Opening, _watch),
    StepHandler(protocol.EndedEdit, _after_edit, screening.may_follow_a_run),
    StepHandler(protocol.PlannedCommand, _before_command, screening.may_check_or_publish),
    StepHandler(protocol.EndedCommand, _after_command, screening.may_bear_on_outcome),
    StepHandler(protocol.Stopping, _stop, screening.has_checks),
)


def calls_for(glance: Glance) -> list[HandlerCall]:
    """Return what the ledgers must be asked about an event, in order. Often that is nothing."""
    return [
        HandlerCall(root, handler, step)
        for step in glance.event.steps
        for handler in HANDLERS
        if isinstance(step, handler.kind) and handler.applies(step, glance)
        for root in glance.roots_for(step)
    ]
