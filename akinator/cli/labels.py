"""A record on one line."""

from akinator.cli.styles import Printable, Style, Styled, joined, paint, paint_status
from akinator.lineage.nodes import Node
from akinator.model.results import clipped
from akinator.rules.listing import where

_LONGEST_ID = 200
_LONGEST_TITLE = 100
_LONGEST_SCOPE = 70
_COLOURS: dict[str, Style] = {"rule": "cyan", "failure": "magenta", "knowledge": "blue"}
_TYPES_THAT_THE_ID_TELLS = ("rule", "failure", "work", "unknown")


def name(node: Node) -> Styled:
    """Return a record's id in the colour of its type."""
    return paint(clipped(node.id, _LONGEST_ID), _COLOURS.get(node.type, "bold"))


def facts(node: Node) -> list[str]:
    """Return a record's sort, status and scope, as far as its id does not already say them."""
    words = [_sort(node), node.status]
    if node.type == "rule":
        words.append(clipped(where(node.scope or (), node.on_request), _LONGEST_SCOPE))
    return [word for word in words if word]


def label(node: Node, length: int = _LONGEST_TITLE) -> Styled:
    """Return a record's id, its title cut to a length, and its facts in brackets."""
    parts: list[Printable] = [name(node)]
    title = clipped(node.title, length)
    # A work's title is its id, and an outcome without a note has only its result.
    if title and node.type != "work" and node.title != node.status:
        parts.append(title)
    if painted := [_painted_fact(word, node) for word in facts(node)]:
        parts.append("[" + joined(", ", painted) + "]")
    return joined("  ", parts)


def _painted_fact(word: str, node: Node) -> Styled:
    if word == node.status:
        return paint_status(word)
    return paint(word, "dim")


def _sort(node: Node) -> str:
    if node.type == "knowledge" or node.kind in ("start", "outcome"):
        return node.kind
    if node.type in _TYPES_THAT_THE_ID_TELLS:
        return ""
    return node.type
