"""A record on one line, and an edge in words."""

from akinator.cli.output import Style, paint, status
from akinator.lineage.nodes import Node
from akinator.model.results import clipped
from akinator.rules.listing import where

_COLOURS: dict[str, Style] = {"rule": "cyan", "failure": "magenta", "knowledge": "blue"}


def name(node: Node) -> str:
    return paint(clipped(node.id, 200), _COLOURS.get(node.type, "bold"))


def facts(node: Node) -> list[str]:
    """Its sort, status and scope, as far as its id does not already say."""
    sort = node.kind if node.type == "knowledge" or node.kind in ("start", "outcome") else node.type
    sort = "" if sort in ("rule", "failure", "work", "unknown") else sort
    scope = where(node.scope or (), node.on_request) if node.type == "rule" else ""
    return [word for word in (sort, node.status, clipped(scope, 70)) if word]


def label(node: Node, length: int = 100) -> str:
    words = ", ".join(
        status(word) if word == node.status else paint(word, "dim") for word in facts(node)
    )
    title = "" if node.type == "work" or node.title == node.status else clipped(node.title, length)
    return "  ".join(filter(None, (name(node), title, words and f"[{words}]")))
