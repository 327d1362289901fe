"""Tables. Rich fits them to a terminal, and a pipe gets one plain line a row."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from akinator.cli.output import echo, is_terminal, rich_console, rich_text, visible
from akinator.cli.styles import Printable, Stretch, Styled, joined, paint, stretches_of

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

_GAP = "  "
# A longer cell pushes the rest of its own line along, and does not widen its column.
_WIDEST_PLAIN_COLUMN = 48
# The last column holds prose, which is hard to read in less.
_NARROWEST_LAST_COLUMN = 30
# Rich takes about 0.4 ms a row, and a plain line 0.01 ms.
_MOST_ROWS_DRAWN = 1000


def echo_table(header: Sequence[str], rows: Iterable[Sequence[Printable]]) -> None:
    """Print rows under a header. The last column may be long."""
    lines: list[list[Printable]] = [[paint(name, "dim") for name in header]]
    for row in rows:
        lines.append([_on_one_line(cell) for cell in row])
    if is_terminal(sys.stdout) and len(lines) - 1 <= _MOST_ROWS_DRAWN:
        _draw([[rich_text(cell) for cell in line] for line in lines])
    else:
        echo(*_aligned(lines), wraps=False)


def _on_one_line(cell: Printable) -> Printable:
    if "\n" not in str(cell):
        return cell
    stretches = stretches_of(cell)
    return Styled([Stretch(part.text.replace("\n", " "), part.style) for part in stretches])


def _aligned(lines: list[list[Printable]]) -> Iterator[Printable]:
    """Yield each row as one line, with every cell but the last padded to its column's width."""
    lengths = [[len(visible(str(cell))) for cell in line[:-1]] for line in lines]
    widths = [min(max(column), _WIDEST_PLAIN_COLUMN) for column in zip(*lengths, strict=True)]
    for line, cell_lengths in zip(lines, lengths, strict=True):
        *leading, last = line
        padded = [
            cell + " " * (width - length)
            for cell, width, length in zip(leading, widths, cell_lengths, strict=True)
        ]
        yield joined(_GAP, [*padded, last]).rstrip()


def _draw(lines: list[list["Text"]]) -> None:
    """Print a table that fits the terminal or, where none can, a block for each row."""
    console = rich_console()
    header, *rows = lines
    if widths := _fitted_widths(lines, console.width):
        console.print(_columns(header, rows, widths))
    else:
        console.print(_blocks(header, rows))


def _fitted_widths(lines: list[list["Text"]], room: int) -> list[int] | None:
    """Return a width for each column, or None if they cannot all fit.

    Left to itself, Rich narrows all columns alike, and so cuts an id or a glob in two.
    """
    columns = list(zip(*lines, strict=True))
    room -= len(_GAP) * (len(columns) - 1)
    widths = [min(room, max(cell.cell_len for cell in column)) for column in columns]
    narrowest = [_longest_word(column) for column in columns[:-1]]
    narrowest.append(min(widths[-1], _NARROWEST_LAST_COLUMN))
    if sum(narrowest) > room:
        return None
    while sum(widths) > room:
        can_narrow = [index for index, width in enumerate(widths) if width > narrowest[index]]
        widest = max(can_narrow, key=widths.__getitem__)
        widths[widest] -= 1
    return widths


def _longest_word(column: Iterable["Text"]) -> int:
    from rich.cells import cell_len

    return max(cell_len(word) for cell in column for word in cell.plain.split())


def _columns(header: list["Text"], rows: list[list["Text"]], widths: list[int]) -> "Table":
    from rich import box
    from rich.table import Table

    # With the box's own divider, one space of padding makes the gap.
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 1, 0, 0),
        pad_edge=False,
        border_style="dim",
        header_style=None,
    )
    for name, width in zip(header, widths, strict=True):
        table.add_column(name, width=width, overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _blocks(header: list["Text"], rows: list[list["Text"]]) -> "Table":
    """Return each row as a block, with a line for each cell beside its column's name."""
    from rich.table import Table

    grid = Table.grid(padding=(0, len(_GAP), 0, 0))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for row in rows:
        if grid.rows:
            grid.add_row()
        for name, cell in zip(header, row, strict=True):
            grid.add_row(name, cell)
    return grid
