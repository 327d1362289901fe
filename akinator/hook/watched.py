"""Whether a command, an edit or a stop bears on an outcome. Most do not, and cost no import."""

import re
from typing import Any

from akinator.agents.hooks.glance import glance
from akinator.agents.hooks.protocol import (
    EndedCommand,
    EndedEdit,
    HookEvent,
    PlannedCommand,
    Stopping,
)


def may_publish(step: PlannedCommand, event: HookEvent) -> bool:
    """Return whether a command may be a commit or a push."""
    return "git" in step.command and re.search(r"\b(?:commit|push)\b", step.command) is not None


def is_command_of_note(step: EndedCommand, event: HookEvent) -> bool:
    """Return whether a command printed an error, may be a check, or may have overcome an error."""
    if step.exit_code and step.output.strip():
        return True
    watch = _watch(event)
    return watch is None or any(word in step.command for word in watch["telltales"])


def is_edit_of_note(step: EndedEdit, event: HookEvent) -> bool:
    """Return whether an edit is the first since a check, or may be part of an error's fix."""
    watch = _watch(event)
    if watch is None or watch["errors"]:
        return True
    return any(not run["tree"]["edited"] for run in watch["runs"].values())


def has_checks(step: Stopping, event: HookEvent) -> bool:
    """Return whether any check could decide the conversation's start."""
    watch = _watch(event)
    return watch is None or bool(watch["checks"])


def _watch(event: HookEvent) -> dict[str, Any] | None:
    """Return the fields of the conversation's `Watch`, or None if only the ledger can tell."""
    state = glance(event) or {}
    watch = state.get("watch")
    if isinstance(watch, dict) and watch.get("start") == state.get("start"):
        return watch
    return None
