"""Outcomes that a command decides."""

import re
import shlex
from collections.abc import Mapping, Sequence

from msgspec import Struct

from akinator.decisions import observations
from akinator.decisions.command_runner import Ran
from akinator.formats.new_text import free_text
from akinator.model.results import clipped
from akinator.store.context import Context

TAIL_LINES, TAIL_CHARACTERS = 30, 2000
_ESCAPE_CODES = (
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]*[0-~])|[\0-\b\v\f\x0e-\x1f\x7f]"
)


class Verdict(Struct, frozen=True):
    """The outcome that was recorded, what it judges, and the command's exit code."""

    id: str
    result: str
    judged: list[str]
    code: int


def subjects_of(
    ctx: Context, records: Sequence[str], note: str, cost: Mapping[str, float | str]
) -> list[str]:
    """The ids to judge. They are settled first, so a typo costs no run and a later start takes no credit."""
    targets = [entry.id for entry in observations.judged(ctx, records)]
    observations.outcome_entry(ctx, targets, "unknown", note, cost)
    return targets


def record(
    ctx: Context,
    targets: list[str],
    words: Sequence[str],
    ran: Ran,
    note: str,
    cost: Mapping[str, float | str],
) -> Verdict:
    result = "unknown" if ran.was_interrupted else "failed" if ran.code else "confirmed"
    typed = clipped(free_text(shlex.join(words).encode(errors="replace").decode()), 300)
    ending = f"`{typed}` {'was interrupted' if ran.was_interrupted else f'exited with {ran.code}'}"
    detail = "\n".join(filter(None, (note, ending, _tail(ran.output))))
    spent = {"seconds": round(ran.seconds, 2), **cost}
    recorded = observations.outcome(ctx, targets, result=result, note=detail, cost=spent)
    return Verdict(recorded.id, result, targets, ran.code)


def _tail(output: str) -> str:
    """The last lines, as a terminal would leave them. They are redacted first, since a cut could disguise a secret."""
    lines = free_text(re.sub(_ESCAPE_CODES, "", output)).split("\n")[-TAIL_LINES:]
    text = "\n".join(line.rstrip().rpartition("\r")[2] for line in lines)
    return text if len(text) <= TAIL_CHARACTERS else "…" + text[1 - TAIL_CHARACTERS :]
