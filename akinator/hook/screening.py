"""Whether a step may call for the ledger. Most do not, and so cost no import.

Each test says True in any doubt, and the ledger then decides.
"""

import re
from typing import Any

from akinator.agents.hooks.protocol import (
    EndedCommand,
    EndedEdit,
    FileAccess,
    PlannedCommand,
    PlannedEdit,
    Stopping,
    UserPrompt,
)
from akinator.hook.glance import Glance


def has_subject(step: UserPrompt, glance: Glance) -> bool:
    """Return whether a prompt holds more than small talk."""
    from akinator.search.subject import subject_words

    return bool(subject_words(step.text))


def may_have_news(step: FileAccess, glance: Glance) -> bool:
    """Return whether something that the agent has not heard may govern the files."""
    # The second test stamps every record, so it is asked last.
    return _has_news_by_table(step, glance) or not glance.is_table_current


def _has_news_by_table(step: FileAccess, glance: Glance) -> bool:
    if not glance.state.get("start"):
        return True
    paths = glance.paths_in_table(step)
    if paths is None or glance.table is None:
        return True
    return any(glance.table.has_news(path, glance.state, glance.event.subagent) for path in paths)


def may_be_guarded(step: PlannedEdit | EndedEdit, glance: Glance) -> bool:
    """Return False only if the table shows that no rule forbids anything in the files."""
    paths = glance.paths_in_table(step)
    if paths is None or glance.table is None:
        return True
    if any(map(glance.table.is_guarded, paths)):
        return True
    # A ledger that is asked for news stamps the rules anyway, and then this costs it nothing.
    accesses = (each for each in glance.event.steps if isinstance(each, FileAccess))
    if any(_has_news_by_table(access, glance) for access in accesses):
        return True
    return not glance.is_table_current


def may_check_or_publish(step: PlannedCommand, glance: Glance) -> bool:
    """Return whether a command may be a check, a commit or a push."""
    if "git" in step.command and re.search(r"\b(?:commit|push)\b", step.command):
        return True
    watch = _watch(glance)
    return watch is not None and _has_telltale(step.command, watch)


def may_bear_on_outcome(step: EndedCommand, glance: Glance) -> bool:
    """Return whether a command printed an error, may be a check, or may have overcome an error."""
    if step.exit_code and step.output.strip():
        return True
    watch = _watch(glance)
    return watch is None or _has_telltale(step.command, watch)


def may_follow_a_run(step: EndedEdit, glance: Glance) -> bool:
    """Return whether an edit is the first since a check began, or may be part of an error's fix."""
    watch = _watch(glance)
    if watch is None or watch["errors"]:
        return True
    marks = [*(run["tree"] for run in watch["runs"].values()), *watch["under_way"].values()]
    return any(not mark["edited"] for mark in marks)


def has_checks(step: Stopping, glance: Glance) -> bool:
    """Return whether any check could decide the conversation's start."""
    watch = _watch(glance)
    return watch is None or bool(watch["checks"])


def _has_telltale(command: str, watch: dict[str, Any]) -> bool:
    return any(all(word in command for word in words) for words in watch["telltales"])


def _watch(glance: Glance) -> dict[str, Any] | None:
    """Return the fields of the conversation's `Watch`, or None if only the ledger can tell."""
    state = glance.state
    watch = state.get("watch")
    if isinstance(watch, dict) and watch.get("start") == state.get("start"):
        return watch
    return None
