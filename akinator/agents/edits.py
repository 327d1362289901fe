"""The text that a file will have once an agent's edit is made."""

import json
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.agents.hooks.payload import MalformedEvent, Payload
from akinator.agents.hooks.protocol import CellEdit, FileEdit, TextSwap
from akinator.model import limits
from akinator.patterns.decoding import plain_text

_HUNK_START = "@@"
_END_OF_FILE = "*** End of File"


class ChangedText(NamedTuple):
    """A file's text before and after an edit, with `\\n` line ends."""

    before: str
    after: str


class _PatchHunk(NamedTuple):
    """One change in a patch: the line that it comes after, and its old and new lines."""

    anchor: str
    old: list[str]
    new: list[str]


def changed_text(edit: FileEdit) -> ChangedText | None:
    """Return a file's text before and after an edit, or None if that cannot be known.

    Some tools describe an edit loosely, and others fail if their old text is not there.
    """
    before = present_text(edit.moved_from or edit.file)
    if before is None:
        return None
    after = _edited(before, edit)
    if after is None:
        return None
    return ChangedText(before, after)


def present_text(file: str) -> str | None:
    """Return a file's text, "" if there is no such file, or None if it is too large to search."""
    if not os.path.isfile(file):
        return ""
    if os.path.getsize(file) > limits.SEARCHED_FILE_BYTES:
        return None
    with open(file, "rb") as stream:
        return plain_text(stream.read())


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n")


def _edited(text: str, edit: FileEdit) -> str | None:
    if edit.whole_text is not None:
        return _plain(edit.whole_text)
    if edit.cell is not None:
        return _with_cell(text, edit.cell)
    if edit.hunks:
        return _patched(text, edit.hunks)
    return _swapped(text, edit.swaps)


def _with_cell(text: str, edit: CellEdit) -> str | None:
    """Return a notebook with a cell of code written, or None if the edit writes no code."""
    try:
        notebook = Payload.from_json(text)
        cells = [cell.fields for cell in notebook.parts("cells")]
    except MalformedEvent:
        return None
    position = _position_of_cell(cells, edit)
    if position is None:
        return None
    if edit.is_new:
        cells.insert(position, {"cell_type": "code"})
    cell = cells[position]
    if edit.cell_type:
        cell["cell_type"] = edit.cell_type
    if cell.get("cell_type") != "code":
        return None
    # This is Jupyter's own layout, so the lines that the edit leaves alone stay as they are.
    cell["source"] = edit.source.splitlines(keepends=True)
    return json.dumps({**notebook.fields, "cells": cells}, indent=1, ensure_ascii=False) + "\n"


def _position_of_cell(cells: list[dict[str, object]], edit: CellEdit) -> int | None:
    """Return where the written cell will stand, or None if the edit names no cell that is there."""
    if edit.is_new and not edit.cell_id:
        return 0
    # Cells in older notebooks have no id, and the tool then names them by position.
    positions = {f"cell-{position}": position for position in range(len(cells))}
    positions |= {str(cell.get("id")): position for position, cell in enumerate(cells)}
    if edit.cell_id not in positions:
        return None
    if edit.is_new:
        return positions[edit.cell_id] + 1
    return positions[edit.cell_id]


def _swapped(text: str, swaps: Sequence[TextSwap]) -> str | None:
    for swap in swaps:
        old, new = _plain(swap.old), _plain(swap.new)
        if old in text:
            text = text.replace(old, new, -1 if swap.everywhere and old else 1)
            continue
        # Tools forgive a model that gets the indentation wrong.
        lines = text.split("\n")
        old_lines = old.removesuffix("\n").split("\n")
        first = _find(old_lines, lines, 0)
        if first is None:
            return None
        lines[first : first + len(old_lines)] = new.removesuffix("\n").split("\n")
        text = "\n".join(lines)
    return text


def _patched(text: str, patch_lines: Sequence[str]) -> str | None:
    lines = text.removesuffix("\n").split("\n")
    position = 0
    for hunk in _hunks(patch_lines):
        if hunk.anchor:
            position = _find([hunk.anchor], lines, position) or position
        if not hunk.old:
            # With no old lines to go by, the tool adds the new ones at the end.
            lines += hunk.new
            continue
        first = _find(hunk.old, lines, position)
        if first is None:
            return None
        lines[first : first + len(hunk.old)] = hunk.new
        position = first + len(hunk.new)
    return "\n".join(lines) + "\n"


def _hunks(patch_lines: Sequence[str]) -> Iterator[_PatchHunk]:
    hunk = _PatchHunk("", [], [])
    # Empty lines may stand between one file's changes and the next file's heading.
    for line in "\n".join(patch_lines).rstrip("\n").split("\n"):
        if line.startswith(_HUNK_START):
            yield hunk
            hunk = _PatchHunk(line.removeprefix(_HUNK_START).strip(), [], [])
        elif line != _END_OF_FILE:
            if not line.startswith("+"):
                hunk.old.append(line[1:])
            if not line.startswith("-"):
                hunk.new.append(line[1:])
    yield hunk


def _find(wanted: list[str], lines: list[str], start: int) -> int | None:
    """Return where some lines first stand, exactly or else but for the white space around each."""
    for as_compared in (str, str.strip):
        rest = _framed([as_compared(line) for line in lines[start:]])
        offset = rest.find(_framed([as_compared(line) for line in wanted]))
        if offset >= 0:
            return start + rest.count("\n", 0, offset)
    return None


def _framed(lines: list[str]) -> str:
    """Return lines as one text, in which a search can only match whole lines."""
    return "\n" + "\n".join(lines) + "\n"
