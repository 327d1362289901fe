"""Citing one line of a tool's rule file, which has no id until it is adopted."""

from collections.abc import Sequence
from typing import NamedTuple

from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.store.context import Context


class Citable(NamedTuple):
    """Names that each mean a whole record, and a note on each line that was among them."""

    names: list[str]
    notes: list[str]


def citable(ctx: Context, typed: Sequence[str], types: Sequence[str]) -> Citable:
    """Return the names, with the rule that adopts it in the place of each `FILE:LINE`."""
    names = []
    notes = []
    for name in typed:
        record = ctx.records.find(name, *types) if ":" in name else None
        if not (isinstance(record, Rule) and record.named_line and record.in_force):
            names.append(name)
            continue
        # Imported on use, since it parses Markdown.
        from akinator.rules import adoption

        try:
            adoption.refuse_private(ctx, record)
        except Refusal as refusal:
            names.append(name)
            notes.append(f"It rests on all of {record.file}, because {refusal.cause}.")
            continue
        adopted = adoption.adopt(ctx, name)
        names.append(adopted.id)
        notes += adopted.notes
    return Citable(names, notes)
