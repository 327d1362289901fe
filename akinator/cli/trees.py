"""A graph as trees. Rich draws them on a terminal, and a pipe gets one plain line a record."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from akinator.cli.labels import label, name
from akinator.cli.output import echo, is_terminal, rich_console, rich_text
from akinator.cli.styles import Printable, Styled, joined, paint
from akinator.lineage.edges import Direction
from akinator.lineage.forest import Branch, Forest
from akinator.lineage.graph import Graph
from akinator.model.results import counted

if TYPE_CHECKING:
    from rich.tree import Tree

_LONGEST_FOCUS_TITLE = 400
_INDENT = len("├── ")
_NARROWEST_TEXT = 20
_SIDES: dict[Direction, str] = {"from": "Where it came from", "to": "What it led to"}
_LOOSE_HEADINGS = {"rule": "Rules with no recorded history", "failure": "Failures tied to no rule"}


class TreeRow(NamedTuple):
    """A line of output, with the rows that hang from it."""

    text: Printable
    below: tuple["TreeRow", ...] = ()


_EMPTY_ROW = TreeRow("")


def lineage(graph: Graph) -> Iterator[TreeRow]:
    """Yield a record, then its ancestors, then its descendants."""
    yield TreeRow(label(graph.nodes[0], _LONGEST_FOCUS_TITLE))
    for direction, heading in _SIDES.items():
        first, *continued = map(_row, Forest(graph, direction).grow(graph.focus))
        if first.below:
            yield _EMPTY_ROW
            yield TreeRow(paint(heading, "bold"), first.below)
            yield from continued


def overview(graph: Graph) -> Iterator[TreeRow]:
    """Yield each chain, then the rules and failures that are in none, then the totals."""
    forest = Forest(graph, "to")
    for chain in graph.chains():
        for record_id in chain:
            if record_id not in forest.placed:
                yield from map(_row, forest.grow(record_id))
        yield _EMPTY_ROW

    unchained = [node for node in graph.nodes if node.id not in forest.placed]
    for record_type, heading in _LOOSE_HEADINGS.items():
        loose = [TreeRow(label(node)) for node in unchained if node.type == record_type]
        if loose:
            yield TreeRow(paint(heading, "bold"))
            yield from loose
            yield _EMPTY_ROW

    rules = [node for node in graph.nodes if node.type == "rule"]
    in_force = sum(node.status == "active" for node in rules)
    failures = counted(len(graph.nodes) - len(rules), "failure")
    yield TreeRow(paint(f"{counted(len(rules), 'rule')}, {in_force:,} in force; {failures}", "dim"))
    if graph.imported_left_out:
        imported = counted(graph.imported_left_out, "imported failure")
        yield TreeRow(paint(f"And {imported} tied to no rule: see `akinator failure list`", "dim"))


def _row(branch: Branch) -> TreeRow:
    below = [_row(child) for child in branch.children]
    if branch.folded:
        below.append(TreeRow(paint(f"… and {branch.folded:,} more", "dim")))
    return TreeRow(_text(branch), tuple(below))


def _text(branch: Branch) -> Styled:
    if not branch.relation:
        if branch.is_repeat:
            return name(branch.node) + "  " + paint("(continued)", "dim")
        return label(branch.node)
    relation = paint(branch.relation, "dim")
    if branch.is_repeat:
        return joined(" ", [relation, name(branch.node), paint("(above)", "dim")])
    return relation + " " + label(branch.node)


def echo_rows(rows: Iterator[TreeRow]) -> None:
    """Print rows. On a terminal, a long one wraps beside its tree's lines, not across them."""
    if not is_terminal(sys.stdout):
        echo(*(line for row in rows for line in (row.text, *_plain_lines_below(row, ""))))
        return
    from rich.tree import Tree

    console = rich_console()
    screen_width = console.width
    for row in rows:
        if row.below:
            # Rich silently drops a row that has no room left beside the lines of a deep tree.
            console.width = max(screen_width, _depth(row) * _INDENT + _NARROWEST_TEXT)
            console.print(_with_rows_below(Tree(rich_text(row.text), guide_style="dim"), row))
        else:
            echo(row.text)


def _depth(row: TreeRow) -> int:
    """Return how many levels hang from a row."""
    return max((1 + _depth(child) for child in row.below), default=0)


def _plain_lines_below(row: TreeRow, indent: str) -> Iterator[Printable]:
    for number, child in enumerate(row.below, 1):
        if number == len(row.below):
            yield f"{indent}└─ " + child.text
            yield from _plain_lines_below(child, f"{indent}   ")
        else:
            yield f"{indent}├─ " + child.text
            yield from _plain_lines_below(child, f"{indent}│  ")


def _with_rows_below(tree: "Tree", row: TreeRow) -> "Tree":
    for child in row.below:
        _with_rows_below(tree.add(rich_text(child.text)), child)
    return tree
