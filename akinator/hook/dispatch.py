"""Which method of `Ledger` answers each step of an agent's work.

This is imported before the hook knows whether there is work, so it imports nothing heavy.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from akinator.agents.hooks import protocol
from akinator.agents.hooks.glance import glance
from akinator.hook import watched
from akinator.hook.handler import Caller, StepHandler
from akinator.hook.ledgers import roots_for

if TYPE_CHECKING:
    from akinator.agents.turn import Told
    from akinator.ledger import Ledger


def _open(ledger: Ledger, step: protocol.Opening, caller: Caller) -> Told:
    return ledger.open_conversation(source=step.reason, **caller)


def _has_subject(step: protocol.UserPrompt, event: protocol.HookEvent) -> bool:
    from akinator.search.subject import subject_words

    return bool(subject_words(step.text))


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


def _may_be_guarded(step: protocol.EndedEdit, event: protocol.HookEvent) -> bool:
    unguarded = (glance(event) or {}).get("unguarded", [])
    is_known_safe = all(os.path.realpath(file) in unguarded for file in step.files)
    # The conversation's own ledger does not speak for one that is nested in it.
    return not is_known_safe or len(roots_for(step, event)) > 1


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
    StepHandler(protocol.UserPrompt, _prompt, applies=_has_subject),
    StepHandler(protocol.FileAccess, _touch),
    StepHandler(protocol.PlannedEdit, _vet),
    StepHandler(protocol.EndedEdit, _review, _may_be_guarded),
    StepHandler(protocol.Opening, _watch),
    StepHandler(protocol.EndedEdit, _after_edit, watched.is_edit_of_note),
    StepHandler(protocol.PlannedCommand, _before_command, watched.may_publish),
    StepHandler(protocol.EndedCommand, _after_command, watched.is_command_of_note),
    StepHandler(protocol.Stopping, _stop, watched.has_checks),
)


def handlers_of(step: protocol.Step, event: protocol.HookEvent) -> list[StepHandler]:
    """Return the handlers that have work to do for a step."""
    return [each for each in HANDLERS if isinstance(step, each.kind) and each.applies(step, event)]
