"""Giving an agent the failure or lesson that documents the error of a command that it ran."""

from collections.abc import Sequence
from typing import cast

from akinator.agents.turn import Turn
from akinator.agents.watching.overcoming import error_key
from akinator.agents.watching.shell_run import ShellRun
from akinator.formats.error_lines import last_lines
from akinator.formats.secrets import redact
from akinator.model.documents import Failure, Knowledge
from akinator.model.entries import ERROR_KEY_PREFIX, OVERCOME_ERROR, Entry
from akinator.model.results import clipped, command
from akinator.search.quoted_errors import quoting
from akinator.store.context import Context
from akinator.store.queries.sightings import keys_of

_MOST_OF_EACH_TYPE = 2
# A program may word its error in any way, and it mostly prints that last.
_LAST_LINES = 2
_LONGEST_PART = 600


def help_with(turn: Turn, run: ShellRun, *, taken: int) -> str:
    """Return what documents a failed line's error and is new to the agent, and record it.

    :param taken: The characters that the agent's answer holds already.
    """
    ctx = turn.ctx
    lines = list(dict.fromkeys([*run.error_lines, *last_lines(run.output, _LAST_LINES)]))
    record_ids = [*_learned_from(ctx, run.error), *quoting(ctx.index, lines)]
    # What was heard or withheld keeps its place, so no coin decides which other record is given.
    lessons = _lessons(ctx, record_ids)
    failures = [each for each in _failures(ctx, record_ids) if each.id not in turn.known]
    if not failures and all(map(turn.has_heard, lessons)):
        return ""

    start, text = turn.begin_if_new()
    text += _give_failures(turn, start, failures, turn.tool.context_budget - taken - len(text))
    if lessons:
        from akinator.agents.prompts import give_lessons

        title = "Lessons on this error"
        text += give_lessons(turn, start, lessons, title, taken=taken + len(text))
    return text


def _learned_from(ctx: Context, error: str) -> list[str]:
    """Return the lessons whose evidence is an earlier sighting of an error."""
    if not error or not ctx.log.select("observation", OVERCOME_ERROR, last=1):
        return []
    links = ctx.docs.links("knowledge", "evidence")
    keys = keys_of(ctx.log, (link.ref for link in links))
    if not any(key.startswith(ERROR_KEY_PREFIX) for key in keys.values()):
        return []
    wanted = error_key(error)
    return [link.source for link in links if keys.get(link.ref) == wanted]


def _lessons(ctx: Context, record_ids: list[str]) -> list[Knowledge]:
    """Return the first few of these records that are knowledge in force."""
    found = cast(list[Knowledge], ctx.docs.with_ids("knowledge", record_ids))
    current = [each for each in found if each.in_force and not each.has_expired(ctx.now())]
    current.sort(key=lambda lesson: record_ids.index(lesson.id))
    return current[:_MOST_OF_EACH_TYPE]


def _failures(ctx: Context, record_ids: list[str]) -> list[Failure]:
    """Return the first few of these records that are failures which an agent may read."""
    found = cast(list[Failure], ctx.docs.with_ids("failure", record_ids))
    if not found:
        return []
    from akinator.agents.vetting import withheld_among

    found.sort(key=lambda failure: record_ids.index(failure.id))
    survivors = {each.id: each for each in map(ctx.docs.merges.survivor_of, found)}
    withheld = withheld_among(ctx, survivors)
    return [each for each in survivors.values() if each.id not in withheld][:_MOST_OF_EACH_TYPE]


def _give_failures(turn: Turn, start: Entry, failures: Sequence[Failure], room: int) -> str:
    """Return those of the failures that fit, and add them to the start."""
    text = f"# This error has been seen before (start {start.id})\n\n"
    given = []
    for failure in failures:
        item = _in_words(failure)
        if len(text) + len(item) < room:
            text += item
            given.append(failure)
    if not given:
        return ""
    turn.known.update({failure.id: failure.digest for failure in given})
    if digests := {each.id: each.digest for each in given if each.id not in start.knowledge}:
        from akinator.agents.additions import act_for

        ctx = turn.ctx
        act_for(ctx, start)
        amendment = ctx.amendment(start, knowledge=tuple(digests), digests=digests)
        ctx.write.append(amendment, to_outbox=True)
    return f"{text}\n"


def _in_words(failure: Failure) -> str:
    """Return a failure's title, cause and fix, or else where to read more."""
    lines = [f"- [{failure.id}] {_part(failure.title)}"]
    if failure.cause:
        lines.append(f"  Cause: {_part(failure.cause)}")
    if failure.fix:
        lines.append(f"  Fix: {_part(failure.fix)}")
    if failure.commits.fix:
        lines.append(f"  Fixed in commit {failure.commits.fix}.")
    if not failure.fix or max(len(failure.fix), len(failure.cause)) > _LONGEST_PART:
        lines.append(f"  More: {command('show', failure.id)}")
    return "\n".join(lines) + "\n"


def _part(text: str) -> str:
    # Redaction comes first, since a cut could disguise a secret.
    return clipped(redact(text), _LONGEST_PART)
