"""The steps in the evidence of new knowledge that the knowledge leaves out."""

from collections.abc import Sequence

from akinator.formats import new_text
from akinator.knowledge.steps import dropped
from akinator.model.documents import Failure, Knowledge
from akinator.model.entries import Entry, is_ruling
from akinator.store.context import Context
from akinator.store.queries.starts import Starts
from akinator.store.records import Record


def lost_steps(ctx: Context, lesson: str, cited: Sequence[Record]) -> str:
    """Return, as text for a How section, the steps of the evidence that the lesson drops.

    Those of a failed attempt are marked, so that nobody takes them for advice.
    """
    worked = []
    failed = []
    for record in (*cited, *_fixes(ctx, cited)):
        if isinstance(record, Entry) and record.result == "failed":
            failed.append(_text_of(record))
        else:
            worked.append(_text_of(record))
    done = dropped(lesson, worked)
    tried = dropped(" ".join((lesson, *done)), failed)

    sentences = []
    if done:
        sentences.append(f"From the evidence: {_as_code(done)}.")
    if tried:
        sentences.append(f"From a failed attempt: {_as_code(tried)}.")
    return new_text.free_text(" ".join(sentences))


def _fixes(ctx: Context, cited: Sequence[Record]) -> list[Entry]:
    """Return the decisions and confirmed outcomes about the cited problems and starts."""
    entries = [record for record in cited if isinstance(record, Entry)]
    worked_on = [entry.id for entry in entries if entry.is_start or entry.type == "problem"]
    if not worked_on:
        return []
    about = Starts(ctx.index).citing(worked_on, "decision", "observation")
    return [entry for entry in about if _is_fix(entry)]


def _is_fix(entry: Entry) -> bool:
    if entry.type == "decision":
        return not is_ruling(entry.cls)
    return entry.result == "confirmed"


def _text_of(record: Record) -> str:
    """Return the part of a piece of evidence that may hold a step."""
    if isinstance(record, Failure):
        return record.fix
    if isinstance(record, Knowledge):
        return f"{record.statement}\n{record.how}"
    if isinstance(record, Entry) and not record.is_start:
        return "\n".join((record.title, record.what, record.why, record.detail))
    return ""


def _as_code(steps: Sequence[str]) -> str:
    return ", ".join(f"`{step}`" for step in steps)
