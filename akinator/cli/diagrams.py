"""A graph as DOT or Mermaid. Labels are escaped so that no title can end one."""

import re
from collections.abc import Iterator

from akinator.cli.labels import facts
from akinator.lineage.graph import Graph
from akinator.lineage.nodes import Node
from akinator.model.results import clipped

_LONGEST_TITLE = 60
_DASHED_STATUSES = ("superseded", "retired", "deprecated", "rejected", "corrected", "missing")


def dot(graph: Graph) -> Iterator[str]:
    """Yield the lines of a graph for Graphviz."""
    yield "digraph lineage {"
    yield "  rankdir=LR;"
    yield "  node [shape=box];"
    for node in graph.nodes:
        # Graphviz reads entities such as `&lt;` in a label.
        lines = [line.replace("&", "&amp;") for line in _label_lines(node)]
        attributes = [f"label={_dot_string(*lines)}"]
        if node.type == "failure":
            attributes.append("shape=octagon")
        if node.status in _DASHED_STATUSES:
            attributes.append("style=dashed")
        yield f"  {_dot_string(node.id)} [{', '.join(attributes)}];"
    for edge in graph.edges:
        arrow = f"{_dot_string(edge.source)} -> {_dot_string(edge.target)}"
        yield f"  {arrow} [label={_dot_string(edge.why)}];"
    yield "}"


def mermaid(graph: Graph) -> Iterator[str]:
    """Yield the lines of a Mermaid flowchart."""
    # An id may hold anything, and Mermaid's names may not.
    names = {node.id: f"n{number}" for number, node in enumerate(graph.nodes)}
    yield "flowchart LR"
    for node in graph.nodes:
        text = "<br/>".join(map(_mermaid_text, _label_lines(node)))
        box = f'["{text}"]'
        if node.type == "failure":
            box = '{{"' + text + '"}}'
        if node.status in _DASHED_STATUSES:
            box += ":::ended"
        yield f"  {names[node.id]}{box}"
    for edge in graph.edges:
        yield f"  {names[edge.source]} -->|{edge.why}| {names[edge.target]}"
    yield "  classDef ended stroke-dasharray: 4 4"


def _label_lines(node: Node) -> list[str]:
    lines = (node.id, clipped(node.title, _LONGEST_TITLE), ", ".join(facts(node)))
    return [_printable(line) for line in lines if line]


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else "?" for char in text)


def _dot_string(*lines: str) -> str:
    escaped = [" ".join(line.split()).replace("\\", "\\\\").replace('"', '\\"') for line in lines]
    return '"' + "\\n".join(escaped) + '"'


def _mermaid_text(text: str) -> str:
    """Write each character that Mermaid might read as syntax by its number."""
    return re.sub(r"[^\w ./,'-]", lambda match: f"#{ord(match[0])};", text)
