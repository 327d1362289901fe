"""Reading a table's row as one mandate, so that "Don't" and "Do instead" stay together."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from akinator.formats.markdown import directives
from akinator.formats.markdown.blocks import Block
from akinator.formats.markdown.lead_ins import bare_title

# The titles of columns that say what not to do, or what to do in its place.
_FORBIDS = r"(?i)\W*(?:do not|don['\u2019]?t|never|avoid|forbidden|prohibited|banned|instead of)\b"
_REPLACES = r"(?i).*\binstead\W*$"
# The titles of columns whose cells may read as orders, and are shown as mistakes.
_SHOWS_MISTAKE = (
    r"(?i)[❌🚫⛔]|\W*(?:bad|wrong|incorrect|anti-?patterns?|(?:common )?mistakes?)\W*$"
)
_LEFT_EMPTY = r"[-\u2013\u2014]*"
_SERIAL_NUMBER = r"\d+\.?"


def rows(blocks: Sequence[Block]) -> dict[int, list[Block]]:
    """Return the cells of each table row by its line. Empty cells are left out."""
    cells = (block for block in blocks if block.kind == "cell")
    return {line: list(row) for line, row in groupby(cells, key=lambda cell: cell.line)}


def is_directive(row: Sequence[Block]) -> bool:
    """Return whether a cell of the row gives an order, or stands in a column of orders."""
    if row[0].is_header:
        # "Do not use this" and "Use this instead" only name their columns.
        return False
    return any(map(_gives_order, row))


def orders_text(row: Sequence[Block]) -> str:
    """Return the cells that give orders as plain sentences, with no column titles."""
    orders = [_as_order(cell) for cell in row if cell.text and _gives_order(cell)]
    return " ".join(map(_with_full_stop, orders))


def row_text(row: Sequence[Block]) -> str:
    """Return a row as sentences, each cell after the title of its column."""
    parts = list(_labelled_cells(row))
    closed = [_with_full_stop(part) for part in parts[:-1]]
    return " ".join(closed + parts[-1:])


def _labelled_cells(row: Sequence[Block]) -> Iterator[str]:
    for cell in row:
        if re.fullmatch(_SERIAL_NUMBER, cell.text) and cell is row[0]:
            continue
        if re.fullmatch(_LEFT_EMPTY, cell.text):
            continue
        if _needs_title(cell):
            yield f"{cell.column_title.rstrip(': ')}: {cell.text}"
        else:
            yield bare_title(cell.text)


def _needs_title(cell: Block) -> bool:
    """Return whether a cell would say too little, or the opposite, without its column's title."""
    title = cell.column_title
    if not title or not cell.text:
        return False
    if not _orders_by_itself(cell):
        return True
    if _is_in_column_of_bans(cell):
        # "Don't: Never use tabs" would forbid twice.
        return not re.match(_FORBIDS, cell.text)
    return bool(re.match(_REPLACES, title)) or directives.is_imperative(title)


def _as_order(cell: Block) -> str:
    text = bare_title(cell.text)
    if _is_in_column_of_bans(cell) and not re.match(_FORBIDS, text):
        return f"Do not {text}"
    return text


def _is_in_column_of_bans(cell: Block) -> bool:
    title = cell.column_title
    return bool(re.match(_FORBIDS, title) or re.match(_SHOWS_MISTAKE, title))


def _gives_order(cell: Block) -> bool:
    title = cell.column_title
    return _orders_by_itself(cell) or bool(re.match(_FORBIDS, title) or re.match(_REPLACES, title))


def _orders_by_itself(cell: Block) -> bool:
    text = bare_title(cell.text)
    return not cell.linked and directives.is_firm(text) and not text.endswith(":")


def _with_full_stop(text: str) -> str:
    if text.endswith((".", "!", "?", ";", ":")):
        return text
    return f"{text}."
