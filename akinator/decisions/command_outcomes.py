"""Outcomes that a command decides."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from akinator.decisions import observations
from akinator.decisions.named_checks import checks_in
from akinator.formats import new_text, secrets
from akinator.formats.secrets import Secret
from akinator.formats.shell_line import read_line
from akinator.formats.terminal_text import without_escape_codes
from akinator.model.choices import OutcomeResult
from akinator.model.entries import Role
from akinator.model.results import clipped
from akinator.store.context import Context

if TYPE_CHECKING:
    # The hook redacts output too, and must not pay for the imports of what runs a command.
    from akinator.decisions.command_runner import FinishedCommand

TAIL_LINES = 30
TAIL_CHARACTERS = 2000
_COMMAND_CHARACTERS = 300
# A shorter secret could be an ordinary word of the output by chance.
_SHORTEST_ECHO = 6
_NOT_A_CHECK = (
    "A worker's command confirms only if `checks` under [agents] in akinator.toml names it."
)


class Verdict(Struct, frozen=True):
    """The outcome that was recorded, what it judges, and the command's exit code."""

    id: str
    result: OutcomeResult
    judged: list[str]
    code: int
    notes: list[str] = []


def subjects_of(
    ctx: Context, records: Sequence[str], note: str, cost: Mapping[str, float | str]
) -> list[str]:
    """Return the ids to judge, and refuse now what recording the outcome would refuse.

    This comes before the run, so a typo costs no run and a later start takes no credit.
    """
    targets = [entry.id for entry in observations.judged(ctx, records)]
    observations.outcome_entry(ctx, targets, "unknown", note, cost)
    return targets


def record(
    ctx: Context,
    targets: list[str],
    words: Sequence[str],
    finished: FinishedCommand,
    note: str,
    cost: Mapping[str, float | str],
) -> Verdict:
    """Record a finished command as an outcome, with the command and the end of its output."""
    result = _result(finished)
    words = [word.encode(errors="replace").decode() for word in words]
    typed = clipped(shlex.join(_redacted_words(words)), _COMMAND_CHARACTERS)
    if finished.was_interrupted:
        ending = f"`{typed}` was interrupted"
    else:
        ending = f"`{typed}` exited with {finished.code}"
    notes = []
    if result == "confirmed" and not _may_confirm(ctx, words):
        result = "unknown"
        notes.append(_NOT_A_CHECK)
    detail = "\n".join(filter(None, (note, ending, *notes, _tail(finished.output, words))))
    spent = {"seconds": round(finished.seconds, 2), **cost}
    recorded = observations.outcome(ctx, targets, result=result, note=detail, cost=spent)
    return Verdict(recorded.id, result, targets, finished.code, [*notes, *recorded.notes])


def _may_confirm(ctx: Context, words: Sequence[str]) -> bool:
    """Return whether this role may confirm with this command. A worker could pick `true`."""
    if ctx.role != Role.WORKER:
        return True
    seen = checks_in(read_line(shlex.join(words)), ctx.config.agents.checks, exit_code=0)
    return bool(seen) and seen[-1].result == "confirmed"


def _result(finished: FinishedCommand) -> OutcomeResult:
    if finished.was_interrupted:
        return "unknown"
    if finished.code:
        return "failed"
    return "confirmed"


def _redacted_words(words: list[str]) -> list[str]:
    """Redact a command's words before they are quoted, since quoting disguises a secret.

    The words are searched as one line, because one of them can say what the next one is.
    """
    found = secrets.locate(" ".join(words))
    redacted = []
    offset = 0
    for previous, word in zip(["", *words], words, strict=False):
        inside = _secrets_within(found, offset, len(word))
        is_script = re.fullmatch(r"-[a-z]*[ce]", previous) is not None
        if inside and not is_script and re.fullmatch(r"(?:[\w.-]+=)?", word[: inside[0].start]):
            # The word is the value, or `name=value`, so it is secret to its end, spaces and all.
            inside = [inside[0]._replace(end=len(word))]
        redacted.append(new_text.without(word, inside))
        offset += len(word) + 1
    return redacted


def _secrets_within(found: list[Secret], offset: int, length: int) -> list[Secret]:
    """Return the parts of secrets that lie in a stretch of text, counted from its start."""
    inside = []
    for secret in found:
        start = max(secret.start - offset, 0)
        end = min(secret.end - offset, length)
        if start < end:
            inside.append(Secret(start, end, secret.kind))
    return inside


def _tail(output: str, words: list[str]) -> str:
    """Return the last lines of a command's output, as a terminal would leave them."""
    # Redaction comes first, since a cut could disguise a secret.
    output = redacted_output(output, " ".join(words))
    lines = output.split("\n")[-TAIL_LINES:]
    text = "\n".join(line.rstrip().rpartition("\r")[2] for line in lines)
    if len(text) <= TAIL_CHARACTERS:
        return text
    return "…" + text[1 - TAIL_CHARACTERS :]


def redacted_output(output: str, command_line: str) -> str:
    """Return what a command printed, without escape codes and secrets."""
    output = new_text.free_text(without_escape_codes(output))
    # A program may repeat the secret that it was given, with no name beside it.
    for secret in secrets.locate(command_line):
        if secret.end - secret.start >= _SHORTEST_ECHO:
            output = output.replace(command_line[secret.start : secret.end], secrets.REDACTED)
    return output
